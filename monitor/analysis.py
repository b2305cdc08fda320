"""Keeps a fold level with a transcript that can change behind it."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass

from monitor.analyzer import Json
from monitor.fold import Fold, Lineup
from monitor.policy import Place
from monitor.transcript import Said, Transcript

# The last two multiples of each are kept: late utterances reach back a little, and people's corrections further.
CHECKPOINT_STRIDES = (64, 2048)
KEPT_TEXTS = 2 * CHECKPOINT_STRIDES[0]

Progress = Callable[[float], None]


@dataclass(frozen=True, slots=True)
class Advance:
    values: dict[Said, Json]
    since: Place | None
    """The earliest place whose alerts may have changed."""


class Analysis:
    """A change to the past starts a second fold from a checkpoint. The live one goes on until that has caught up."""

    def __init__(self, transcript: Transcript, lineup: Callable[[], Lineup]) -> None:
        self._transcript = transcript
        self._lineup = lineup
        self.live = Fold(lineup())
        self.stale_from: Place | None = None
        self._checkpoints: list[Fold] = []
        self._refold: Fold | None = None
        self._refolded: dict[Said, Json] = {}

    def disturb(self, place: Place) -> None:
        """The transcript has changed at `place`."""
        if place > self.live.moment.place:
            return
        self.stale_from = min(place, self.stale_from or place)
        self._checkpoints = [fold for fold in self._checkpoints if fold.moment.place < place]
        if self._refold and self._refold.moment.place >= place:
            self._refold = None

    def advance(self, refold_budget: int | None, progress: Progress | None = None) -> Advance:
        """Analyse all new entries, and at most `refold_budget` old ones."""
        entries = self._transcript.entries
        first_new = self._transcript.index_after(self.live.moment.place)
        if self.stale_from is not None:
            if self._refold is None:
                self._refold = deepcopy(self._checkpoints[-1]) if self._checkpoints else Fold(self._lineup())
            first = self._transcript.index_after(self._refold.moment.place)
            finishes = refold_budget is None or first_new - first <= refold_budget
            stop = len(entries) if finishes else first + (refold_budget or 0)
            self._refolded.update(self._run(self._refold, first, stop, progress))
            if finishes:
                advance = Advance(self._refolded, self.stale_from)
                self.live, self.stale_from, self._refold, self._refolded = self._refold, None, None, {}
                return advance
        since = entries[first_new].place if first_new < len(entries) else None
        return Advance(self._run(self.live, first_new, len(entries), progress), since)

    def _run(self, fold: Fold, first: int, stop: int, progress: Progress | None) -> dict[Said, Json]:
        entries = self._transcript.entries
        is_sound = fold is self._refold or self.stale_from is None
        values = {}
        for index in range(first, stop):
            entry = entries[index]
            found = fold.step(entry, self._transcript)
            if isinstance(entry, Said):
                values[entry] = found
            if is_sound and self._is_worth_keeping(fold):
                self._checkpoints = [*filter(self._is_worth_keeping, self._checkpoints), deepcopy(fold)]
            if index >= KEPT_TEXTS and isinstance(old := entries[index - KEPT_TEXTS], Said):
                old.text.release()
            if progress:
                progress((index + 1 - first) / (stop - first))
        return values

    def _is_worth_keeping(self, fold: Fold) -> bool:
        behind = len(self._transcript.entries) - fold.steps
        return any(fold.steps % stride == 0 and behind < 2 * stride for stride in CHECKPOINT_STRIDES)
