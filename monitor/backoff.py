"""How long to wait before trying again."""

import random

FIRST_PAUSE_SECONDS = 0.25


def pause_after(failures: int, longest: float = 30) -> float:
    """It doubles with each failure, and is spread so that clients that failed together do not return together."""
    return min(longest, FIRST_PAUSE_SECONDS * 2.0 ** min(failures - 1, 32)) * random.uniform(0.75, 1)
