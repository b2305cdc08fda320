"""A few numbers that describe a voice: its pitch and the average shape of its spectrum."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from monitor_plugins.speech.audio import RATE, Samples

WINDOW, HOP, FFT = 640, 160, 1024
BANDS, COEFFICIENTS = 64, 30
LOUD_RANGE_DB = 20
PITCH_BAND_HZ = (70, 1500)
PITCH_LAGS = slice(RATE // 400, RATE // 70)
PITCH_COMPRESSION = 0.65  # flattens the spectrum, so that one strong harmonic does not pass for the pitch
PERIODIC_AT = 0.4
TINY = 1e-12


def voiceprint(samples: Samples) -> Samples:
    """The median log pitch, then the mean cepstrum without its level, over the louder frames."""
    frames = sliding_window_view(samples, WINDOW)[::HOP]
    power = np.abs(np.fft.rfft((frames - frames.mean(axis=1, keepdims=True)) * np.hanning(WINDOW), FFT)) ** 2
    hertz = np.fft.rfftfreq(FFT, 1 / RATE)
    level = 10 * np.log10(power[:, hertz > PITCH_BAND_HZ[0]].sum(axis=1) + TINY)
    power = power[level > np.percentile(level, 95) - LOUD_RANGE_DB]

    correlation = np.fft.irfft(power**PITCH_COMPRESSION * ((hertz > PITCH_BAND_HZ[0]) & (hertz < PITCH_BAND_HZ[1])))
    peaks = correlation[:, PITCH_LAGS] / (correlation[:, :1] + TINY)
    strength = peaks.max(axis=1)
    lags = PITCH_LAGS.start + peaks.argmax(axis=1)[strength >= min(PERIODIC_AT, np.percentile(strength, 90))]

    # einsum, because a matrix product would wake a pool of BLAS threads, which then spin.
    filters, cosines = _transforms()
    spectrum = np.log(np.einsum("tf,bf->tb", power, filters) + TINY).mean(axis=0)
    return np.append(np.median(np.log(RATE / lags)), cosines @ spectrum).astype(np.float32)


@cache
def _transforms() -> tuple[Samples, Samples]:
    from faster_whisper.feature_extractor import FeatureExtractor

    angles = np.outer(np.arange(1, COEFFICIENTS + 1), np.arange(BANDS) + 0.5) * np.pi / BANDS
    return FeatureExtractor.get_mel_filters(RATE, FFT, BANDS), np.cos(angles) * np.sqrt(2 / BANDS)
