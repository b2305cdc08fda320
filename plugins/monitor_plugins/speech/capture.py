"""Reads one device with sounddevice, in a process of its own, and writes its audio to standard output.

PortAudio lists devices only when it starts and can hang when one is unplugged, so each attempt gets a new process.
The output is a line of JSON that describes the device, and then blocks, each after a byte that is 1 if audio was
dropped before it. When it stops, the last line of standard error says why.
"""

import json
import os
import signal
import sys
from queue import Empty, Full, Queue
from typing import Any

BLOCKS_A_SECOND = 25
MAX_WAITING_BLOCKS = 60 * BLOCKS_A_SECOND
SILENCE_SECONDS = 5
VIRTUAL_CHANNELS = 32
"""ALSA's virtual devices, such as `default` and `pulse`, claim this many channels or more, and fill two."""

NO_PORTAUDIO = (
    "PortAudio is not installed. Install it (Debian or Ubuntu: sudo apt install libportaudio2; "
    "Fedora: sudo dnf install portaudio), or speak through a browser."
)
WHAT_TO_DO = "Plug it in, or choose another from `meeting-monitor listen --list`. It is tried again every few seconds."


class CaptureFailed(Exception):
    pass


def load_sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise CaptureFailed(NO_PORTAUDIO) from error
    return sounddevice


def capture(device: str) -> None:
    sounddevice = load_sounddevice()
    blocks = Queue[bytes](MAX_WAITING_BLOCKS)
    dropped = False

    def take(data: Any, frames: int, time: Any, status: Any) -> None:
        nonlocal dropped
        try:
            blocks.put_nowait(bytes([dropped or status.input_overflow]) + bytes(data))
            dropped = False
        except Full:
            dropped = True

    try:
        found = sounddevice.query_devices(int(device) if device.isdecimal() else device or None, "input")
        rate, channels = int(found["default_samplerate"]), found["max_input_channels"]
        channels = channels if channels < VIRTUAL_CHANNELS else 2
        frames = rate // BLOCKS_A_SECOND
        stream = sounddevice.RawInputStream(rate, frames, found["index"], channels, "int16", callback=take)
        stream.start()
    except (ValueError, sounddevice.PortAudioError) as error:
        which = f"The device {device}" if device else "The default microphone"
        raise CaptureFailed(f"{which} cannot be opened ({' '.join(str(error).split())}). {WHAT_TO_DO}") from error

    name = f"{found['name']}, {sounddevice.query_hostapis(found['hostapi'])['name']}"
    print(json.dumps({"name": name, "rate": rate, "channels": channels, "frames": frames}), flush=True)
    while True:
        try:
            sys.stdout.buffer.write(blocks.get(timeout=SILENCE_SECONDS))
            sys.stdout.buffer.flush()
        except Empty as error:
            raise CaptureFailed(f"The device {found['name']} has stopped sending audio. {WHAT_TO_DO}") from error


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops this process
    try:
        capture(sys.argv[1])
    except (CaptureFailed, BrokenPipeError) as failure:
        print(failure, file=sys.stderr, flush=True)
        os._exit(1)  # closing the stream of an unplugged device can hang
