"""The meetings that run in this process."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from monitor.backoff import patiently
from monitor.engine import Engine
from monitor.errors import Busy
from monitor.events import Role
from monitor.rooms.durable import DurableMeeting
from monitor.rooms.meetings import Batch, Fate, T, Tell
from monitor.rooms.room import Room
from monitor.rooms.workers import quickly, work
from monitor.settings import Settings
from monitor.store import Store
from monitor.toolkit import Toolkit
from monitor.update import Update

IDLE_SECONDS = 600
EVICTED_AFTER_SECONDS = 5
"""At the limit, a meeting that has been quiet this long makes room for another."""
SWEEP_SECONDS = 10


class Rooms:
    def __init__(
        self, settings: Settings, store: Store, toolkit: Toolkit, tell: Tell, owns: Callable[[str], bool] = bool
    ) -> None:
        """`owns` says which stored meetings are this process's to tend. It may block."""
        self._owns = owns
        self._loading = 0
        self._limits = settings.limits
        self._store = store
        self._toolkit = toolkit
        self._tell = tell
        self._rooms: dict[str, Room] = {}

    async def submit(self, meeting: str, batch: Batch) -> Update:
        if not self._room(meeting).is_loaded:
            self._make_room()
        return await self._room(meeting).submit(batch)

    async def inspect(self, meeting: str, look: Callable[[Engine], T]) -> T:
        return await self._room(meeting).inspect(look)

    async def catch_up(self, meeting: str, after: int, role: Role) -> tuple[int, str]:
        return await self._room(meeting).peek(
            lambda engine: (engine.seq, self._toolkit.seen_by(role, engine.since(after)).to_json())
        )

    def unfollow(self, meeting: str) -> None:
        """All news is told, whether anyone is watching or not."""

    def announce(self, meeting: str, text: str) -> None:
        self._tell(meeting, text)

    async def delete(self, meeting: str, unchanged_since: float | None) -> None:
        await self._room(meeting).discard(partial(self._store.delete, meeting, unchanged_since))
        self._tell(meeting, Fate.DELETED)

    def count_loaded(self) -> int:
        return len(self._loaded())

    async def keep_house(self) -> None:
        for meeting, due in (await patiently(partial(quickly, self._own_dues), "Deadlines")).items():
            self._room(meeting).tend_in(due - time.time())
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            await quickly(self._store.finish_purge)
            self.sweep(IDLE_SECONDS)

    def sweep(self, idle_seconds: float) -> None:
        for room in self._rooms.values():
            room.release(idle_seconds)
        self._rooms = {id: room for id, room in self._rooms.items() if room.is_needed}

    async def close(self) -> None:
        await asyncio.gather(*(room.close() for room in self._rooms.values()))

    def _own_dues(self) -> dict[str, float]:
        return {meeting: due for meeting, due in self._store.due().items() if self._owns(meeting)}

    def _room(self, meeting: str) -> Room:
        if meeting not in self._rooms:
            self._rooms[meeting] = Room(meeting, self._load, self._tell)
        return self._rooms[meeting]

    async def _load(self, meeting: str) -> DurableMeeting:
        stored = await quickly(self._store.load, meeting)
        build = partial(
            DurableMeeting, meeting, self._store, stored, self._toolkit, self._limits.meetings_per_workspace
        )
        if stored is None:
            return await work(0, build)
        self._make_room()
        self._loading += 1
        try:
            return await work(len(stored.records), build)
        finally:
            self._loading -= 1

    def _make_room(self) -> None:
        loaded, most = self._loaded(), self._limits.meetings_in_memory
        if len(loaded) + self._loading >= most:
            least_used = min(loaded, key=lambda room: room.used_at, default=None)
            if least_used is None or not least_used.release(EVICTED_AFTER_SECONDS):
                raise Busy(f"the server has its limit of {most:,} meetings in use")

    def _loaded(self) -> list[Room]:
        return [room for room in self._rooms.values() if room.is_loaded]
