"""How likely it is that an utterance delivers each step, and that it belongs to the script at all.

Every run of recent sentences is compared with every wording, so a step can be spread over several utterances and an
utterance can hold several steps. Two small logistic models weigh the comparisons; `tests.bench.fit_adherence` fits them.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from monitor.analyzers.adherence.index import Piece, Variant, unit
from monitor.shared import Shared

Floats = NDArray[np.float64]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
RUN_PIECES = 8
SPACE_WEIGHTS = np.array([0.25, 0.25, 0.5])
SENTENCE_WORDS, PARAGRAPH_WORDS = 25, 50


@dataclass(frozen=True)
class Weights(Shared):
    """Coefficients, each list led by its intercept."""

    step: Sequence[float]
    on_script: Sequence[float]


@cache
def fitted_weights(has_meaning: bool) -> Weights:
    return Weights(**json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))["meaning" if has_meaning else "words"])


def chance(features: Floats, coefficients: Sequence[float]) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh((features @ coefficients[1:] + coefficients[0]) / 2))


@dataclass(frozen=True, slots=True)
class Progress:
    """Where the call stood before the utterance."""

    done: NDArray[np.bool_]
    last: int
    """The step delivered last, or -1."""
    utterances: int


@dataclass(frozen=True, slots=True)
class Comparison:
    steps: Floats
    """A row of features for each step."""
    talk: Floats
    """Features of the utterance as a whole."""
    closeness: Floats
    runs: list[Sequence[Piece]]
    """For each step, the run of sentences that is most like it."""


@cache
def _runs(earlier: int, new: int) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float32]]:
    """First and last piece of each run that ends in a new piece, and the matrix that sums each run's pieces."""
    pairs = [(first, last) for last in range(earlier, earlier + new) for first in range(last + 1)]
    first, last = np.array(pairs).T
    place = np.arange(earlier + new)
    return first, last, ((first[:, None] <= place) & (place <= last[:, None])).astype(np.float32)


def _best_other(values: Floats) -> Floats:
    """For each entry, the greatest of the others in its row."""
    top = np.sort(np.concatenate([values, np.zeros((*values.shape[:-1], 1))], axis=-1), axis=-1)
    return np.where(values >= top[..., -1:], top[..., -2:-1], top[..., -1:])


def compare(variant: Variant, earlier: Sequence[Piece], new: Sequence[Piece], progress: Progress) -> Comparison:
    pieces = [*earlier, *new]
    first, last, summing = _runs(len(earlier), len(new))
    spaces = [np.stack(rows) for rows in zip(*(piece.vectors for piece in pieces), strict=True)]
    runs = [summing @ space for space in spaces]
    cosines = np.stack([unit(run) @ wordings.T for run, wordings in zip(runs, variant.wordings, strict=True)], axis=-1)
    blend = cosines @ SPACE_WEIGHTS  # run x wording
    by_step = np.maximum.reduceat(blend, variant.first_wording, axis=1)
    rival = _best_other(by_step)
    steps = np.arange(len(variant.steps))
    recall = (runs[0] > 0) @ (variant.wordings[0] ** 2).T
    said = summing @ np.array([len(piece.words) for piece in pieces])

    def best_wording(run: NDArray[np.intp]) -> NDArray[np.intp]:
        own = variant.step_of_wording == steps[:, None]
        return np.asarray(np.where(own, blend[run], -1).argmax(axis=1))

    def describe(run: NDArray[np.intp]) -> list[Floats]:
        wording = best_wording(run)
        lead = by_step[run, steps] - rival[run, steps]
        return [*cosines[run, wording].T, recall[run, wording], np.clip(lead, -0.1, 0.1), lead, np.log(said[run]) / 4]

    inside = np.where((first >= len(earlier))[:, None], by_step, -1).argmax(axis=0)
    anywhere = by_step.argmax(axis=0)
    whole = len(first) - len(new)  # the run that is the utterance itself
    wording = best_wording(anywhere)

    sentence_cosines = np.stack(
        [unit(space) @ sentences.T for space, sentences in zip(spaces, variant.sentences, strict=True)], axis=-1
    )
    sentence_blend = sentence_cosines @ SPACE_WEIGHTS  # piece x script sentence
    sentences = np.diff(variant.first_sentence, append=sentence_blend.shape[1])
    echoed = (np.add.reduceat(sentence_blend.max(axis=0), variant.first_sentence) / sentences)[wording]
    nearest_sentence = np.maximum.reduceat(
        sentence_blend[len(earlier) :].max(axis=0), variant.first_sentence[variant.first_wording]
    )

    closeness = by_step[inside, steps]
    open_closeness = np.where(progress.done, 0, closeness)
    ahead = steps - progress.last
    features = np.stack(
        [
            *describe(inside),
            *describe(anywhere),
            by_step[whole] - rival[whole],
            np.clip(closeness - _best_other(closeness), -0.1, 0.1),
            np.clip(closeness - _best_other(open_closeness), -0.1, 0.1),
            echoed,
            nearest_sentence,
            nearest_sentence - _best_other(nearest_sentence),
            np.log1p(variant.words[wording]) / 4,
            variant.has_blanks[wording],
            ahead == 1,
            np.where(ahead > 0, 1 / np.sqrt(np.abs(ahead) + 1e-9), 0),
            np.full(len(steps), 1 / (1 + progress.utterances)) * (steps == 0),
            steps == 0,
            steps / len(steps) / (1 + progress.utterances),
        ],
        axis=1,
    )
    paragraph = np.clip((variant.words[wording] - SENTENCE_WORDS) / (PARAGRAPH_WORDS - SENTENCE_WORDS), 0, 1)[:, None]
    nearest = sentence_cosines[len(earlier) :].max(axis=1)
    shares = np.array([len(piece.words) for piece in new]) / said[whole]
    paragraphs = paragraph.mean()
    talk = np.array(
        [
            *cosines[whole].max(axis=0),
            *(shares @ nearest),
            cosines[whole, :, 2].mean(),
            (runs[0][whole] ** 2) @ variant.wordings[0].any(axis=0) / (runs[0][whole] ** 2).sum(),
            np.log(said[whole]) / 4,
            paragraphs,
        ]
    )
    return Comparison(
        np.hstack([features, paragraph, paragraph * features]),
        talk,
        closeness,
        [pieces[first[run] : last[run] + 1] for run in anywhere],
    )
