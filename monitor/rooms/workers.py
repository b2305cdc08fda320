"""The threads that do meetings' work. Long jobs have their own, so that they cannot keep live talk waiting."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any, TypeVar

LARGEST_LIVE_JOB = 32
"""In events."""

T = TypeVar("T")

_live = ThreadPoolExecutor(2, "live")
_quick = ThreadPoolExecutor(4, "quick")
_bulk = ThreadPoolExecutor(2, "bulk")


async def work(events: int, job: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_live if events <= LARGEST_LIVE_JOB else _bulk, job)


def import_slow_libraries() -> None:
    """Analyzers import these on first use, which would hold up the first meetings."""
    for name in ("scipy.sparse", "networkx"):
        import_module(name)


async def quickly(job: Callable[..., T], *arguments: Any) -> T:
    """For look-ups that live talk waits on. `asyncio.to_thread` is shared with uploads and reports, which take long."""
    return await asyncio.get_running_loop().run_in_executor(_quick, job, *arguments)
