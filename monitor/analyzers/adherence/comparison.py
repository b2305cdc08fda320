"""Compares an utterance with each step, giving the features that the networks weigh.

Every run of recent sentences is compared with every wording, so a step can be spread over several utterances and an
utterance can hold several steps. A change to the features needs the networks fitted again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from monitor.analyzers.adherence.index import Piece, Variant
from monitor.language.vectors import unit

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]

RUN_PIECES = 8
STEMS, MEANING = 0, 2
SPACE_WEIGHTS = np.array([0.25, 0.25, 0.5])
CLOSE_CALL = 0.1
CHANCE_LIKENESS = 0.1  # stands in for a rival in a script of one step


@dataclass(frozen=True, slots=True)
class Progress:
    """Where the call stood before the utterance."""

    done: NDArray[np.bool_]
    last: int
    """The step delivered last, or -1."""
    utterances: int
    warmth: Floats
    """Each step's closeness to the latest utterances."""


@dataclass(frozen=True, slots=True)
class Comparison:
    steps: Floats
    """A row of features for each step."""
    talk: Floats
    """Features of the utterance as a whole."""
    closeness: Floats
    runs: list[Sequence[Piece]]
    """For each step, the run of sentences that is most like it."""


def compare(variant: Variant, earlier: Sequence[Piece], new: Sequence[Piece], progress: Progress) -> Comparison:
    runs = _Runs(variant, earlier, new)
    closeness = runs.by_step[runs.inside, runs.steps]
    columns = [
        *runs.likeness(runs.inside),
        *runs.likeness(runs.anywhere),
        *runs.sentence_likeness(),
        *runs.character(),
        runs.lead[runs.whole],
        np.clip(_lead(closeness), -CLOSE_CALL, CLOSE_CALL),
        np.clip(closeness - _best_other(np.where(progress.done, 0, closeness)), -CLOSE_CALL, CLOSE_CALL),
        *_place(runs.steps, progress),
    ]
    features = np.empty((len(runs.steps), len(columns)))
    for number, column in enumerate(columns):
        features[:, number] = column
    pieces = [*earlier, *new]
    evidence: list[Sequence[Piece]] = [pieces[runs.first[run] : runs.last[run] + 1] for run in runs.anywhere]
    return Comparison(features, runs.talk(), closeness, evidence)


def _best_other(values: Floats) -> Floats:
    """For each entry, the greatest of the others in its row."""
    top = np.sort(np.concatenate([values, np.full((*values.shape[:-1], 1), CHANCE_LIKENESS)], axis=-1), axis=-1)
    return np.where(values >= top[..., -1:], top[..., -2:-1], top[..., -1:])


def _lead(values: Floats) -> Floats:
    return values - _best_other(values)


def _place(steps: Indices, progress: Progress) -> list[Any]:
    """Whether this is the moment for each step."""
    ahead, early, position = steps - progress.last, 1 / (1 + progress.utterances), steps / len(steps)
    soon = (ahead > 0) / np.sqrt(np.maximum(ahead, 1))
    about_steps = [ahead == 1, soon, steps == 0, (steps == 0) * early, position, position * early, progress.warmth]
    return [*about_steps, progress.warmth.max(), np.log1p(min(progress.utterances, 20)), np.log(min(len(steps), 40))]


@cache
def _bounds(earlier: int, new: int) -> tuple[Indices, Indices, NDArray[np.float32]]:
    """First and last piece of each run that ends in a new piece, and the matrix that sums each run's pieces."""
    first, last = np.array([(first, last) for last in range(earlier, earlier + new) for first in range(last + 1)]).T
    place = np.arange(earlier + new)
    return first, last, ((first[:, None] <= place) & (place <= last[:, None])).astype(np.float32)


def _cosines(said: Sequence[NDArray[np.float32]], written: Sequence[NDArray[np.float32]]) -> Floats:
    """Said x written x space."""
    return np.stack([rows @ columns.T for rows, columns in zip(said, written, strict=True)], axis=-1, dtype=float)


class _Runs:
    def __init__(self, variant: Variant, earlier: Sequence[Piece], new: Sequence[Piece]) -> None:
        pieces = [*earlier, *new]
        self.variant = variant
        self.steps = np.arange(len(variant.steps))
        self.new = slice(len(earlier), None)
        self.first, self.last, summing = _bounds(len(earlier), len(new))
        spaces = [np.array(rows) for rows in zip(*(piece.vectors for piece in pieces), strict=True)]
        self.vectors = [unit(summing @ space) for space in spaces]
        self.piece_words = np.array([len(piece.words) for piece in pieces])
        self.words = summing @ self.piece_words
        self.cues = summing @ np.array([piece.cues for piece in pieces]) > 0
        self.cosines = _cosines(self.vectors, variant.wordings)
        self.sentence_cosines = _cosines([unit(space) for space in spaces], variant.sentences)
        self.blend = self.cosines @ SPACE_WEIGHTS
        self.by_step = np.maximum.reduceat(self.blend, variant.first_wording, axis=1)
        self.lead = _lead(self.by_step)
        self.recall = cast(Floats, (self.vectors[STEMS] > 0) @ (variant.wordings[STEMS] ** 2).T)
        # For each step, its best run inside the utterance and anywhere; then the run that is the utterance itself.
        self.inside: Indices = np.where((self.first >= len(earlier))[:, None], self.by_step, -1).argmax(axis=0)
        self.anywhere: Indices = self.by_step.argmax(axis=0)
        self.whole = len(self.first) - len(new)

    def wording(self, run: Indices) -> Indices:
        """Each step's wording that is most like its run."""
        own = self.variant.step_of_wording == self.steps[:, None]
        return np.asarray(np.where(own, self.blend[run], -1).argmax(axis=1))

    def likeness(self, run: Indices) -> list[Floats]:
        wording, lead = self.wording(run), self.lead[run, self.steps]
        close_lead = np.clip(lead, -CLOSE_CALL, CLOSE_CALL)
        return [*self.cosines[run, wording].T, self.recall[run, wording], lead, close_lead, np.log(self.words[run])]

    def sentence_likeness(self) -> list[Floats]:
        """How much of a long wording has been echoed, and how near the utterance comes to any one of its sentences."""
        blend, starts = self.sentence_cosines @ SPACE_WEIGHTS, self.variant.first_sentence
        echoed = np.add.reduceat(blend.max(axis=0), starts) / np.diff(starts, append=blend.shape[1])
        nearest = np.maximum.reduceat(blend[self.new].max(axis=0), starts[self.variant.first_wording])
        return [echoed[self.wording(self.anywhere)], nearest, _lead(nearest)]

    def character(self) -> list[Any]:
        """What sets each step apart from the others: its name, its own words and meaning, and its mood."""
        variant, wording = self.variant, self.wording(self.inside)
        stems, meaning = self.vectors[STEMS][self.whole], self.vectors[MEANING][self.whole]
        named = np.einsum("sd,sd->s", self.vectors[MEANING][self.inside], variant.names[MEANING])
        distinctive = variant.distinctive[wording] @ unit(meaning - variant.centre * (meaning @ variant.centre))
        precision = (variant.wordings[STEMS][wording] > 0) @ stems**2
        near = self.cosines[self.whole, wording, MEANING]
        (bad_news, asks, states), (wants_bad_news, wants_to_ask, _) = self.cues[self.inside].T, variant.cues[wording].T
        return [
            *(named, _lead(named), variant.names[STEMS] ** 2 @ (stems > 0), variant.names[MEANING].any(axis=1)),
            *(distinctive, _lead(distinctive), precision, _lead(precision), near - near.mean()),
            *(wants_bad_news & ~bad_news, bad_news & ~wants_bad_news, bad_news & wants_bad_news),
            *(wants_to_ask, wants_to_ask & asks, wants_to_ask & states, asks & ~wants_to_ask),
            *(
                variant.typicality[wording],
                variant.blank_share[wording],
                np.log1p(np.minimum(variant.words[wording], 80)),
            ),
            *(np.log1p(min(variant.words.mean(), 80)), self.words[self.whole] <= 2),
        ]

    def talk(self) -> Floats:
        shares = self.piece_words[self.new] / self.words[self.whole]
        return np.array(
            [
                *self.cosines[self.whole].max(axis=0),
                *shares @ self.sentence_cosines[self.new].max(axis=1),
                self.cosines[self.whole, :, MEANING].mean(),
                self.vectors[STEMS][self.whole] ** 2 @ self.variant.wordings[STEMS].any(axis=0),
                np.log(min(self.words[self.whole], 60)),
                np.log1p(min(self.variant.words.mean(), 80)),
                np.log(min(len(self.steps), 40)),
                self.cues[self.whole, 1],
            ]
        )
