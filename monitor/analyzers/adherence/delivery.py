"""How far one speaker has got through one variant of the script."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from monitor.analyzers.adherence.comparison import Comparison, Progress, compare
from monitor.analyzers.adherence.index import Piece, Variant
from monitor.analyzers.adherence.networks import Networks
from monitor.script import Step
from monitor.shared import Shared

COVERAGE_POWER = 1 / 3  # in a script with branches, most steps are rightly missing from any one call
WARMING = 0.3
# A live score starts as if this many words had been on script, so that a greeting's small talk does not sink it.
CREDIT_WORDS = 20


@dataclass(frozen=True, slots=True)
class Mark(Shared):
    """Why a step is ticked."""

    evidence: tuple[str, ...]
    """Ids of the utterances that delivered it. Empty if the supervisor ticked it."""
    time: float | None


class Delivery:
    def __init__(self, variant: Variant, networks: Networks, ordered: bool) -> None:
        self.variant = variant
        self.marks: dict[str, Mark] = {}
        self.resemblance = 0.0
        """Grows with talk that is close to this variant. It picks the variant, and the deliverer if none is named."""
        self.words = 0.0
        self._words_on_script = 0.0
        self._networks = networks
        self._ordered = ordered
        self._last = -1
        self._utterances = 0
        self._warmth = np.zeros(len(variant.steps))

    def compare(self, earlier: Sequence[Piece], new: Sequence[Piece]) -> Comparison:
        done = np.array([step.id in self.marks for step in self.variant.steps])
        return compare(self.variant, earlier, new, Progress(done, self._last, self._utterances, self._warmth))

    def hear(self, comparison: Comparison, words: float, now: float | None) -> float:
        """Tick what was delivered, and return the chance that the talk was on script."""
        chances = self._networks.step.chance(comparison.steps)
        for number in np.flatnonzero(chances >= 0.5):
            evidence = tuple(dict.fromkeys(piece.utterance for piece in comparison.runs[number]))
            self.marks.setdefault(self.variant.steps[number].id, Mark(evidence, now))
            self._last = int(number)
        on_script = float(self._networks.on_script.chance(comparison.talk))
        self._utterances += 1
        self._warmth += WARMING * (comparison.closeness - self._warmth)
        self.words += words
        self._words_on_script += words * on_script
        self.resemblance += words * on_script * float(comparison.closeness.max()) ** 2
        return on_script

    def before(self, later: Step | None) -> list[Step]:
        """The steps that must come before it."""
        return list(takewhile(lambda step: step is not later, self._sequence())) if later else []

    def furthest(self) -> Step | None:
        return next((step for step in reversed(self._sequence()) if step.id in self.marks), None)

    def covered(self) -> list[str]:
        """The ids of the ticked steps, in the script's order."""
        return [step.id for step in self.variant.steps if step.id in self.marks]

    def missing(self) -> list[Step]:
        return [step for step in self.variant.steps if step.required and step.id not in self.marks]

    def skipped(self) -> list[Step]:
        """The required steps that the call has gone past."""
        return [step for step in self.before(self.furthest()) if step.required and step.id not in self.marks]

    def overdue(self, now: float | None) -> list[Step]:
        return [step for step in self.missing() if step.due and now is not None and now >= step.due]

    def score(self, now: float | None, ended: bool) -> float:
        """The share of talk on script, lowered by missing steps. Until the end, only those already owed count."""
        credit = 0 if ended else CREDIT_WORDS
        share = (self._words_on_script + credit) / max(self.words + credit, 1)
        delivered = sum(step.required and step.id in self.marks for step in self.variant.steps)
        owed = len({step.id for step in (self.missing() if ended else self.skipped() + self.overdue(now))})
        return float(share * (delivered / (delivered + owed) if owed else 1) ** COVERAGE_POWER)

    def _sequence(self) -> list[Step]:
        return [step for step in self.variant.steps if step.ordered] if self._ordered else []
