"""A gateway's view of the shards: which one has a meeting, and the news from each."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from monitor.cluster.actors import cluster_size, lasting_actor, own_errors
from monitor.cluster.shard import Shard
from monitor.engine import Engine
from monitor.errors import Busy
from monitor.events import Role
from monitor.rooms.meetings import Batch, Fate, T, Tell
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
RETRY_SECONDS = 0.5


class Shards:
    """A meeting stays with its first shard. New CPUs bring new shards, which take their share of new meetings."""

    def __init__(
        self, settings: Settings, store: Store, toolkit: Toolkit, tell: Tell, prepare: Callable[[], None]
    ) -> None:
        """`prepare` is the first thing that a shard's process runs."""
        self._prepare = prepare
        self.follows_all = False
        self._settings = settings
        self._store = store
        self._tell = tell
        self._name = secrets.token_hex(8)
        self._actors: list[Any] = []
        self._loaded: dict[int, int] = {}
        self._cpus = 0
        self._places: dict[str, int] = {}
        self._followed: dict[str, int] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._surveying = asyncio.Lock()

    async def submit(self, meeting: str, batch: Batch) -> Update:
        answer: tuple[Update, bool] = await self._call(meeting, "submit", self._name, meeting, batch)
        update, is_told = answer
        if update.is_news and not is_told:
            self._tell(meeting, update)
        return update

    async def inspect(self, meeting: str, look: Callable[[Engine], T]) -> T:
        seen: T = await self._call(meeting, "inspect", meeting, look)
        return seen

    async def catch_up(self, meeting: str, after: int, role: Role) -> tuple[int, str]:
        self._followed[meeting] = await self._place(meeting)
        caught_up: tuple[int, str] = await self._call(meeting, "catch_up", self._name, meeting, after, role)
        return caught_up

    def unfollow(self, meeting: str) -> None:
        if (number := self._followed.pop(meeting, None)) is not None:
            self._actors[number].unfollow.remote(self._name, meeting)

    def announce(self, meeting: str, text: str) -> None:
        async def announce() -> None:
            with suppress(Busy):
                await self._call(meeting, "announce", meeting, text)

        self._start(announce())

    async def delete(self, meeting: str, unchanged_since: float | None) -> None:
        await self._call(meeting, "delete", meeting, unchanged_since)

    def count_loaded(self) -> int:
        return sum(self._loaded.values())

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
        number = await self._place(meeting)
        with own_errors():
            return await getattr(self._actors[number], method).remote(*arguments)

    async def _place(self, meeting: str) -> int:
        if (number := self._places.get(meeting)) is None:
            if not self._cpus:
                await self._survey()
            number = await quickly(self._store.placements.settle, meeting, self._cpus)
            if number >= len(self._actors):
                await self._survey()
            if len(self._places) >= REMEMBERED_PLACES:
                self._places.clear()
            self._places[meeting] = number
        return number

    async def _survey(self) -> None:
        async with self._surveying:
            with own_errors():
                cpus = await quickly(cluster_size, "CPU")
                in_use = await quickly(self._store.placements.count_shards)
                for number in range(len(self._actors), max(cpus, in_use)):
                    self._actors.append(await quickly(self._find, number))
                    self._start(self._listen(number))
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

    async def _listen(self, number: int) -> None:
        while True:
            try:
                with own_errors():
                    news, self._loaded[number] = await self._actors[number].poll.remote(self._name, self.follows_all)
            except Busy:
                await asyncio.sleep(RETRY_SECONDS)
                continue
            if news is None:
                news = [(meeting, Fate.MISSED) for meeting, shard in self._followed.items() if shard == number]
            for meeting, item in news:
                self._tell(meeting, item)

    def _start(self, job: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
