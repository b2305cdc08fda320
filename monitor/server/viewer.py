"""Viewers, and the queue of updates that each has."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Self

from monitor.errors import Busy
from monitor.plugin import Access

MAX_QUEUED = 64
RETRY_SECONDS = 0.5

CatchUp = Callable[[int], Awaitable[tuple[int, str]]]
"""From a number to the meeting's present number, and the update that leads there."""


class Viewer:
    """A full queue, or a gap in it, is replaced by one update that catches up. So no meeting waits for a viewer."""

    def __init__(self, access: Access, after: int, catch_up: CatchUp) -> None:
        self.access = access
        self.closed_because: str | None = None
        self._seq = after
        self._is_behind = True
        self._catch_up = catch_up
        self._queue: deque[tuple[str, tuple[int, int] | None]] = deque()
        self._news = asyncio.Event()

    def push(self, text: str, span: tuple[int, int] | None = None) -> None:
        """`span` is an update's `after` and `seq`."""
        if len(self._queue) >= MAX_QUEUED:
            self.fall_behind()
        self._queue.append((text, span))
        self._news.set()

    def fall_behind(self) -> None:
        self._queue.clear()
        self._is_behind = True
        self._news.set()

    def close(self, reason: str) -> None:
        self.closed_because = reason
        self._news.set()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> str:
        while self.closed_because is None:
            if text := (await self._caught_up() if self._is_behind else await self._next_queued()):
                return text
        raise StopAsyncIteration

    async def _caught_up(self) -> str | None:
        self._is_behind = False
        try:
            self._seq, text = await self._catch_up(self._seq)
        except Busy:
            self._is_behind = True
            await asyncio.sleep(RETRY_SECONDS)
            return None
        return text

    async def _next_queued(self) -> str | None:
        if not self._queue:
            self._news.clear()
            await self._news.wait()
            return None
        text, span = self._queue.popleft()
        after, seq = span or (self._seq, self._seq)
        if after == self._seq:
            self._seq = seq
            return text
        if seq > self._seq:
            self.fall_behind()
        return None
