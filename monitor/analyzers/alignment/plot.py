"""The recurrence matrix, in tiles like a map's, so that a view costs the same whatever the meeting's length."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from monitor.analyzer import Json, Turn
from monitor.analyzers.alignment.method import Method
from monitor.analyzers.alignment.metrics import DIGITS
from monitor.analyzers.alignment.space import Floats
from monitor.errors import BadInput

TILE_CELLS = 256
MOST_SHARED_CONCEPTS = 8


class Plot:
    """Utterances that the filter does not keep are similar to nothing."""

    def __init__(
        self, turns: Sequence[Turn], method: Method, include: Sequence[str] = (), exclude: Sequence[str] = ()
    ) -> None:
        self._turns = turns
        self._recurrence = method.analyse([method.wording.remark(turn) for turn in turns])
        self._filter = method.wording.named(include), method.wording.named(exclude)
        if len(self._filter[0]) != len(include) or len(self._filter[1]) != len(exclude):
            raise BadInput("a concept here must be one content word, or a phrase among the synonyms or the rivals")
        kept = self._recurrence.kept(*self._filter)
        self._vectors = np.zeros_like(self._recurrence.vectors)
        self._vectors[kept] = self._recurrence.vectors[kept]

    def outline(self) -> Json:
        recurrence = self._recurrence
        return {
            "utterances": len(self._turns),
            "speakers": recurrence.names,
            "concepts": [recurrence.spellings[term] for term in recurrence.users],
            "tile": TILE_CELLS,
            "metrics": recurrence.filtered(*self._filter) if len(self._turns) > 1 else None,
        }

    def rows(self) -> Iterator[Floats]:
        """The whole matrix, a row at a time."""
        return (self._vectors @ vector for vector in self._vectors)

    def tile(self, step: int, row: int, column: int) -> Json:
        """A cell is the mean similarity of `step` by `step` utterances, leaving out those that are like no concept."""
        (down, row_speakers), (across, column_speakers) = self._blocks(step, row), self._blocks(step, column)
        shades = np.ceil(255 * np.minimum(1, down @ across.T)).astype(np.uint8)  # so that no recurrent cell is 0
        return {"rows": row_speakers, "columns": column_speakers, "similarity": b64encode(shades.tobytes()).decode()}

    def cell(self, row: int, column: int) -> Json:
        """Two utterances, and the concepts that make up most of their similarity."""
        self._check(max(row, column))
        recurrence, turns = self._recurrence, (self._turns[row], self._turns[column])
        parts = self._vectors[row] * self._vectors[column]
        strongest = [at for at in np.argsort(-parts, kind="stable")[:MOST_SHARED_CONCEPTS] if parts[at]]
        terms = recurrence.remarks[column].terms
        return {
            "utterances": [{"id": turn.id, "speaker": turn.speaker, "text": turn.text.raw} for turn in turns],
            "similarity": round(float(parts.sum()), DIGITS),
            "concepts": [recurrence.spellings[recurrence.space.concepts[at]] for at in strongest],
            "words": [word for term, word in recurrence.remarks[row].terms.items() if term in terms],
        }

    def _blocks(self, step: int, tile: int) -> tuple[Floats, list[int]]:
        """The mean vector of each run of `step` utterances, and who said most in it."""
        first = tile * TILE_CELLS * step
        self._check(first)
        span = slice(first, first + TILE_CELLS * step)
        vectors, speakers = self._vectors[span], self._recurrence.speakers[span].tolist()
        starts = range(0, len(vectors), step)
        placed = vectors.sum(axis=1) > 0
        means = np.add.reduceat(vectors, starts) / np.maximum(1, np.add.reduceat(placed.astype(int), starts))[:, None]
        voices = (Counter[int](np.compress(placed[at : at + step], speakers[at : at + step]).tolist()) for at in starts)
        return means, [
            max(voice, key=voice.__getitem__, default=speakers[at]) for at, voice in zip(starts, voices, strict=True)
        ]

    def _check(self, index: int) -> None:
        if index >= len(self._turns):
            raise BadInput(f"the plot has {len(self._turns):,} utterances")
