"""An actor that runs some of the meetings. After a restart it rebuilds each from the log, when it is next used."""

import asyncio
from collections.abc import Callable

import ray

from monitor.cluster.followers import Followers
from monitor.cluster.line import Address, listen
from monitor.engine import Engine
from monitor.events import Role
from monitor.rooms.meetings import T
from monitor.rooms.rooms import Rooms
from monitor.rooms.workers import import_slow_libraries
from monitor.settings import Settings
from monitor.store import Store
from monitor.toolkit import Toolkit


class Shard:
    """Events and news go by a line to each gateway. What is rare comes through Ray."""

    def __init__(self, number: int, settings: Settings, prepare: Callable[[], None]) -> None:
        prepare()
        store = Store(settings.store)
        store.claim(f"shard-{number}")  # from here on, an earlier copy of this actor cannot write
        self._followers = Followers()
        self._rooms = Rooms(
            settings, store, Toolkit(settings), self._followers.tell, lambda id: store.placements.of(id) == number
        )
        import_slow_libraries()
        self._housekeeping = asyncio.ensure_future(self._rooms.keep_house())
        host = ray.util.get_node_ip_address()  # type: ignore[no-untyped-call]
        self._listening = asyncio.ensure_future(listen(host, lambda line: self._followers.serve(line, self._rooms)))

    async def address(self) -> Address:
        _, address = await self._listening
        return address

    async def outlast(self, gateway: str) -> None:
        await self._followers.outlast(gateway)

    async def inspect(self, meeting: str, look: Callable[[Engine], T]) -> T:
        return await self._rooms.inspect(meeting, look)

    async def catch_up(self, gateway: str, meeting: str, after: int, role: Role) -> tuple[int, str]:
        self._followers.follow(gateway, meeting)
        return await self._rooms.catch_up(meeting, after, role)

    async def unfollow(self, gateway: str, meeting: str) -> None:
        self._followers.unfollow(gateway, meeting)

    async def delete(self, meeting: str, unchanged_since: float | None) -> None:
        await self._rooms.delete(meeting, unchanged_since)
