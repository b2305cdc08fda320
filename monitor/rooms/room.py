"""One meeting on the server: its work in order and off the event loop."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from monitor.engine import Engine
from monitor.errors import MonitorError, NotFound
from monitor.events import Tick
from monitor.rooms.durable import DurableMeeting
from monitor.rooms.meetings import Batch, T, Tally, Tell
from monitor.rooms.workers import quickly, work
from monitor.update import Update

RETRY_SECONDS = 5

log = logging.getLogger(__name__)


class Room:
    def __init__(self, id: str, load: Callable[[str], Awaitable[DurableMeeting]], tell: Tell) -> None:
        self.id = id
        self._load = load
        self._tell = tell
        self._meeting: DurableMeeting | None = None
        self._lock = asyncio.Lock()
        self._jobs: set[asyncio.Task[Any]] = set()
        self._timer: asyncio.TimerHandle | None = None
        self.used_at = time.monotonic()

    async def submit(self, batch: Batch) -> Update:
        return await self._finish(self._submit(batch))

    async def inspect(self, look: Callable[[Engine], T]) -> T:
        """Run `look` in a thread, once every correction has been refolded. The meeting waits meanwhile."""
        while True:
            if seen := await self._finish(self._inspect(look)):
                return seen[0]

    async def peek(self, look: Callable[[Engine], T]) -> T:
        """Run `look` on the meeting as it stands, even if it is empty or being refolded."""
        return await self._finish(self._peek(look))

    async def discard(self, delete: Callable[[], None]) -> None:
        await self._finish(self._discard(delete))

    @property
    def is_loaded(self) -> bool:
        return self._meeting is not None and self._meeting.engine.seq > 0

    def release(self, idle_seconds: float) -> bool:
        """Let go of the analyzers' state, if unused for so long. A deadline that is due loads it again."""
        if not self._jobs and (not self.is_loaded or time.monotonic() - self.used_at >= idle_seconds):
            self._meeting = None
        return self._meeting is None

    @property
    def is_needed(self) -> bool:
        return bool(self._meeting or self._jobs or self._timer)

    async def close(self) -> None:
        while self._jobs:
            await asyncio.wait(self._jobs)
        self._cancel_timer()

    async def _submit(self, batch: Batch) -> Update:
        async with self._turn() as meeting:
            if meeting.engine.seq == 0 and not batch.may_create:
                raise NotFound(f"there is no meeting {self.id}")
            return await self._accept(meeting, batch)

    async def _inspect(self, look: Callable[[Engine], T]) -> tuple[T] | None:
        async with self._turn() as meeting:
            if meeting.engine.seq == 0:
                raise NotFound(f"there is no meeting {self.id}")
            if meeting.engine.is_stale:
                await self._accept(meeting, Batch([]))
            return None if meeting.engine.is_stale else (await quickly(look, meeting.engine),)

    async def _peek(self, look: Callable[[Engine], T]) -> T:
        async with self._turn() as meeting:
            return await quickly(look, meeting.engine)

    async def _discard(self, delete: Callable[[], None]) -> None:
        async with self._lock:
            await quickly(delete)
            self._meeting = None
            self._cancel_timer()

    async def _tend(self) -> None:
        """Take a refold further, or let a deadline pass in silence."""
        try:
            async with self._turn() as meeting:
                deadline = meeting.engine.deadline()
                is_due = deadline is not None and deadline <= meeting.clock()
                if is_due or meeting.engine.is_stale:
                    await self._accept(meeting, Batch([Tick(time=meeting.clock())] if is_due else []))
        except MonitorError as error:
            log.warning("Meeting %s: %s", self.id, error)
            self.tend_in(RETRY_SECONDS)

    async def _accept(self, meeting: DurableMeeting, batch: Batch) -> Update:
        update = await work(meeting.size_of(batch.events), lambda: meeting.accept(batch.events, batch.live))
        if update.is_news:
            self._tell(self.id, update)
        if tally := Tally.of(update):
            self._tell(self.id, tally)
        return update

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[DurableMeeting]:
        async with self._lock:
            if self._meeting is None or not self._meeting.is_sound:
                self._meeting = await self._load(self.id)
            try:
                yield self._meeting
            finally:
                self.used_at = time.monotonic()
                self._plan(self._meeting)

    def _plan(self, meeting: DurableMeeting) -> None:
        if not meeting.is_sound:
            return
        self._cancel_timer()
        if (due := meeting.due()) is not None:
            self.tend_in(due - time.time())

    def tend_in(self, seconds: float) -> None:
        def tend() -> None:
            self._timer = None
            self._start(self._tend())

        self._cancel_timer()
        self._timer = asyncio.get_running_loop().call_later(seconds, tend)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _start(self, job: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(job)
        self._jobs.add(task)
        task.add_done_callback(self._jobs.discard)
        return task

    async def _finish(self, job: Coroutine[Any, Any, T]) -> T:
        # A caller that goes away must not free the lock while a thread still works on the meeting.
        return await asyncio.shield(self._start(job))
