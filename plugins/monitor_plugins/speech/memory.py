"""Gives recognition's working memory back. glibc would keep each worker's peak, which comes to over 100 MB."""

import ctypes
import os
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
LARGE_BYTES = 2**20
CACHE_MEGABYTES = 48

_IS_GLIBC = platform.libc_ver()[0] == "glibc"


def prepare() -> None:
    """Large blocks go back to the system when freed, and CTranslate2 reuses them within a job, which saves faults."""
    os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", str(CACHE_MEGABYTES))
    if _IS_GLIBC:
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, LARGE_BYTES)
        ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, 4 * LARGE_BYTES)


def release() -> None:
    import ctranslate2

    ctranslate2.clear_cpu_allocator_cache()
    if _IS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
