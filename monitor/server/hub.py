"""All meetings of one server. This is the `Gateway` that routes and plugins use."""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TypeVar

import orjson

from monitor.alerts import FiledAlert
from monitor.analyzer import Json
from monitor.engine import Engine
from monitor.errors import BadInput, Busy, Forbidden, MonitorError, TooLarge
from monitor.events import Event, Role
from monitor.parsing import parse_events
from monitor.plugin import ADMIN, Access
from monitor.server.admission import Admission
from monitor.server.durable import DurableMeeting
from monitor.server.metrics import Metrics
from monitor.server.room import Room
from monitor.server.viewer import Viewer
from monitor.server.workers import work
from monitor.settings import Settings
from monitor.store import Store
from monitor.toolkit import Toolkit
from monitor.update import Update

MEETING_ID = re.compile(r"([\w-]{1,40}~)?\w[\w.:@+-]{0,199}")
MAX_BATCH_EVENTS = 50_000
PARSED_ON_THE_LOOP = 8
"""A batch this small costs less to validate than to hand to a thread."""
IDLE_SECONDS = 600
EVICTED_AFTER_SECONDS = 5
"""At the limit, a meeting that has been quiet this long makes room for another."""
SWEEP_SECONDS = 10

log = logging.getLogger(__name__)
T = TypeVar("T")


class Hub:
    def __init__(self, settings: Settings, store: Store, toolkit: Toolkit) -> None:
        self.settings = settings
        self.store = store
        self.toolkit = toolkit
        self.admission = Admission(settings.limits)
        self.metrics = Metrics()
        self.metrics.queue_depth.set_function(lambda: self.admission.messages.now)
        self.metrics.meetings.set_function(lambda: len(self._loaded()))
        self.listeners: list[Callable[[str, Update], None]] = [self.metrics.count_update]
        self.deletion_listeners: list[Callable[[str], None]] = []
        self.problems: dict[str, str | None] = {}
        self._rooms: dict[str, Room] = {}
        self._revoked: set[str | None] = set()

    async def submit(
        self, meeting: str, events: Sequence[Event | Json], access: Access = ADMIN, live: bool = True
    ) -> Update:
        if len(events) > MAX_BATCH_EVENTS:
            raise TooLarge(f"one message can have at most {MAX_BATCH_EVENTS:,} events")
        if access.link in self._revoked:
            raise Forbidden("this link or token has been revoked")
        self.admission.charge(access, len(events))
        with self.admission.messages.carrying(1), self.admission.events.carrying(len(events)), self.metrics.lag.time():
            if len(events) <= PARSED_ON_THE_LOOP:
                parsed = self._parse(events, access)
            else:
                parsed = await asyncio.to_thread(self._parse, events, access)
            update = await self._room(meeting).submit(parsed, live)
        self.metrics.events.inc(len(events))
        return update

    async def inspect(self, meeting: str, look: Callable[[Engine], T]) -> T:
        """Take something from a meeting, in a thread. The meeting waits, so do long work on it afterwards."""
        return await self._room(meeting).inspect(look)

    async def result(self, meeting: str, role: Role = "admin") -> Json:
        audience = self.toolkit.audience_of(role)
        return await self.inspect(meeting, lambda engine: engine.since(0).seen_by(role, audience).as_result(meeting))

    @asynccontextmanager
    async def watch(self, meeting: str, after: int = 0, access: Access = ADMIN) -> AsyncIterator[Viewer]:
        room = self._room(meeting)
        viewer = Viewer(access, after, room.catch_up)
        room.viewers.add(viewer)
        try:
            yield viewer
        finally:
            room.viewers.discard(viewer)

    def waiting_seconds(self, meeting: str) -> float:
        return self._rooms[meeting].waiting_seconds() if meeting in self._rooms else 0

    def announce(self, meeting: str, topic: str, status: Json) -> None:
        if room := self._rooms.get(meeting):
            room.broadcast(orjson.dumps({"type": "status", "topic": topic, "status": status}).decode())

    async def alerts_after(self, position: int, limit: int = 100) -> list[FiledAlert]:
        return await asyncio.to_thread(self.store.alerts_after, position, limit)

    async def last_alert_position(self) -> int:
        return await asyncio.to_thread(self.store.last_alert_position)

    def report(self, plugin: str, problem: str | None) -> None:
        self.problems[plugin] = problem

    async def load(self, key: str) -> Any:
        return await asyncio.to_thread(self.store.load_state, key)

    async def save(self, key: str, value: Any) -> None:
        await asyncio.to_thread(self.store.save_state, key, value)

    async def delete(self, meeting: str) -> None:
        self._revoked.update(access.link for access in await asyncio.to_thread(self.store.tokens.of, meeting))
        await self._room(meeting).delete()
        log.info("Meeting %s was deleted", meeting)
        for listener in self.deletion_listeners:
            listener(meeting)

    async def revoke(self, meeting: str | None, link: str) -> None:
        await asyncio.to_thread(self.store.tokens.revoke, meeting, link)
        self._revoked.add(link)  # for sockets that are open already
        for viewer in [viewer for room in self._rooms.values() for viewer in room.viewers]:
            if viewer.access.link == link:
                viewer.close("This link has been revoked.")

    def sweep(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self.admission.sweep()
        for room in self._rooms.values():
            room.release(idle_seconds)
        self._rooms = {id: room for id, room in self._rooms.items() if room.is_needed}

    async def keep_sweeping(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            self.sweep()
            try:
                await self.expire()
            except MonitorError as error:
                log.warning("Old meetings could not be deleted: %s", error)

    async def expire(self) -> None:
        if days := self.settings.retention_days:
            for meeting in await asyncio.to_thread(self.store.unchanged_since, time.time() - days * 86_400):
                await self.delete(meeting)

    async def close(self) -> None:
        """Finish the work that has been taken on."""
        await asyncio.gather(*(room.close() for room in self._rooms.values()))

    def _parse(self, values: Sequence[Event | Json], access: Access) -> list[Event]:
        events = parse_events(values, self.toolkit.vocabulary)
        if access.workspace:
            self.toolkit.refuse_paths(events)
        if access.role == "admin" or access.link is None:
            return events
        for event in events:
            if access.role not in event.senders:
                raise Forbidden(f"a {access.role} link cannot send {event.type} events")
        return [event.sent_by(access.link, access.name) for event in events]

    def _room(self, meeting: str) -> Room:
        if meeting not in self._rooms:
            check_meeting_id(meeting)
            self._rooms[meeting] = Room(meeting, self.store, self.toolkit, self._load, self._tell_listeners)
        return self._rooms[meeting]

    async def _load(self, meeting: str) -> DurableMeeting:
        loaded, limits = self._loaded(), self.settings.limits
        if len(loaded) >= limits.meetings_in_memory:
            least_used = min(loaded, key=lambda room: room.used_at)
            if not least_used.release(EVICTED_AFTER_SECONDS):
                raise Busy(f"the server has its limit of {limits.meetings_in_memory:,} meetings in use")
        stored = await asyncio.to_thread(self.store.load, meeting)
        restore = partial(DurableMeeting, meeting, self.store, stored, self.toolkit, limits.meetings_per_workspace)
        return await work(len(stored.records) if stored else 0, restore)

    def _loaded(self) -> list[Room]:
        return [room for room in self._rooms.values() if room.is_loaded]

    def _tell_listeners(self, meeting: str, update: Update) -> None:
        for listener in self.listeners:
            listener(meeting, update)


def check_meeting_id(meeting: str) -> None:
    if not MEETING_ID.fullmatch(meeting):
        raise BadInput("a meeting's id is up to 200 letters, digits and _.:@+- and begins with a letter or digit")
