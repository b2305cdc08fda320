"""The speakers' betweenness in the language graph, as sums of matrix products.

Let the reach between two nodes be their number of shortest paths, times a tiny STEP for each step of the distance.
The share of the x-y paths that pass through speaker s is then reach(x, s) * reach(s, y) / reach(x, y): the powers of
STEP cancel if s lies on the way, and leave next to nothing if not. Three nodes in four are uses of a word, and the
reach of a use is the sum of its three members' reach. So only speakers, units and words need searching.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]

STEP = 2.0**-40
MAX_STEPS = 24  # any further, and the reach would be too small for a float
UNREACHABLE = STEP ** (MAX_STEPS + 1)
EXACT_UP_TO_NODES = 9000
SAMPLED_SOURCES = 4000
SOURCES_PER_SPEAKER = 600
BATCH_CELLS = 100_000  # keeps a batch's arrays in the processor's cache
GOLDEN_RATIO = (5**0.5 - 1) / 2


class TooDeep(Exception):
    """Some nodes are over MAX_STEPS apart, which takes a chain of a dozen speakers who share almost no words."""


def speaker_betweenness(uses: Indices, speakers: int) -> Floats:
    """Normalised as in networkx. Each row of `uses` is a speaker, a unit and a word; speakers are numbered first."""
    from scipy.sparse import csr_array

    entities = int(uses.max()) + 1
    size = entities + len(uses)
    row_starts = np.concatenate([np.arange(entities), entities + 3 * np.arange(len(uses) + 1)])
    members = csr_array((np.ones(row_starts[-1]), np.concatenate([np.arange(entities), uses.ravel()]), row_starts))
    sources, weights = (np.arange(size), np.ones(size)) if size <= EXACT_UP_TO_NODES else _draw_sources(uses, speakers)

    source_members = members[sources]
    origins = np.unique(source_members.indices)
    source_members = source_members[:, origins]
    reach = _reach((members.T @ members).tocsr(), origins)
    to_speakers = members @ reach[:speakers].T
    np.fill_diagonal(to_speakers, 0)
    reach += UNREACHABLE

    total = np.zeros(speakers)
    for batch in _batches(len(sources), size):
        inverse = members @ (source_members[batch] @ reach).T
        np.reciprocal(inverse, out=inverse)
        inverse[sources[batch], np.arange(inverse.shape[1])] = 0
        total += weights[batch] @ (inverse.T @ to_speakers * to_speakers[sources[batch]])
    return total / ((size - 1) * (size - 2))


def _reach(adjacency: Any, origins: Indices) -> Floats:
    """From each origin (row) to each speaker, unit and word, by breadth-first search."""
    entities = adjacency.shape[0]
    step = adjacency * STEP
    reach = np.empty((len(origins), entities))
    for batch in _batches(len(origins), entities):
        frontier = found = (np.arange(entities)[:, None] == origins[batch]).astype(float)
        for _ in range(MAX_STEPS):
            unseen = found == 0
            if not unseen.any() or not (frontier := step @ frontier * unseen).any():
                break
            found += frontier
        else:
            raise TooDeep
        reach[batch] = found.T
    return reach


def _batches(count: int, cells_each: int) -> list[slice]:
    length = max(16, BATCH_CELLS // cells_each)
    return [slice(first, first + length) for first in range(0, count, length)]


def _draw_sources(uses: Indices, speakers: int) -> tuple[Indices, Floats]:
    """An evenly spaced sample, and how many nodes each source stands for.

    Each speaker gets a like part of it, spent on their own nodes and on the words that are most theirs. So a quiet
    speaker, whose few nodes all matter, is measured as well as the others.
    """
    speaker, unit, word = uses.T
    degree = np.bincount(uses.ravel())
    own = 1 / degree[speaker]
    mean_own = np.bincount(uses.ravel(), own.repeat(3)) / degree
    importance = np.concatenate([mean_own, own + mean_own[word]])
    chance = np.minimum(1, importance * max(SAMPLED_SOURCES, SOURCES_PER_SPEAKER * speakers) / importance.sum())
    chance[:speakers] = 1
    # Sorted so that neighbours have alike paths.
    order = np.concatenate([np.arange(len(degree)), len(degree) + np.lexsort((unit, word, degree[word], speaker))])
    order = order[chance[order] < 1]
    offset = len(uses) * GOLDEN_RATIO % 1  # differs between windows, so that their errors cancel
    drawn = order[np.diff(np.floor(offset + chance[order].cumsum()), prepend=0) > 0]
    sources = np.concatenate([np.flatnonzero(chance == 1), drawn])
    return sources, 1 / chance[sources]
