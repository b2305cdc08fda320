"""Gateways' lines to a shard, over real sockets. A stand-in plays Ray's part."""

import asyncio
from contextlib import AsyncExitStack, closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from ray.exceptions import RayError

from monitor.cluster.followers import Followers
from monitor.cluster.line import PORTS, dial, listen
from monitor.cluster.link import Link
from monitor.cluster.messages import Caller
from monitor.errors import Busy, Conflict
from monitor.parsing import parse_events
from monitor.rooms.meetings import Batch, Fate, Tally
from monitor.rooms.rooms import Rooms
from monitor.store import Store
from monitor.toolkit import Toolkit
from monitor.update import Update
from tests.monitor.toys import NO_MODEL, Pets, Timer, talk
from tests.plugins.network import until

TOOLKIT = Toolkit(NO_MODEL, [Pets, Timer])


class Gateway:
    def __init__(self, shard, **options):
        self.caller, self.news = Caller(**options), []
        actor = SimpleNamespace(
            address=SimpleNamespace(remote=shard.find), outlast=SimpleNamespace(remote=shard.outlast)
        )
        self.link = Link(actor, self.caller, lambda meeting, news: self.news.append(news))

    async def submit(self, *events):
        return await self.link.submit("m", Batch(parse_events(events, TOOLKIT.vocabulary)))

    def told(self, kind):
        return [news for news in self.news if isinstance(news, kind)]


class Shard:
    def __init__(self, store, stack):
        self.followers, self.lines, self._stack = Followers(), [], stack
        self.rooms = Rooms(NO_MODEL, store, TOOLKIT, self.followers.tell)
        self.is_dead = asyncio.Event()

    async def serve(self, line):
        self.lines.append(line)
        await self.followers.serve(line, self.rooms)

    async def find(self):
        if self.is_dead.is_set():
            raise RayError
        return self.address

    async def outlast(self, gateway):
        await self.is_dead.wait()
        raise RayError

    async def gateway(self, watches=False, **options):
        gateway = Gateway(self, **options)
        self._stack.callback(asyncio.create_task(gateway.link.keep_open()).cancel)
        gateway.link.followed.add("m")
        await until(lambda: gateway.news == [Fate.MISSED])
        if watches:
            self.followers.follow(gateway.caller.name, "m")
        return gateway


@pytest.fixture
async def shard(tmp_path):
    async with AsyncExitStack() as stack:
        shard = Shard(stack.enter_context(closing(Store(tmp_path))), stack)
        stack.push_async_callback(shard.rooms.close)
        server, shard.address = await listen("127.0.0.1", shard.serve)
        stack.callback(server.close)
        yield shard


async def test_an_update_is_told_once_to_its_sender_and_to_those_who_follow(shard):
    sender, viewer = await shard.gateway(watches=True), await shard.gateway(watches=True)
    steward, other = await shard.gateway(follows_all=True), await shard.gateway()
    first = await sender.submit(*talk("work"))
    second = await other.submit(*talk("more", first=1))
    await until(lambda: all(second in gateway.news for gateway in (sender, viewer, steward)))
    assert sender.told(Update) == viewer.told(Update) == steward.told(Update) == [first, second]
    assert other.told(Update) == [second]


async def test_a_status_reaches_viewers_at_another_gateway(shard):
    sender, viewer = await shard.gateway(), await shard.gateway(watches=True)
    sender.link.announce("m", "listening")
    assert await until(lambda: viewer.told(str)) == ["listening"]


@pytest.mark.parametrize("watches", [True, False], ids=["with viewers", "with none"])
async def test_an_alert_raised_in_silence_is_counted_by_one_gateway(shard, watches):
    gateways = [await shard.gateway(watches), await shard.gateway(watches)]
    steward = await shard.gateway(follows_all=True, serves_metrics=False)
    await steward.submit(*talk("work"), {"type": "bell", "at": 5.1})
    await until(lambda: any(update.alerts for update in steward.told(Update)))
    for number, gateway in enumerate([*gateways, steward], 1):  # an answer comes after all that was told before it
        await gateway.submit(*talk("work", first=number))
    assert [tally for gateway in gateways for tally in gateway.told(Tally)] == [Tally(["late"], [])]
    assert steward.told(Tally) == []


async def test_errors_reach_the_sender_and_the_line_stays(shard, monkeypatch):
    class Particular(Conflict):
        def __init__(self, *, reason):
            super().__init__(reason)

    errors = [Particular(reason="it differs"), KeyError("said in confidence")]

    async def fail(meeting, batch):
        raise errors.pop(0)

    gateway = await shard.gateway()
    monkeypatch.setattr(shard.rooms, "submit", fail)
    with pytest.raises(Conflict, match="it differs"):
        await gateway.submit(*talk("work"))
    with pytest.raises(RuntimeError, match="see its log"):
        await gateway.submit(*talk("work"))
    assert len(shard.lines) == 1


async def test_a_broken_line_is_dialled_again_and_viewers_catch_up(shard):
    gateway = await shard.gateway()
    shard.lines[0].close()
    await until(lambda: gateway.news == [Fate.MISSED] * 2)
    assert (await gateway.submit(*talk("work"))).seq == 1


async def test_senders_are_refused_once_ray_finds_a_silent_shard_dead(shard, monkeypatch):
    async def die(meeting, batch):
        shard.is_dead.set()
        await asyncio.Future()

    gateway = await shard.gateway()
    monkeypatch.setattr(shard.rooms, "submit", die)
    for _ in ("in flight", "later"):
        with pytest.raises(Busy, match="restarting"):
            await gateway.submit(*talk("work"))


async def test_a_caller_without_the_secret_is_not_served(shard):
    with pytest.raises(ConnectionError):
        await dial(replace(shard.address, callers_secret=bytes(32)))
    assert shard.lines == []


async def test_a_listener_without_the_secret_is_not_believed(shard):
    with pytest.raises(ConnectionError):
        await dial(replace(shard.address, listeners_secret=bytes(32)))


async def test_a_peer_that_does_not_read_is_hung_up_on(shard, monkeypatch):
    monkeypatch.setattr("monitor.cluster.line.MAX_UNSENT_BYTES", 2**20)
    with closing(await dial(shard.address)) as line:
        for _ in range(64):  # both ends share this event loop, so nothing is read meanwhile
            shard.lines[0].send(bytes(2**20))
        assert len([message async for message in line.messages()]) < 64


async def test_shards_on_one_machine_take_different_ports(shard):
    server, address = await listen("127.0.0.1", shard.serve)
    server.close()
    assert address.port != shard.address.port and address.port in PORTS
