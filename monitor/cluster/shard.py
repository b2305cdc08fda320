"""An actor that runs some of the meetings. After a restart it rebuilds each from the log, when it is next used."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from monitor.engine import Engine
from monitor.events import Role
from monitor.rooms.meetings import Batch, News, T
from monitor.rooms.rooms import Rooms
from monitor.rooms.workers import import_slow_libraries
from monitor.settings import Settings
from monitor.store import Store
from monitor.toolkit import Toolkit
from monitor.update import Update

POLL_SECONDS = 10
FORGOTTEN_AFTER_SECONDS = 60
MAX_QUEUED_NEWS = 10_000
HANDOVER_SECONDS = 0.002
"""News waits this long, in which `submit` can take back its own and more can gather."""


@dataclass
class _Follower:
    """A gateway. One that falls behind or goes away is forgotten, and learns so at its next poll."""

    follows_all: bool
    meetings: set[str] = field(default_factory=set)
    news: list[tuple[str, News]] = field(default_factory=list)
    has_news: asyncio.Event = field(default_factory=asyncio.Event)
    seen_at: float = field(default_factory=time.monotonic)

    def follows(self, meeting: str) -> bool:
        return self.follows_all or meeting in self.meetings


class Shard:
    def __init__(self, number: int, settings: Settings, prepare: Callable[[], None]) -> None:
        prepare()
        store = Store(settings.store)
        store.claim(f"shard-{number}")  # from here on, an earlier copy of this actor cannot write
        self._rooms = Rooms(
            settings, store, Toolkit(settings), self._tell, lambda id: store.placements.of(id) == number
        )
        self._followers: dict[str, _Follower] = {}
        self._housekeeping = asyncio.ensure_future(self._rooms.keep_house())
        import_slow_libraries()

    async def submit(self, gateway: str, meeting: str, batch: Batch) -> tuple[Update, bool]:
        """Also whether a poll has told the gateway of the update. If not, this answer does, which saves a poll."""
        follower = self._followers.get(gateway)
        update = await self._rooms.submit(meeting, batch)
        if follower is None or not follower.follows(meeting):
            return update, False
        queued = len(follower.news)
        follower.news = [item for item in follower.news if item[1] is not update]
        return update, len(follower.news) == queued

    async def inspect(self, meeting: str, look: Callable[[Engine], T]) -> T:
        return await self._rooms.inspect(meeting, look)

    async def catch_up(self, gateway: str, meeting: str, after: int, role: Role) -> tuple[int, str]:
        if follower := self._followers.get(gateway):
            follower.meetings.add(meeting)
        return await self._rooms.catch_up(meeting, after, role)

    async def unfollow(self, gateway: str, meeting: str) -> None:
        if follower := self._followers.get(gateway):
            follower.meetings.discard(meeting)

    async def announce(self, meeting: str, text: str) -> None:
        self._rooms.announce(meeting, text)

    async def delete(self, meeting: str, unchanged_since: float | None) -> None:
        await self._rooms.delete(meeting, unchanged_since)

    async def poll(self, gateway: str, follows_all: bool) -> tuple[list[tuple[str, News]] | None, int]:
        """The gateway's news, once there is some, or None if it was not known. Also how many meetings are loaded."""
        follower = self._followers.get(gateway)
        if follower is None:
            self._followers[gateway] = _Follower(follows_all)
            return None, self._rooms.count_loaded()
        follower.seen_at = time.monotonic()
        with suppress(TimeoutError):
            async with asyncio.timeout(POLL_SECONDS):
                while not follower.news:
                    follower.has_news.clear()
                    await follower.has_news.wait()
                    await asyncio.sleep(HANDOVER_SECONDS)
        news, follower.news = follower.news, []
        return news, self._rooms.count_loaded()

    def _tell(self, meeting: str, news: News) -> None:
        for gateway, follower in list(self._followers.items()):
            if len(follower.news) >= MAX_QUEUED_NEWS or time.monotonic() - follower.seen_at > FORGOTTEN_AFTER_SECONDS:
                del self._followers[gateway]
            elif follower.follows(meeting):
                follower.news.append((meeting, news))
                follower.has_news.set()
