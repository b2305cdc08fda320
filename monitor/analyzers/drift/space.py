"""Random indexing (Raga, Raga, Bonus and Sison 2008), over a text that grows as the conversation does.

A word's context vector is summed on demand from the text read so far. A table of them would take 7 kB a word.
"""

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from monitor.language.vectors import unit

Array = NDArray[np.floating[Any]]
Codes = NDArray[np.int64]
Context = Literal["syntagmatic", "paradigmatic"]
CONTEXTS: tuple[Context, ...] = get_args(Context)

DIMENSIONS = 900
NON_ZERO = 8
SEED = b"123"

_SIGNS = np.resize([1.0, -1.0], NON_ZERO)
_STEPS = np.arange(NON_ZERO)
_OFFSETS = np.arange(-2, 3)
_WINDOWS = np.array(
    [
        [0.0, 1, 3, 2, 0],  # syntagmatic: both windows of two terms that hold the word, weighted by place in the window
        [2.0, 1, 0, 1, 2],  # paradigmatic: two terms on each side, weighted by distance, without the word itself
    ]
)
_GAP = np.zeros(2, dtype=np.int64)  # the code 0 is no word


@lru_cache(50_000)
def _code(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8, key=SEED).digest(), signed=True)


def encode(terms: Iterable[str]) -> Codes:
    """A hash of each term. It decides the term's index vector, which so does not depend on arrival order."""
    return np.array([_code(term) for term in terms], dtype=np.int64)


def _places(codes: Codes) -> Codes:
    """Where each index vector is not zero: one place in each eighth of it, and the whole rotated."""
    eighth, codes = DIMENSIONS // NON_ZERO, codes[..., None]
    return (_STEPS * eighth + (codes >> (7 * _STEPS)) % eighth + codes % DIMENSIONS) % DIMENSIONS


def locate(words: Codes, text: Codes) -> tuple[Codes, Codes]:
    """The places in `text` that hold one of the sorted `words`, and which of them each holds."""
    which = np.searchsorted(words, text)
    places = np.flatnonzero(np.append(words, 0)[which] == text)
    places = places[text[places] != 0]
    return places, which[places]


def meaning(codes: Codes, weights: Array, read: Sequence[Codes]) -> Array:
    """A unit vector in each of `CONTEXTS`: the weighted sum of these words' contexts, in `read` and in themselves."""
    words, which = np.unique(codes, return_inverse=True)
    text = np.concatenate([_GAP, *read, _GAP, codes, _GAP])
    places, owners = locate(words, text)
    neighbours = text[places[:, None] + _OFFSETS]
    cells = (owners[:, None, None] * DIMENSIONS + _places(neighbours)).ravel()
    amounts = ((neighbours != 0) * _WINDOWS[:, None])[..., None] * _SIGNS
    contexts = np.array([np.bincount(cells, amount.ravel(), len(words) * DIMENSIONS) for amount in amounts], np.float32)
    shares = np.bincount(which, weights, len(words)).astype(np.float32)
    return unit(shares @ unit(contexts.reshape(len(CONTEXTS), len(words), DIMENSIONS)))
