"""Starts and stops the whole server inside a running event loop."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any
from urllib.parse import quote, urlencode

import uvicorn
from fastapi import FastAPI

from monitor.errors import MonitorError
from monitor.rooms.workers import import_slow_libraries
from monitor.server.access import admin_token
from monitor.server.app import create_app
from monitor.server.hub import Hub
from monitor.server.messages import MAX_MESSAGE_BYTES
from monitor.server.services import Services
from monitor.settings import Settings
from monitor.store import Store
from monitor.store.database import sole_use
from monitor.toolkit import Toolkit

SHUTDOWN_SECONDS = 10

_Parts = tuple[Hub, FastAPI, list[Coroutine[Any, Any, None]]]


@dataclass(frozen=True)
class RunningServer:
    gateway: Hub
    url: str
    token: str

    def link(self, meeting: str | None = None, with_token: bool = True) -> str:
        """The address of the dashboard. The token goes after the #, which browsers do not send."""
        fields = {"meeting": meeting, "token": self.token if with_token else None}
        fragment = urlencode({name: value for name, value in fields.items() if value}, quote_via=quote)
        return f"{self.url}/#{fragment}" if fragment else f"{self.url}/"


class _WebServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # signals belong to the program that runs us


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[RunningServer]:
    """Serves while the block runs. On leaving it, work that has been taken on is finished."""
    async with AsyncExitStack() as stack:
        store = stack.enter_context(closing(Store(settings.store)))
        listener = stack.enter_context(_listen(settings))
        toolkit = await asyncio.to_thread(Toolkit, settings)
        hub, app, jobs = await (_as_gateway if settings.ray else _alone)(settings, store, toolkit, stack)
        token = admin_token(settings, store.tokens)
        stack.push_async_callback(hub.meetings.close)
        for job in (hub.meetings.keep_house(), hub.keep_checking_tokens(), *jobs):
            stack.push_async_callback(_cancel, asyncio.create_task(job))
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            ssl_certfile=settings.tls_certificate,
            ssl_keyfile=settings.tls_key,
            server_header=False,
            lifespan="off",
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
            ws_max_size=8 * MAX_MESSAGE_BYTES,  # below this, an oversized message gets an error and the socket stays
            ws_per_message_deflate=False,  # it would compress each update again for every viewer
        )
        try:
            config.load()
        except ssl.SSLError as error:
            raise MonitorError(f"tls_certificate and tls_key cannot be used: {error}") from error
        web = _WebServer(config)
        serving = asyncio.create_task(web.serve([listener]))
        try:
            yield RunningServer(hub, _url(listener, settings), token)
        finally:
            web.should_exit = True
            await serving


async def _alone(settings: Settings, store: Store, toolkit: Toolkit, stack: AsyncExitStack) -> _Parts:
    if settings.database:
        store.claim("server")
    else:
        stack.enter_context(sole_use(settings.data))
    hub = Hub(settings, store, toolkit)
    services = Services(hub)
    jobs = [asyncio.to_thread(import_slow_libraries), hub.keep_expiring(), *services.jobs()]
    return hub, create_app(hub, services), jobs


async def _as_gateway(settings: Settings, store: Store, toolkit: Toolkit, stack: AsyncExitStack) -> _Parts:
    if find_spec("ray") is None:
        raise MonitorError("A cluster needs the extra `cluster`: pip install '.[cluster]'")
    from monitor.server.gateway import joined

    hub, app = await stack.enter_async_context(joined(settings, store, toolkit))
    return hub, app, []


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        where = f"{settings.host}, port {settings.port}"
        raise MonitorError(f"Cannot listen on {where}: {error.strerror}. Choose another --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets that it made
    return listener


def _url(listener: socket.socket, settings: Settings) -> str:
    if settings.public_url:
        return settings.public_url.rstrip("/")
    scheme = "https" if settings.tls_certificate else "http"
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
