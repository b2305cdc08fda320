"""The recurrence matrix, in tiles like a map's, so that a view costs the same whatever the meeting's length."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from monitor.analyzer import Json
from monitor.analyzers.alignment.method import Method
from monitor.analyzers.alignment.metrics import DIGITS
from monitor.analyzers.alignment.options import AlignmentOptions
from monitor.analyzers.alignment.space import Floats
from monitor.errors import BadInput
from monitor.events import MeetingInfo
from monitor.language import Language
from monitor.language.text import NO_MODEL

Line = tuple[str, str | None, str]
"""An utterance's id, speaker and text."""

TILE_CELLS = 256
MOST_SHARED_CONCEPTS = 8


class Plot:
    def __init__(self, lines: Sequence[Line], options: AlignmentOptions, info: MeetingInfo) -> None:
        language = Language(NO_MODEL)
        method = Method(options, language, info)
        self.lines = lines
        self.recurrence = method.analyse(
            [method.wording.remark(id, who, language.read(text)) for id, who, text in lines]
        )

    def outline(self) -> Json:
        return {"utterances": len(self.lines), "speakers": self.recurrence.names, "tile": TILE_CELLS}

    def rows(self) -> Iterator[Floats]:
        """The whole matrix, a row at a time."""
        return (self.recurrence.vectors @ vector for vector in self.recurrence.vectors)

    def tile(self, step: int, row: int, column: int) -> Json:
        """A cell is the mean similarity of `step` by `step` utterances, leaving out those that are like no concept."""
        (down, row_speakers), (across, column_speakers) = self._blocks(step, row), self._blocks(step, column)
        shades = np.ceil(255 * np.minimum(1, down @ across.T)).astype(np.uint8)  # so that no recurrent cell is 0
        return {"rows": row_speakers, "columns": column_speakers, "similarity": b64encode(shades.tobytes()).decode()}

    def cell(self, row: int, column: int) -> Json:
        """Two utterances, and the concepts that make up most of their similarity."""
        self._check(max(row, column))
        recurrence = self.recurrence
        parts = recurrence.vectors[row] * recurrence.vectors[column]
        strongest = [at for at in np.argsort(-parts, kind="stable")[:MOST_SHARED_CONCEPTS] if parts[at]]
        terms = recurrence.remarks[column].terms
        return {
            "utterances": [dict(zip(("id", "speaker", "text"), self.lines[at], strict=True)) for at in (row, column)],
            "similarity": round(float(parts.sum()), DIGITS),
            "concepts": [recurrence.spellings[recurrence.space.concepts[at]] for at in strongest],
            "words": [word for term, word in recurrence.remarks[row].terms.items() if term in terms],
        }

    def _blocks(self, step: int, tile: int) -> tuple[Floats, list[int]]:
        """The mean vector of each run of `step` utterances, and who said most in it."""
        first = tile * TILE_CELLS * step
        self._check(first)
        span = slice(first, first + TILE_CELLS * step)
        vectors, speakers = self.recurrence.vectors[span], self.recurrence.speakers[span].tolist()
        starts = range(0, len(vectors), step)
        placed = vectors.sum(axis=1) > 0
        means = np.add.reduceat(vectors, starts) / np.maximum(1, np.add.reduceat(placed.astype(int), starts))[:, None]
        voices = (Counter[int](np.compress(placed[at : at + step], speakers[at : at + step]).tolist()) for at in starts)
        return means, [
            max(voice, key=voice.__getitem__, default=speakers[at]) for at, voice in zip(starts, voices, strict=True)
        ]

    def _check(self, index: int) -> None:
        if index >= len(self.lines):
            raise BadInput(f"the plot has {len(self.lines):,} utterances")
