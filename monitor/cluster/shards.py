"""A gateway's view of the shards: which one has a meeting, and the news from each."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from monitor.cluster.actors import cluster_size, lasting_actor, own_errors
from monitor.cluster.link import Link
from monitor.cluster.messages import Caller
from monitor.cluster.shard import Shard
from monitor.engine import Engine
from monitor.errors import Busy
from monitor.events import Role
from monitor.rooms.meetings import Batch, T, Tell
from monitor.rooms.workers import quickly
from monitor.settings import Settings
from monitor.store import Store
from monitor.toolkit import Toolkit
from monitor.update import Update

# There is a shard for each CPU. At this share, half of the cluster has room for all shards and the other actors too.
SHARD_CPUS = 0.45
MAX_CALLS = 10_000
REMEMBERED_PLACES = 100_000
SURVEY_SECONDS = 2


class Shards:
    """A meeting stays with its first shard. New CPUs bring new shards, which take their share of new meetings."""

    def __init__(
        self, settings: Settings, store: Store, toolkit: Toolkit, tell: Tell, prepare: Callable[[], None]
    ) -> None:
        """`prepare` is the first thing that a shard's process runs."""
        self._prepare = prepare
        self.caller = Caller()
        self._settings = settings
        self._store = store
        self._tell = tell
        self._links: list[Link] = []
        self._cpus = 0
        self._places: dict[str, int] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._surveying = asyncio.Lock()

    async def submit(self, meeting: str, batch: Batch) -> Update:
        return await (await self._link(meeting)).submit(meeting, batch)

    async def inspect(self, meeting: str, look: Callable[[Engine], T]) -> T:
        seen: T = await self._call(meeting, "inspect", meeting, look)
        return seen

    async def catch_up(self, meeting: str, after: int, role: Role) -> tuple[int, str]:
        (await self._link(meeting)).followed.add(meeting)
        caught_up: tuple[int, str] = await self._call(meeting, "catch_up", self.caller.name, meeting, after, role)
        return caught_up

    def unfollow(self, meeting: str) -> None:
        for link in self._links:
            if meeting in link.followed:
                link.followed.remove(meeting)
                link.actor.unfollow.remote(self.caller.name, meeting)

    def announce(self, meeting: str, text: str) -> None:
        async def announce() -> None:
            with suppress(Busy):
                (await self._link(meeting)).announce(meeting, text)

        self._start(announce())

    async def delete(self, meeting: str, unchanged_since: float | None) -> None:
        await self._call(meeting, "delete", meeting, unchanged_since)

    def count_loaded(self) -> int:
        return sum(link.loaded for link in self._links)

    async def keep_house(self) -> None:
        while True:
            with suppress(Busy):
                await self._survey()
            await asyncio.sleep(SURVEY_SECONDS)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _call(self, meeting: str, method: str, *arguments: Any) -> Any:
        link = await self._link(meeting)
        with own_errors():
            return await getattr(link.actor, method).remote(*arguments)

    async def _link(self, meeting: str) -> Link:
        if (number := self._places.get(meeting)) is None:
            if not self._cpus:
                await self._survey()
            number = await quickly(self._store.placements.settle, meeting, self._cpus)
            if number >= len(self._links):
                await self._survey()
            if len(self._places) >= REMEMBERED_PLACES:
                self._places.clear()
            self._places[meeting] = number
        return self._links[number]

    async def _survey(self) -> None:
        async with self._surveying:
            with own_errors():
                cpus = await quickly(cluster_size, "CPU")
                in_use = await quickly(self._store.placements.count_shards)
                for number in range(len(self._links), max(cpus, in_use)):
                    self._links.append(Link(await quickly(self._find, number), self.caller, self._tell))
                    self._start(self._links[number].keep_open())
            self._cpus = cpus
        if not cpus:
            raise Busy("the cluster has no worker with a CPU")

    def _find(self, number: int) -> Any:
        return lasting_actor(
            Shard,
            f"shard-{number}",
            number,
            self._settings,
            self._prepare,
            num_cpus=SHARD_CPUS,
            max_concurrency=MAX_CALLS,
        )

    def _start(self, job: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
