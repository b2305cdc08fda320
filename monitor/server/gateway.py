"""What makes a server one of a cluster's gateways, which keep nothing of their own."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Receive, Scope, Send

from monitor.backoff import patiently
from monitor.cluster.actors import cluster_size, connected, fingerprint, lasting_actor, own_errors
from monitor.cluster.pool import Pool
from monitor.cluster.shards import Shards
from monitor.errors import MonitorError
from monitor.pooling import use_pools
from monitor.server import steward
from monitor.server.app import create_app
from monitor.server.hub import Hub
from monitor.server.logs import log_as_json
from monitor.server.messages import read_body, refusal
from monitor.server.routes import plugins
from monitor.server.services import Services
from monitor.settings import Settings
from monitor.store import Store
from monitor.toolkit import Toolkit

STEWARD_CPUS = 0.01  # more than none, which keeps it off the nodes that only run a gateway
RETRY_SECONDS = 1
START_SECONDS = 120
CHECKED_HERE = (b"host", b"origin")

log = logging.getLogger(__name__)


@asynccontextmanager
async def joined(settings: Settings, store: Store, toolkit: Toolkit) -> AsyncIterator[tuple[Hub, FastAPI]]:
    assert settings.ray
    prepare = partial(_prepare_actor, settings.log_level, gc.get_threshold())
    with connected(settings.ray):
        if not cluster_size("CPU"):
            log.warning("Waiting up to %s s for a Ray node with a CPU", START_SECONDS)
        actor = lasting_actor(steward.Steward, steward.NAME, settings, prepare, num_cpus=STEWARD_CPUS)
        if await _fingerprint_of(actor) != fingerprint(settings):
            raise MonitorError("This cluster runs another release or other settings. To change them, restart Ray.")
        use_pools(Pool)
        try:
            hub = Hub(settings, store, toolkit, partial(Shards, prepare=prepare))
            services = Services(hub)
            routes = [route for router in (plugins.router, *services.routers) for route in router.routes]
            yield hub, create_app(hub, services, [Middleware(ToSteward, actor, routes)])
        finally:
            use_pools(None)


def _prepare_actor(log_level: str, gc_thresholds: tuple[int, ...]) -> None:
    """Ray starts an actor's process, so it lacks what the command has set for the gateway's."""
    log_as_json(log_level)
    gc.set_threshold(*gc_thresholds)


async def _fingerprint_of(actor: Any) -> object:
    async def ask() -> object:
        with own_errors():
            return await actor.fingerprint.remote()

    try:
        async with asyncio.timeout(START_SECONDS):
            return await patiently(ask, "The cluster", longest=RETRY_SECONDS)
    except TimeoutError as error:
        advice = "It needs a worker node with a CPU, this release, the models and the database; see Ray's logs."
        raise MonitorError(f"The cluster did not start within {START_SECONDS} s. {advice}") from error


class ToSteward:
    """Passes plugins' HTTP requests to the steward, where the plugins run. Their websockets are served here."""

    def __init__(self, app: ASGIApp, actor: Any, routes: list[BaseRoute]) -> None:
        self._app = app
        self._actor = actor
        self._routes = routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_theirs = scope["type"] == "http" and any(route.matches(scope)[0] is Match.FULL for route in self._routes)
        await (await self._forward(Request(scope, receive)) if is_theirs else self._app)(scope, receive, send)

    async def _forward(self, request: Request) -> Response:
        target = (request.scope["raw_path"] + b"?" + request.scope["query_string"]).decode("latin-1")
        headers = [header for header in request.headers.raw if header[0] not in CHECKED_HERE]
        try:
            body = await read_body(request)
            with own_errors():
                status, answered, content = await self._actor.answer.remote(request.method, target, headers, body)
        except MonitorError as error:
            return refusal(error)
        response = Response(content, status)
        response.raw_headers = answered
        return response
