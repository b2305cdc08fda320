"""Tells apart the voices on one microphone as they come, and says so only when it is clear."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from monitor_plugins.speech.audio import RATE, Samples
from monitor_plugins.speech.voiceprint import voiceprint

# How much each number varies within one voice. From `python -m tests.bench.speech.voices`, on LibriSpeech
# (Panayotov et al. 2015) and the AMI corpus (Carletta et al. 2005).
SPREAD = np.array([
    0.1, 3.59, 2.72, 2.12, 1.61, 0.94, 1.01, 0.81, 0.73, 0.91, 0.71, 0.62, 0.71, 0.83, 0.7, 0.57,
    0.49, 0.54, 0.52, 0.65, 0.53, 0.51, 0.56, 0.52, 0.49, 0.54, 0.5, 0.48, 0.54, 0.47, 0.44,
])  # fmt: skip
TYPICAL_SECONDS = 3
MIN_SECONDS = 1.0
FOUNDING_SECONDS = 2
ESTABLISHED_SECONDS = 6
MEMORY_SECONDS = 60
MAX_VOICES = 16

SAME_BELOW = 1.6
NEW_ABOVE = 3.0
CLEARER_BY = 1.6


@dataclass
class Voice:
    centre: Samples
    seconds: float
    heard: int = 1
    name: str | None = None

    @classmethod
    def of(cls, samples: Samples) -> "Voice":
        return cls(voiceprint(samples), len(samples) / RATE)

    def distance(self, heard: "Voice") -> float:
        """About 1 for the same voice, however long either sample is."""
        uncertainty = sum(0.5 / voice.heard + 0.5 * TYPICAL_SECONDS / voice.seconds for voice in (self, heard))
        return float(np.square((self.centre - heard.centre) / SPREAD).mean() / uncertainty)

    def absorb(self, heard: "Voice") -> None:
        self.centre = self.centre + (heard.centre - self.centre) * (heard.seconds / (self.seconds + heard.seconds))
        self.seconds = min(self.seconds + heard.seconds, MEMORY_SECONDS)
        self.heard += 1


class Voices:
    """No one is named until two voices differ, because one voice cannot be told from several that sound alike."""

    def __init__(self, prefix: str) -> None:
        self._voices: list[Voice] = []
        self._names = (f"{prefix} {number}" for number in count(1))

    def enrol(self, name: str, pieces: list[Samples]) -> None:
        voice, *others = map(Voice.of, pieces)
        for other in others:
            voice.absorb(other)
        voice.name = name
        self._voices.append(voice)

    def identify(self, samples: Samples) -> str | None:
        if len(samples) < MIN_SECONDS * RATE:
            return None
        heard = Voice.of(samples)
        distances = [voice.distance(heard) for voice in self._voices]
        nearest, second, *_ = [*sorted(distances), np.inf, np.inf]
        if nearest > NEW_ABOVE and heard.seconds >= FOUNDING_SECONDS:
            self._found(heard)
        if nearest > SAME_BELOW or second < CLEARER_BY * nearest:
            return None
        voice = self._voices[distances.index(nearest)]
        voice.absorb(heard)
        if voice.name is None and voice.seconds >= ESTABLISHED_SECONDS:
            voice.name = next(self._names)
        return voice.name if sum(other.name is not None for other in self._voices) > 1 else None

    def _found(self, voice: Voice) -> None:
        nameless = [index for index, other in enumerate(self._voices) if other.name is None]
        if len(self._voices) >= MAX_VOICES and nameless:
            del self._voices[nameless[0]]
        if len(self._voices) < MAX_VOICES:
            self._voices.append(voice)
