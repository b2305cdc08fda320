"""Cuts a stream of audio into stretches of speech. The cuts depend on the audio alone, not on how it arrives."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from monitor_plugins.speech.audio import RATE, Samples

FRAME = 512  # Silero judges 32 ms at a time, with the 64 samples before
CONTEXT = 64
FRAMES_A_SECOND = RATE / FRAME

STARTS_AT = 0.5
GOES_ON_AT = 0.35
LEAD_FRAMES = 10
TAIL_FRAMES = 6
MIN_SPEECH_FRAMES = 5
MAX_FRAMES = 250  # 8 s
CUT_SEARCH_FRAMES = 94
CUT_MARGIN_FRAMES = 6
CUT_WIDTH_FRAMES = 3
# Whole sentences are recognised better than their parts, so it takes a long pause to end a short stretch. A long
# one has its context, and had better end at a breath than at the limit.
STRETCH_SECONDS = (3.5, 4.5, 7.0)
PAUSE_SECONDS = (0.6, 0.25, 0.1)
LONGEST_PAUSE_FRAMES = 19
LULL_FRAMES = 9
"""A pause this long ends the stretch more often than not. It covers the tail, so the stretch's samples are known."""


@dataclass(frozen=True, slots=True)
class Stretch:
    samples: Samples
    """The speech, with a little of what surrounds it."""
    start: float
    end: float
    """When the speech began and ended, in seconds of the stream."""


class VoiceDetector:
    """faster-whisper's Silero model, with its state carried from one call to the next."""

    def __init__(self) -> None:
        from faster_whisper.vad import get_vad_model

        self._session = get_vad_model().session
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)
        self._context = np.zeros(CONTEXT, np.float32)

    def probabilities(self, frames: Samples) -> Samples:
        joined = np.concatenate([self._context, frames.ravel()])
        self._context = joined[-CONTEXT:]
        inputs = {"input": sliding_window_view(joined, FRAME + CONTEXT)[::FRAME], "h": self._hidden, "c": self._cell}
        output, self._hidden, self._cell = self._session.run(None, inputs)
        probabilities: Samples = output.ravel()
        return probabilities


class Segmenter:
    def __init__(self, start: float = 0) -> None:
        self._detector = VoiceDetector()
        self._origin = start
        self._rest: Samples = np.zeros(0, np.float32)
        self._frames: list[Samples] = []
        self._voiced: list[bool] = []
        self._passed = 0
        self._speaking = False
        self._pause = 0

    def feed(self, samples: Samples) -> list[Stretch]:
        """The stretches that these samples complete."""
        joined = np.concatenate([self._rest, samples])
        whole = len(joined) // FRAME * FRAME
        frames, self._rest = joined[:whole].reshape(-1, FRAME), joined[whole:]
        if not whole:
            return []
        steps = map(self._step, frames, self._detector.probabilities(frames))
        return [stretch for stretch in steps if stretch]

    def so_far(self) -> Stretch | None:
        """The speech that no stretch has taken yet. In a lull, it is the very stretch that a longer pause gives."""
        return self._stretch(self._frames_to_tail)

    @property
    def position(self) -> float:
        return self._time(len(self._frames))

    @property
    def began(self) -> float | None:
        """When the speech that no stretch has taken yet began."""
        return self._time(self._voiced.index(True)) if self._speaking else None

    @property
    def spoken_until(self) -> float:
        return self._time(len(self._frames) - self._pause)

    @property
    def is_in_lull(self) -> bool:
        return self._speaking and self._pause >= LULL_FRAMES

    @property
    def may_end_soon(self) -> bool:
        return self._pause > 0 or len(self._frames) > MAX_FRAMES - FRAMES_A_SECOND

    @property
    def patience(self) -> float:
        """How much audio can come before there could be a lull or a stretch. Feeding less at a time only costs more."""
        pause = int(self._ending_pause(len(self._frames) + LONGEST_PAUSE_FRAMES))
        if not self._speaking:
            frames = MIN_SPEECH_FRAMES + LULL_FRAMES
        elif self.is_in_lull:
            frames = min(pause - self._pause, LULL_FRAMES)
        else:
            frames = min(pause, LULL_FRAMES) - self._pause
        return (min(frames, MAX_FRAMES - len(self._frames)) * FRAME - len(self._rest)) / RATE

    @property
    def _frames_to_tail(self) -> int:
        return len(self._frames) - max(self._pause - TAIL_FRAMES, 0)

    @staticmethod
    def _ending_pause(frames: int) -> float:
        return float(np.interp(frames / FRAMES_A_SECOND, STRETCH_SECONDS, PAUSE_SECONDS)) * FRAMES_A_SECOND

    def _time(self, frame: int) -> float:
        return self._origin + (self._passed + frame) / FRAMES_A_SECOND

    def _step(self, frame: Samples, probability: float) -> Stretch | None:
        voiced = bool(probability >= (GOES_ON_AT if self._speaking else STARTS_AT))
        self._frames.append(frame)
        self._voiced.append(voiced)
        self._speaking |= voiced
        self._pause = 0 if voiced else self._pause + 1
        if not self._speaking:
            self._drop(max(len(self._frames) - LEAD_FRAMES, 0))
            return None
        if self._pause >= self._ending_pause(len(self._frames) - self._pause):
            return self._take(self._frames_to_tail)
        if len(self._frames) >= MAX_FRAMES:
            return self._take(self._quietest())
        return None

    def _quietest(self) -> int:
        """The likeliest gap between two words in the last seconds."""
        power = np.square(self._frames[-CUT_SEARCH_FRAMES:-CUT_MARGIN_FRAMES]).mean(axis=1)
        gap = int(np.convolve(power, np.ones(CUT_WIDTH_FRAMES), "valid").argmin())
        return len(self._frames) - CUT_SEARCH_FRAMES + gap + CUT_WIDTH_FRAMES // 2 + 1

    def _take(self, count: int) -> Stretch | None:
        stretch = self._stretch(count)
        self._drop(count)
        self._speaking = any(self._voiced)
        return stretch

    def _drop(self, count: int) -> None:
        del self._frames[:count], self._voiced[:count]
        self._passed += count

    def _stretch(self, count: int) -> Stretch | None:
        voiced = np.flatnonzero(self._voiced[:count])
        if len(voiced) < MIN_SPEECH_FRAMES:
            return None
        return Stretch(
            np.concatenate(self._frames[:count]), self._time(int(voiced[0])), self._time(int(voiced[-1]) + 1)
        )
