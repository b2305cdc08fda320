"""The one actor that runs what must run once: watchers, subscriptions, notifications, their routes, and retention."""

import asyncio
from collections.abc import Callable
from functools import partial

import httpx

from monitor.cluster.actors import fingerprint
from monitor.cluster.messages import Caller
from monitor.cluster.shards import Shards
from monitor.server.app import create_app
from monitor.server.hub import Hub
from monitor.server.services import Services
from monitor.settings import Settings
from monitor.store import Store
from monitor.toolkit import Toolkit

NAME = "steward"

Headers = list[tuple[bytes, bytes]]


class Steward:
    def __init__(self, settings: Settings, prepare: Callable[[], None]) -> None:
        prepare()
        self._fingerprint = fingerprint(settings)
        store = Store(settings.store)
        store.claim(NAME)
        hub = Hub(settings, store, Toolkit(settings), partial(Shards, prepare=prepare))
        services = Services(hub)
        assert isinstance(hub.meetings, Shards)
        hub.meetings.caller = Caller(follows_all=services.has_sinks, serves_metrics=False)
        self._http = httpx.ASGITransport(create_app(hub, services))
        jobs = (hub.meetings.keep_house(), hub.keep_checking_tokens(), hub.keep_expiring(), *services.jobs())
        self._tasks = [asyncio.ensure_future(job) for job in jobs]

    async def fingerprint(self) -> str:
        return self._fingerprint

    async def answer(self, method: str, target: str, headers: Headers, body: bytes) -> tuple[int, Headers, bytes]:
        request = httpx.Request(method, f"http://localhost{target}", headers=headers, content=body)
        response = await self._http.handle_async_request(request)
        return response.status_code, response.headers.raw, await response.aread()
