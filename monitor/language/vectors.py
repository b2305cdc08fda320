"""Arithmetic on vectors of any kind."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def unit(vectors: NDArray[np.floating[Any]]) -> NDArray[np.floating[Any]]:
    """Scaled to length one along the last axis. Zero stays zero."""
    scaled: NDArray[np.floating[Any]] = vectors / (np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None] + 1e-9)
    return scaled
