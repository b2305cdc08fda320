"""The paper's statistics, which are angles between weights in radians, for many resamples of the questions at once."""

from collections.abc import Iterator, Sequence

import numpy as np

from monitor.analyzer import Json
from monitor.influence.answers import Floats, Panel
from monitor.influence.weights import LEVEL, number

STATISTICS = ("self_weighting", "equality", "similarity")
BOOTSTRAPS = 2000
BLOCK_CELLS = 2**19
RIDGE = 1e-9  # a resample that cannot tell members apart gets the smallest weights that fit it


class Resampler:
    """Fits the `chosen` members again under other counts of each question. Resamples run along the last axis."""

    def __init__(self, panel: Panel, chosen: Sequence[int]) -> None:
        self.questions, size = panel.priors.shape
        self._chosen = list(chosen)
        self._block = max(1, BLOCK_CELLS // max(self.questions, size**2))
        self._squares = np.einsum("qa,qb->abq", panel.priors, panel.priors)
        self._moments = np.einsum("qa,qm->amq", panel.priors, panel.posteriors[:, self._chosen])
        # Members who answered the same questions share one system of equations.
        self._masks, self._mask_of = np.unique(panel.usable[:, self._chosen].T, axis=0, return_inverse=True)

    def blocks(self, resamples: int) -> Iterator[int]:
        """Sizes that add up to `resamples`, each small enough to hold in memory."""
        return (min(self._block, resamples - done) for done in range(0, resamples, self._block))

    def directions(self, counts: Floats) -> Floats:
        """Weights of unit length, as toward by member by resample, from counts as question by resample."""
        weights = _summed(self._moments, counts)
        for at, mask in enumerate(self._masks):
            sharing = self._mask_of == at
            weights[:, sharing] = _solve(_summed(self._squares * mask, counts), weights[:, sharing])
        weights /= np.sqrt(np.einsum("amr,amr->mr", weights, weights)) + np.finfo(float).tiny
        return weights

    def statistics(self, directions: Floats) -> Floats:
        """As statistic by member by resample. Similarity is the mean angle to the others: NaN if there are none."""
        size, members, _ = directions.shape
        own = angle(directions[self._chosen, range(members)])
        equal = angle(directions.sum(axis=0) / np.sqrt(size))
        others = [angle(np.einsum("amr,ar->mr", directions[:, :at], directions[:, at])) for at in range(members)]
        apart = np.zeros_like(own)
        for at, angles in enumerate(others):
            apart[:at] += angles
            apart[at] += angles.sum(axis=0)
        return np.stack([own, equal, apart / (members - 1 or np.nan)])


def draws(random: np.random.Generator, items: int, resamples: int) -> Floats:
    """How often each item is drawn in each bootstrap resample, as item by resample."""
    drawn = random.integers(items, size=(items, resamples)) * resamples + np.arange(resamples)
    return np.bincount(drawn.ravel(), minlength=items * resamples).reshape(items, resamples).astype(float)


def angle(cosine: Floats) -> Floats:
    return np.arccos(np.clip(cosine, -1, 1))


def estimate(value: float, resampled: Floats | None) -> Json:
    """A value with its percentile interval."""
    if resampled is None:
        return {"value": number(value), "low": None, "high": None}
    ordered, tail = np.sort(resampled), round(len(resampled) * (1 - LEVEL) / 2)
    return {"value": number(value), "low": number(ordered[tail - 1]), "high": number(ordered[-tail])}


def _summed(terms: Floats, counts: Floats) -> Floats:
    return (terms.reshape(-1, len(counts)) @ counts).reshape(*terms.shape[:2], -1)


def _solve(squares: Floats, moments: Floats) -> Floats:
    size = len(squares)
    squares[range(size), range(size)] += RIDGE
    if size > 6:
        return np.linalg.solve(squares.transpose(2, 0, 1), moments.transpose(2, 0, 1)).transpose(1, 2, 0)
    # For small groups LAPACK's cost per call outweighs the work, so eliminate across all resamples at once.
    system = np.concatenate([squares, moments], axis=1)
    for at in range(size):
        pivot = system[at, at:] / system[at, at]
        system[:, at:] -= system[:, at, None] * pivot
        system[at, at:] = pivot
    return system[:, size:]
