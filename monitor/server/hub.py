"""The `Gateway` that routes and plugins use: it admits events, passes them to their meeting, and fans out the news."""

import asyncio
import logging
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import orjson

from monitor.alerts import FiledAlert
from monitor.analyzer import Json
from monitor.engine import Engine
from monitor.errors import BadInput, Forbidden, MonitorError, NotFound, TooLarge
from monitor.events import Event, Role
from monitor.parsing import parse_events, revalidate
from monitor.plugin import ADMIN, Access
from monitor.rooms.meetings import Batch, Fate, Meetings, News, T, Tally, Tell
from monitor.rooms.rooms import Rooms
from monitor.rooms.workers import quickly
from monitor.server.admission import Admission
from monitor.server.metrics import Metrics
from monitor.server.viewer import Viewer
from monitor.settings import Settings
from monitor.store import Store
from monitor.toolkit import Toolkit
from monitor.update import Update

MEETING_ID = re.compile(r"([\w-]{1,40}~)?\w[\w.:@+-]{0,199}")
MAX_BATCH_EVENTS = 50_000
PARSED_ON_THE_LOOP = 8
"""A batch this small costs less to validate than to hand to a thread."""
TOKEN_CHECK_SECONDS = 2
EXPIRY_CHECK_SECONDS = 60

log = logging.getLogger(__name__)


class Hub:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        toolkit: Toolkit,
        meetings: Callable[[Settings, Store, Toolkit, Tell], Meetings] = Rooms,
    ) -> None:
        self.settings = settings
        self.store = store
        self.toolkit = toolkit
        self.meetings = meetings(settings, store, toolkit, self._publish)
        self.admission = Admission(settings.limits)
        self.metrics = Metrics()
        self.metrics.queue_depth.set_function(lambda: self.admission.messages.now)
        self.metrics.meetings.set_function(self.meetings.count_loaded)
        self.listeners: list[Callable[[str, Update], None]] = []
        self.deletion_listeners: list[Callable[[str], None]] = []
        self.problems: dict[str, str | None] = {}
        self._viewers: defaultdict[str, set[Viewer]] = defaultdict(set)
        self._first_position = store.last_alert_position()  # now, because events can come before a sink has started
        self._revoked: set[str | None] = set()
        self._sending: set[str | None] = set()

    async def submit(
        self, meeting: str, events: Sequence[Event | Json], access: Access = ADMIN, live: bool = True
    ) -> Update:
        check_meeting_id(meeting)
        if len(events) > MAX_BATCH_EVENTS:
            raise TooLarge(f"one message can have at most {MAX_BATCH_EVENTS:,} events")
        if access.link in self._revoked:
            raise Forbidden("this link or token has been revoked")
        self._sending.add(access.link)
        with self.admission.admitting(meeting, access, len(events)), self.metrics.lag.time():
            if len(events) <= PARSED_ON_THE_LOOP:
                parsed = self._parse(events, access)
            else:
                parsed = await quickly(self._parse, events, access)
            update = await self.meetings.submit(meeting, Batch(parsed, live, may_create=access.meeting is None))
        self.metrics.events.inc(len(events))
        return update

    async def inspect(self, meeting: str, look: Callable[[Engine], T]) -> T:
        """Take something from a meeting, in a thread. The meeting waits, so do long work on it afterwards.

        On a cluster `look` runs in another process, so it and what it returns must be fit to be pickled.
        """
        check_meeting_id(meeting)
        return await self.meetings.inspect(meeting, look)

    async def result(self, meeting: str, role: Role = "admin") -> Json:
        update = await self.inspect(meeting, lambda engine: engine.since(0))
        return self.toolkit.seen_by(role, update).as_result(meeting)

    @asynccontextmanager
    async def watch(self, meeting: str, after: int = 0, access: Access = ADMIN) -> AsyncIterator[Viewer]:
        check_meeting_id(meeting)
        viewer = Viewer(access, after, lambda seq: self.meetings.catch_up(meeting, seq, access.role))
        self._viewers[meeting].add(viewer)
        try:
            yield viewer
        finally:
            self._viewers[meeting].discard(viewer)
            if not self._viewers[meeting]:
                del self._viewers[meeting]
                self.meetings.unfollow(meeting)

    def waiting_seconds(self, meeting: str) -> float:
        return self.admission.waiting_seconds(meeting)

    def announce(self, meeting: str, topic: str, status: Json) -> None:
        self.meetings.announce(meeting, orjson.dumps({"type": "status", "topic": topic, "status": status}).decode())

    async def alerts_after(self, position: int, limit: int = 100) -> list[FiledAlert]:
        return await quickly(self.store.alerts_after, position, limit)

    async def last_alert_position(self) -> int:
        return self._first_position

    def report(self, plugin: str, problem: str | None) -> None:
        self.problems[plugin] = problem

    async def load(self, key: str) -> Any:
        return await quickly(self.store.load_state, key)

    async def save(self, key: str, value: Any) -> None:
        await quickly(self.store.save_state, key, value)

    async def delete(self, meeting: str, unchanged_since: float | None = None) -> None:
        check_meeting_id(meeting)
        links = await quickly(self.store.tokens.of, meeting)
        await self.meetings.delete(meeting, unchanged_since)
        self._revoked.update(access.link for access in links)
        log.info("Meeting %s was deleted", meeting)

    async def revoke(self, meeting: str | None, link: str) -> None:
        await quickly(self.store.tokens.revoke, meeting, link)
        self._shut_out([link])

    async def keep_checking_tokens(self) -> None:
        """An open socket's token may have been revoked through another gateway."""
        while True:
            await asyncio.sleep(TOKEN_CHECK_SECONDS)
            self.admission.sweep()
            watching = (viewer.access.link for viewers in self._viewers.values() for viewer in viewers)
            in_use, self._sending = {link for link in (*self._sending, *watching) if link}, set()
            if in_use:
                with _logged("Tokens could not be checked"):
                    self._shut_out(in_use - await quickly(self.store.tokens.existing, in_use))

    async def keep_expiring(self) -> None:
        while days := self.settings.retention_days:
            with _logged("Old meetings could not be deleted"):
                cutoff = time.time() - days * 86_400
                for meeting in await quickly(self.store.unchanged_since, cutoff):
                    with suppress(NotFound):  # it has been used or deleted meanwhile
                        await self.delete(meeting, cutoff)
            await asyncio.sleep(EXPIRY_CHECK_SECONDS)

    def _shut_out(self, links: Iterable[str]) -> None:
        self._revoked.update(links)
        for viewers in self._viewers.values():
            for viewer in viewers:
                if viewer.access.link in self._revoked:
                    viewer.close("This link has been revoked.")

    def _parse(self, values: Sequence[Event | Json], access: Access) -> list[Event]:
        events = parse_events(values, self.toolkit.vocabulary)
        if access.workspace:
            self.toolkit.refuse_paths(events)
        if access.role == "admin" or access.link is None:
            return events
        for event in events:
            if access.role not in event.senders:
                raise Forbidden(f"a {access.role} link cannot send {event.type} events")
        return [revalidate(event.sent_by(access.link, access.name)) for event in events]

    def _publish(self, meeting: str, news: News) -> None:
        viewers = self._viewers.get(meeting, ())
        if isinstance(news, Update):
            roles = {viewer.access.role for viewer in viewers}
            texts = {role: self.toolkit.seen_by(role, news).to_json() for role in roles}
            for viewer in viewers:
                viewer.push(texts[viewer.access.role], (news.after, news.seq))
            for listener in self.listeners:
                listener(meeting, news)
        elif isinstance(news, Tally):
            self.metrics.count_tally(news)
        elif news is Fate.DELETED:
            for viewer in viewers:
                viewer.close("The meeting was deleted.")
            for forget in self.deletion_listeners:
                forget(meeting)
        else:
            for viewer in viewers:
                viewer.fall_behind() if news is Fate.MISSED else viewer.push(news)


def check_meeting_id(meeting: str) -> None:
    if not MEETING_ID.fullmatch(meeting):
        raise BadInput("a meeting's id is up to 200 letters, digits and _.:@+- and begins with a letter or digit")


@contextmanager
def _logged(problem: str) -> Iterator[None]:
    """Housekeeping tries again next time."""
    try:
        yield
    except MonitorError as error:
        log.warning("%s: %s", problem, error)
