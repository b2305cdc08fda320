"""The meetings that run in this process."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from monitor.engine import Engine
from monitor.errors import Busy
from monitor.events import Event, Role
from monitor.server.durable import DurableMeeting
from monitor.server.meetings import Fate, T, Tell
from monitor.server.room import Room
from monitor.server.workers import work
from monitor.settings import Settings
from monitor.store import Store
from monitor.toolkit import Toolkit
from monitor.update import Update

IDLE_SECONDS = 600
EVICTED_AFTER_SECONDS = 5
"""At the limit, a meeting that has been quiet this long makes room for another."""
SWEEP_SECONDS = 10


class Rooms:
    def __init__(self, settings: Settings, store: Store, toolkit: Toolkit, tell: Tell) -> None:
        self._limits = settings.limits
        self._store = store
        self._toolkit = toolkit
        self._tell = tell
        self._rooms: dict[str, Room] = {}

    async def submit(self, meeting: str, events: Sequence[Event], live: bool) -> Update:
        return await self._room(meeting).submit(events, live)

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

    async def delete(self, meeting: str) -> None:
        await self._room(meeting).discard(partial(self._store.delete, meeting))
        self._tell(meeting, Fate.DELETED)

    def count_loaded(self) -> int:
        return len(self._loaded())

    async def keep_house(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            self.sweep(IDLE_SECONDS)

    def sweep(self, idle_seconds: float) -> None:
        for room in self._rooms.values():
            room.release(idle_seconds)
        self._rooms = {id: room for id, room in self._rooms.items() if room.is_needed}

    async def close(self) -> None:
        await asyncio.gather(*(room.close() for room in self._rooms.values()))

    def _room(self, meeting: str) -> Room:
        if meeting not in self._rooms:
            self._rooms[meeting] = Room(meeting, self._load, self._tell)
        return self._rooms[meeting]

    async def _load(self, meeting: str) -> DurableMeeting:
        loaded, limits = self._loaded(), self._limits
        if len(loaded) >= limits.meetings_in_memory:
            least_used = min(loaded, key=lambda room: room.used_at)
            if not least_used.release(EVICTED_AFTER_SECONDS):
                raise Busy(f"the server has its limit of {limits.meetings_in_memory:,} meetings in use")
        stored = await asyncio.to_thread(self._store.load, meeting)
        restore = partial(DurableMeeting, meeting, self._store, stored, self._toolkit, limits.meetings_per_workspace)
        return await work(len(stored.records) if stored else 0, restore)

    def _loaded(self) -> list[Room]:
        return [room for room in self._rooms.values() if room.is_loaded]
