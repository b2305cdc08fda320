"""One viewer's queue of updates."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Self

from monitor.plugin import Access

MAX_QUEUED = 64


class Viewer:
    """A full queue is dropped for one update that catches up, so the meeting never waits and nothing is lost."""

    def __init__(self, access: Access, after: int, catch_up: Callable[["Viewer"], Awaitable[str]]) -> None:
        self.access = access
        self.seq = after
        """The number of the last update handed out."""
        self.is_behind = True
        self.closed_because: str | None = None
        self._catch_up = catch_up
        self._queue: deque[tuple[int | None, str]] = deque()
        self._news = asyncio.Event()

    def push(self, seq: int | None, text: str) -> None:
        if len(self._queue) >= MAX_QUEUED:
            self._queue.clear()
            self.is_behind = True
        if not self.is_behind:
            self._queue.append((seq, text))
        self._news.set()

    def close(self, reason: str) -> None:
        self.closed_because = reason
        self._news.set()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> str:
        while self.closed_because is None:
            if self.is_behind:
                return await self._catch_up(self)
            if self._queue:
                seq, text = self._queue.popleft()
                self.seq = self.seq if seq is None else seq
                return text
            self._news.clear()
            await self._news.wait()
        raise StopAsyncIteration
