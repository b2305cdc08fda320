"""What has been passed on of one thread, so that only news is passed on, across restarts too."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from hashlib import blake2b
from weakref import WeakValueDictionary

from pydantic import BaseModel, ConfigDict, Field

from monitor.events import Delete, Event, MeetingInfo, Utterance
from monitor_plugins.services import Keeper, submit_patiently


class _Known(BaseModel):
    model_config = ConfigDict(defer_build=True)

    digest: str | None = None
    """None while the post is deleted."""
    version: int = 0
    """The forum's own, by which a late copy is known."""
    revision: int = 0
    restored: int = 0

    def is_older(self, post: Utterance) -> bool:
        return 0 < self.version < post.revision


class State(BaseModel):
    model_config = ConfigDict(defer_build=True)

    info: dict[str, str] = Field(default_factory=dict)
    """A digest of each field that has been sent."""
    posts: dict[str, _Known] = Field(default_factory=dict)
    listed: dict[str, str] = Field(default_factory=dict)
    """The forum's keys for the posts that it listed, in order, with our ids for them."""
    opening: str | None = None


def digest(*values: object) -> str:
    return blake2b(repr(values).encode(), digest_size=6).hexdigest()


def meeting_id(forum: str, name: str) -> str:
    return f"{'-'.join(re.findall(r'[a-z0-9.]+', forum.lower())).lstrip('.')[:150]}-{name}"


class Thread:
    """Collects changes, which `commit` passes on."""

    def __init__(self, keeper: Keeper, meeting: str, state: State) -> None:
        self.state = state
        self._keeper = keeper
        self._meeting = meeting
        self._events: list[Event] = []
        self._saved = state.model_dump(exclude_defaults=True)

    def describe(self, info: MeetingInfo) -> None:
        """Only what the forum has changed, so that what the operator set in the dashboard stays."""
        fields = {name: getattr(info, name) for name in info.model_fields_set}
        if changed := {name: value for name, value in fields.items() if self.state.info.get(name) != digest(value)}:
            self.state.info |= {name: digest(value) for name, value in changed.items()}
            self._events.append(MeetingInfo(**changed))

    def put(self, post: Utterance, may_restore: bool = True) -> bool:
        """Returns whether this is the post as it now stands, and not a late copy."""
        id, content = str(post.id), digest(post.speaker, post.text)
        known = self.state.posts.get(id)
        if known is None:
            known = self.state.posts[id] = _Known()
        elif post.revision < known.version or (known.digest is None and not may_restore and not known.is_older(post)):
            return False
        elif known.digest is None:
            known.restored += 1
        if known.digest != content:
            # The clock, because it also passes a revision that was committed just before a crash and never saved here.
            known.revision = max(known.revision + 1, time.time_ns() // 10**6)
            names = {"id": self._name(id), "reply_to": post.reply_to and self._name(post.reply_to)}
            self._events.append(post.model_copy(update={**names, "revision": known.revision}))
        known.digest, known.version = content, post.revision
        return True

    def remove(self, ids: Iterable[str]) -> None:
        for id in ids:
            known = self.state.posts.setdefault(id, _Known())  # so that a late webhook cannot bring it in
            if known.digest is not None:
                known.digest = None
                self._events.append(Delete(id=self._name(id)))

    async def commit(self) -> bool:
        """False if the meeting turned out to have been deleted here. The thread must then be read afresh."""
        events, self._events = sorted(self._events, key=lambda event: not isinstance(event, MeetingInfo)), []
        was_deleted = False
        if events:
            update = await submit_patiently(self._keeper, self._meeting, events)
            if was_deleted := update.after == 0 and "info" in self._saved:
                self.state = State()
        if (saved := self.state.model_dump(exclude_defaults=True)) != self._saved:
            await self._keeper.save(f"forums:thread:{self._meeting}", saved)
            self._saved = saved
        return not was_deleted

    def _name(self, id: str) -> str:
        """A deleted id is a tombstone for good, so a post that is restored needs another."""
        known = self.state.posts.get(id)
        return f"{id[:490]}.{known.restored}" if known and known.restored else id


class Threads:
    """Lends each thread to one user at a time: a watcher, or a webhook."""

    def __init__(self, keeper: Keeper) -> None:
        self.keeper = keeper
        self._locks = WeakValueDictionary[str, asyncio.Lock]()

    @asynccontextmanager
    async def open(self, meeting: str) -> AsyncIterator[Thread]:
        async with self._locks.setdefault(meeting, asyncio.Lock()):
            saved = await self.keeper.load(f"forums:thread:{meeting}")
            yield Thread(self.keeper, meeting, State.model_validate(saved or {}))
