"""The metrics of Tolston et al. (2019), equations 1 to 11, without the matrix of all pairs ever being built."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from monitor.analyzer import Json
from monitor.analyzers.alignment.space import Floats
from monitor.shared import Shared

Codes = NDArray[np.intp]
Mask = NDArray[np.bool_]

NO_SPEAKER = -1
DIGITS = 6
BLOCK_BYTES = 2**20


@dataclass(frozen=True, slots=True)
class Sums(Shared):
    """TS and REC, over some pairs of utterances."""

    similarity: float = 0.0
    recurrent: int = 0

    def plus(self, other: "Sums", sign: int = 1) -> "Sums":
        recurrent = self.recurrent + sign * other.recurrent
        return Sums(self.similarity + sign * other.similarity if recurrent else 0.0, recurrent)

    def metrics(self, utterances: int) -> Json:
        cells = utterances * (utterances - 1) / 2
        return {
            "TS": rounded(self.similarity),
            "REC": self.recurrent,
            "OS": rounded(self.similarity / cells),
            "MS": rounded(self.similarity / self.recurrent) if self.recurrent else None,
            "PREC": rounded(100 * self.recurrent / cells),
        }


@dataclass(frozen=True, slots=True)
class Totals(Shared):
    """A pair with an unknown speaker is in `all`, and in neither `own` nor `shared`."""

    all: Sums
    own: Sums
    shared: Sums

    @classmethod
    def of(cls, vectors: Floats, speakers: Codes) -> "Totals":
        """From unit vectors, none of them zero."""
        everyone, known = _sums(vectors), speakers != NO_SPEAKER
        own = Sums()
        for speaker in np.flatnonzero(np.bincount(speakers[known]) > 1):
            own = own.plus(_sums(vectors[speakers == speaker]))
        return cls(everyone, own, (everyone if known.all() else _sums(vectors[known])).plus(own, -1))

    def extended(self, similarities: Floats, speakers: Codes, speaker: int) -> "Totals":
        """With one more utterance, given its similarity to each earlier one."""
        everyone = self.all.plus(_row_sums(similarities))
        if speaker == NO_SPEAKER:
            return Totals(everyone, self.own, self.shared)
        own, known = _row_sums(similarities[speakers == speaker]), _row_sums(similarities[speakers != NO_SPEAKER])
        return Totals(everyone, self.own.plus(own), self.shared.plus(known.plus(own, -1)))

    def metrics(self, utterances: int, has_speakers: bool) -> Json:
        return self.all.metrics(utterances) | {
            "self": self.own.metrics(utterances) if has_speakers else None,
            "shared": self.shared.metrics(utterances) if has_speakers else None,
        }


def rounded(value: float) -> float:
    """Nine significant digits, which hides the last bits, where processors differ."""
    return float(f"{value:.9g}")


def share(part: float, whole: float) -> float | None:
    return round(float(part / whole), DIGITS) if whole else None


def _row_sums(similarities: Floats) -> Sums:
    return Sums(float(similarities.sum()), int(np.count_nonzero(similarities)))


def _sums(vectors: Floats) -> Sums:
    count = len(vectors)
    if count < 2 or not (recurrent := _overlapping_pairs(vectors > 0)):
        return Sums()
    total = vectors.sum(axis=0)
    return Sums(float(total @ total - count) / 2, recurrent)


def _overlapping_pairs(present: Mask) -> int:
    """How many pairs of rows share a column, 64 rows and 8 columns at a time (the method of the four Russians)."""
    rows, columns = present.shape
    padded = np.zeros((-(-columns // 8) * 8, -(-rows // 64) * 64), bool)
    padded[:columns, :rows] = present.T
    holders = np.packbits(padded, axis=1).view(np.uint64).reshape(len(padded) // 8, 8, -1)
    # unions[g, b] marks the rows that hold any of the columns of group g which the byte b selects.
    unions = np.zeros((len(holders), 256, holders.shape[2]), np.uint64)
    for bit in range(8):
        unions[:, 1 << bit : 2 << bit] = unions[:, : 1 << bit] | holders[:, bit, None]
    selections, groups = np.packbits(present, axis=1, bitorder="little").T, np.arange(len(holders))[:, None]
    step, overlaps = max(1, BLOCK_BYTES // unions[:, 0].nbytes), 0
    for start in range(0, rows, step):
        partners = np.bitwise_or.reduce(unions[groups, selections[:, start : start + step]])
        overlaps += int(np.bitwise_count(partners).sum())
    return (overlaps - len(present)) // 2
