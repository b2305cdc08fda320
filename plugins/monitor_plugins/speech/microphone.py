"""Keeps a device of this machine connected to a stream."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from tempfile import TemporaryFile
from typing import IO

from monitor.errors import MonitorError
from monitor_plugins.speech import capture
from monitor_plugins.speech.audio import SAMPLE_BYTES, Resampler
from monitor_plugins.speech.stream import LiveStream

PULSE_PREFIX = "pulse:"
RETRY_SECONDS = 2


def describe_devices() -> list[str]:
    try:
        sounddevice = capture.load_sounddevice()
    except capture.CaptureFailed as error:
        raise MonitorError(str(error)) from error
    lines = [
        f"{'*' if device['index'] == sounddevice.default.device[0] else ' '}{device['index']:>3}  {device['name']}, "
        f"{sounddevice.query_hostapis(device['hostapi'])['name']} ({device['default_samplerate']:.0f} Hz)"
        for device in sounddevice.query_devices()
        if device["max_input_channels"]
    ]
    if not lines:
        raise MonitorError("No microphone was found. Plug one in, and allow this program to use it.")
    return lines


async def keep_capturing(device: str, stream: LiveStream) -> None:
    """`device` is a number, part of a name, pulse:SOURCE, or empty for the default. Runs until it is cancelled."""
    while True:
        # A file, because a pipe that nobody reads would fill with ALSA's warnings.
        with TemporaryFile() as errors:
            async with _capturing(device, errors) as output:
                if line := await output.readline():
                    opened = json.loads(line)
                    if device.isdecimal():  # after an unplugging, the number may be another device's
                        device = opened["name"]
                    await _relay(output, stream, opened["rate"], opened["channels"], opened["frames"])
            errors.seek(0)
            *_, reason = ["The device has failed.", *errors.read().decode(errors="replace").splitlines()]
        stream.interrupt(reason)
        await asyncio.sleep(RETRY_SECONDS)


async def _relay(output: asyncio.StreamReader, stream: LiveStream, rate: int, channels: int, frames: int) -> None:
    resampler = Resampler()
    stream.resume()
    with suppress(asyncio.IncompleteReadError):
        while block := await output.readexactly(1 + frames * channels * SAMPLE_BYTES):
            if block[0]:
                stream.note_dropout()
            stream.push(resampler.convert_pcm(block[1:], rate, channels))


@asynccontextmanager
async def _capturing(device: str, errors: IO[bytes]) -> AsyncIterator[asyncio.StreamReader]:
    environment = {**os.environ, "PYTHONUTF8": "1"}
    if device.startswith(PULSE_PREFIX):
        device, environment["PULSE_SOURCE"] = "pulse", device.removeprefix(PULSE_PREFIX)
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", capture.__file__, device, stdout=asyncio.subprocess.PIPE, stderr=errors, env=environment
    )
    assert process.stdout
    try:
        yield process.stdout
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()
