"""The speakers' betweenness in the language graph, as sums of matrix products.

Let the reach between two nodes be their number of shortest paths, times a tiny STEP for each step of the distance.
The share of the x-y paths that pass through speaker s is then reach(x, s) * reach(s, y) / reach(x, y): the powers of
STEP cancel if s lies on the way, and leave next to nothing if not. Three nodes in four are uses of a word, and the
reach of a use is the sum of its three members' reach. So only speakers, units and words need searching.
"""

from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]

STEP = 2.0**-40
MAX_STEPS = 24  # any further, and the reach would be too small for a float
UNREACHABLE = STEP ** (MAX_STEPS + 1)
EXACT_UP_TO_NODES = 9000
SAMPLED_SOURCES = 3000
SMALL_STRATUM_SHARE = 1 / 50  # of the sample, so that a quiet speaker is measured as well as the others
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
    sources, weights = (np.arange(size), np.ones(size)) if size <= EXACT_UP_TO_NODES else _draw_sources(uses)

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


def _draw_sources(uses: Indices) -> tuple[Indices, Floats]:
    """Sources evenly spaced within each stratum, and how many nodes each stands for."""
    size = uses.max() + 1 + len(uses)
    offset = len(uses) * GOLDEN_RATIO % 1  # differs between windows, so that their errors cancel
    sources, weights = [], []
    for nodes in _strata(uses):
        count = min(len(nodes), ceil(SAMPLED_SOURCES * max(SMALL_STRATUM_SHARE, len(nodes) / size)))
        sources.append(nodes[((np.arange(count) + offset) * len(nodes) / count).astype(np.intp)])
        weights.append(np.full(count, len(nodes) / count))
    return np.concatenate(sources), np.concatenate(weights)


def _strata(uses: Indices) -> list[Indices]:
    """The words, and each speaker's node, units and uses, sorted so that neighbours have alike paths."""
    speaker, unit, word = uses.T
    degree = np.bincount(uses.ravel())
    by_word = np.lexsort((word, degree[word]))
    words = np.unique(word)
    strata = [words[np.argsort(degree[words], kind="stable")]]
    for who in np.unique(speaker):
        strata += [np.array([who]), np.unique(unit[speaker == who]), len(degree) + by_word[speaker[by_word] == who]]
    return strata
