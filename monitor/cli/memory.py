"""Settings of the whole process, which are a command's to make and not a library's."""

import ctypes
import gc
import platform

M_ARENA_MAX = -8


def tune_memory() -> None:
    """Before any thread starts."""
    gc.set_threshold(20_000)  # a collection stops all meetings, and they make few cycles
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each thread that has run a model keeps its own peak: 50 MB for each of Whisper's workers.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
