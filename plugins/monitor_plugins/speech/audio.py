"""The form that audio has inside the plugin: 16 kHz mono, as 16-bit bytes while it waits and as floats in models."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from av import AudioFrame

RATE = 16_000
SAMPLE_BYTES = 2
BYTES_A_SECOND = RATE * SAMPLE_BYTES
FULL_SCALE = 32_768
SILENT_DB = -90

Samples = NDArray[np.float32]


class Resampler:
    """Converts one continuous stream, piece by piece."""

    def __init__(self) -> None:
        import av

        self._resampler = av.AudioResampler("s16", "mono", RATE)

    def convert(self, frame: "AudioFrame | None") -> bytes:
        """`None` gives what the filter still holds."""
        return b"".join(piece.to_ndarray().tobytes() for piece in self._resampler.resample(frame))

    def convert_pcm(self, pcm: bytes, rate: int, channels: int = 1) -> bytes:
        if (rate, channels) == (RATE, 1):
            return pcm
        import av

        mono = from_pcm(pcm).reshape(-1, channels).mean(axis=1)
        frame = av.AudioFrame.from_ndarray(mono[None], "flt", "mono")
        frame.sample_rate = rate
        return self.convert(frame)


def from_pcm(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(FULL_SCALE)


def decibels(samples: Samples) -> int:
    """The level relative to full scale."""
    return round(10 * float(np.log10(np.square(samples).mean() + 10 ** (SILENT_DB / 10))))
