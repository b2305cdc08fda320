"""A random-indexing word space that learns as it reads (Raga, Raga, Bonus and Sison 2008)."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Context = Literal["syntagmatic", "paradigmatic"]
Array = NDArray[np.floating]

DIMENSIONS = 900
NON_ZERO = 8
SEED = b"123"
SIGNS = np.resize([1.0, -1.0], NON_ZERO)
CAPACITY = 6000  # terms of running talk, about two hours of it

OFFSETS = np.arange(-2, 3)
WEIGHTS: dict[Context, Array] = {
    # The two windows of two terms that hold a word, each term weighted by its place in the window.
    "syntagmatic": np.array([0.0, 1, 3, 2, 0]),
    # Two terms on each side, each weighted by its distance, without the word itself.
    "paradigmatic": np.array([2.0, 1, 0, 1, 2]),
}
_GAP = np.zeros(OFFSETS[-1], dtype=np.int64)  # the code 0 is no word, and keeps texts out of each other's windows


@lru_cache(50_000)
def _code(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8, key=SEED).digest(), signed=True)


def encode(terms: Sequence[str]) -> NDArray[np.int64]:
    """A hash of each term. It decides the term's index vector, which so does not depend on arrival order."""
    return np.array([_code(term) for term in terms], dtype=np.int64)


def _places(codes: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where each index vector is not zero: one place in each eighth of it, and the whole rotated."""
    eighth, steps = DIMENSIONS // NON_ZERO, np.arange(NON_ZERO)
    return (steps * eighth + (codes[..., None] >> (7 * steps)) % eighth + codes[..., None] % DIMENSIONS) % DIMENSIONS


def unit(vectors: Array) -> Array:
    """Scaled to length one along the last axis. Zero stays zero."""
    scaled: Array = vectors / (np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)) + 1e-9)
    return scaled


class WordSpace:
    """Keeps the running text and sums a word's contexts on demand: a table of them would take 3.6 kB a word."""

    def __init__(self, context: Context) -> None:
        self._weights = WEIGHTS[context]
        self._text = _GAP

    def learn(self, terms: Sequence[str]) -> None:
        self._text = np.concatenate([_GAP, self._text[len(_GAP) :][-CAPACITY:], encode(terms[-CAPACITY:]), _GAP])

    def vector(self, terms: Sequence[str], weights: Array) -> Array:
        """The weighted sum of the terms' context vectors, from what was learnt and from these terms themselves."""
        codes = encode(terms)
        words, which = np.unique(codes, return_inverse=True)
        text = np.concatenate([self._text, codes, _GAP])
        found = np.flatnonzero(np.isin(text, words))
        neighbours = text[found[:, None] + OFFSETS]
        cells = np.searchsorted(words, text[found])[:, None, None] * DIMENSIONS + _places(neighbours)
        amounts = ((neighbours != 0) * self._weights)[..., None] * SIGNS
        contexts = np.bincount(cells.ravel(), amounts.ravel(), len(words) * DIMENSIONS).reshape(-1, DIMENSIONS)
        return unit(np.bincount(which, weights, len(words)) @ unit(contexts))
