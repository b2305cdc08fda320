"""Trying again, and how long to wait first."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from monitor.errors import Busy

FIRST_PAUSE_SECONDS = 0.25

T = TypeVar("T")

log = logging.getLogger(__name__)


def pause_after(failures: int, longest: float = 30) -> float:
    """It doubles with each failure, and is spread so that clients that failed together do not return together."""
    return min(longest, FIRST_PAUSE_SECONDS * 2.0 ** min(failures - 1, 32)) * random.uniform(0.75, 1)


async def patiently(job: Callable[[], Awaitable[T]], label: str, attempts: int | None = None, longest: float = 30) -> T:
    """Run `job` until it is not `Busy`, or until the last of its `attempts`. Each wait is logged under `label`."""
    failures = 0
    while True:
        try:
            return await job()
        except Busy as error:
            failures += 1
            if failures == attempts:
                raise
            log.warning("%s: %s", label, error)
            await asyncio.sleep(pause_after(failures, longest))
