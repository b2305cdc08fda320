"""Starts and stops the whole server inside a running event loop."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from importlib import import_module
from urllib.parse import quote, urlencode

import uvicorn
from filelock import FileLock, Timeout

from monitor.errors import MonitorError
from monitor.server.access import admin_token
from monitor.server.app import create_app
from monitor.server.hub import Hub
from monitor.server.messages import MAX_MESSAGE_BYTES
from monitor.server.services import Services
from monitor.settings import Settings
from monitor.store import Store
from monitor.toolkit import Toolkit

SHUTDOWN_SECONDS = 10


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
        store = stack.enter_context(closing(Store(settings.data)))
        stack.enter_context(_sole_use(settings))
        listener = stack.enter_context(_listen(settings))
        hub = Hub(settings, store, await asyncio.to_thread(Toolkit, settings))
        stack.push_async_callback(hub.close)
        services, token = Services(hub), admin_token(settings, store.tokens)
        for job in (hub.keep_sweeping(), asyncio.to_thread(_import_slow_libraries), *services.jobs()):
            stack.push_async_callback(_cancel, asyncio.create_task(job))
        config = uvicorn.Config(
            create_app(hub, services),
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


def _import_slow_libraries() -> None:
    """Analyzers import these on first use, which would hold up the first meetings."""
    for name in ("scipy.sparse", "networkx", "sklearn.feature_extraction.text"):
        import_module(name)


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])


@contextmanager
def _sole_use(settings: Settings) -> Iterator[None]:
    try:
        lock = FileLock(settings.data / "server.lock").acquire(blocking=False)
    except Timeout as error:
        raise MonitorError(f"Another server is using {settings.data}. Stop it, or choose another --data.") from error
    with lock:
        yield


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
