"""Decodes the sound of an audio or video file, a piece at a time."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from monitor.errors import BadInput
from monitor_plugins.speech.audio import BYTES_A_SECOND, Resampler

if TYPE_CHECKING:
    from av import AudioFrame
    from av.container import InputContainer

# FFmpeg is told the format. Left to guess, it would also follow playlists, which can name other files and hosts.
SIGNATURES = {
    "wav": rb"(RIFF|RF64)....WAVE",
    "flac": rb"fLaC",
    "mov": rb"....ftyp",
    "ogg": rb"OggS\0",
    "matroska": rb"\x1a\x45\xdf\xa3",
    "mp3": rb"ID3[\x02-\x04]\0|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
}
SIGNATURE_BYTES = 12
MAX_BAD_PACKETS = 20


def media_format(head: bytes) -> str | None:
    return next((name for name, signature in SIGNATURES.items() if re.match(signature, head, re.DOTALL)), None)


def read_pcm(path: Path, progress: Callable[[float], None] = lambda share: None) -> Iterator[bytes]:
    """About a second at a time, so that memory does not grow with the recording."""
    piece, size = bytearray(), path.stat().st_size
    for pcm, position in _decode(path):
        piece += pcm
        if len(piece) >= BYTES_A_SECOND:
            yield bytes(piece)
            piece.clear()
            progress(position / size)
    yield bytes(piece)
    progress(1)


def _decode(path: Path) -> Iterator[tuple[bytes, int]]:
    import av

    with path.open("rb") as file:
        if not (name := media_format(file.read(SIGNATURE_BYTES))):
            raise BadInput("it is not a wav, mp3, m4a, mp4, flac, ogg or webm recording")
        file.seek(0)
        seconds = 0.0
        # Tags are often not UTF-8. PyAV 19, which needs Python 3.12, takes them as they are and has no such option.
        lenient: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
        try:
            with av.open(file, "r", format=name, **lenient) as container:
                if not container.streams.audio:
                    raise BadInput("the recording has no sound track")
                # A recording that was joined from several can change its rate or channels on the way.
                for _, frames in groupby(_frames(container), lambda f: (f.rate, f.layout.name, f.format.name)):
                    resampler = Resampler()
                    for frame in frames:
                        seconds += frame.samples / frame.rate
                        yield resampler.convert(frame), file.tell()
                    yield resampler.convert(None), file.tell()
        except av.FFmpegError as error:
            raise BadInput(f"the recording is damaged or cut short after {seconds:.0f} s ({error.strerror})") from error


def _frames(container: "InputContainer") -> Iterator["AudioFrame"]:
    """Passes over a few bad packets, such as the tags inside a joined mp3, but not over the loss of whole words."""
    import av

    bad = 0
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            if (bad := bad + 1) > MAX_BAD_PACKETS:
                raise
