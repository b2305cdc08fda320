"""Checks that every request passes before it reaches a route, and headers that every answer gets."""

import ipaddress
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from monitor.errors import Busy, Forbidden, MonitorError
from monitor.server.messages import refusal
from monitor.server.metrics import Metrics
from monitor.settings import Settings

MAX_MODEL_BODY_BYTES = 2 * 2**20
PROBES = ("/healthz", "/readyz")
DEFAULT_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
# Swagger UI starts from an inline script.
DOCS_POLICY = "default-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics
        self._most_connections = settings.limits.connections
        self._connections = 0
        public = [urlsplit(settings.public_url)] if settings.public_url else []
        self._hosts = {"localhost", settings.host, *settings.allowed_hosts, *(url.hostname for url in public)}
        self._origins = {*settings.allowed_origins, *(f"{url.scheme}://{url.netloc}" for url in public)}
        metrics.connections.set_function(lambda: self._connections)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["path"] not in PROBES:
                self._check(Headers(scope=scope))
        except MonitorError as error:
            self._metrics.count_refusal(error)
            return await refusal(error)(scope, receive, send)
        if scope["type"] == "http":
            receive, send = _bounded(scope, receive), _with_headers(scope, send)
        self._connections += 1
        try:
            return await self._app(scope, receive, send)
        finally:
            self._connections -= 1

    def _check(self, headers: Headers) -> None:
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if name not in self._hosts and not _is_address(name):  # only a name can be made to point here by a stranger
            raise Forbidden("this server does not answer to that host name; add it to the setting allowed_hosts")
        if origin and origin not in self._origins and origin.partition("://")[2] != host:
            raise Forbidden("pages of that origin may not use this server; add it to the setting allowed_origins")
        if self._connections >= self._most_connections:
            raise Busy(f"the server has its limit of {self._most_connections:,} connections")


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _bounded(scope: Scope, receive: Receive) -> Receive:
    """FastAPI reads the body of a route with a model whole, before it checks the token. Other routes set limits."""
    received = 0

    async def bounded() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > MAX_MODEL_BODY_BYTES and getattr(scope.get("route"), "body_field", None):
            raise HTTPException(413, f"the request is larger than the limit of {MAX_MODEL_BODY_BYTES // 2**20} MB")
        return message

    return bounded


def _with_headers(scope: Scope, send: Send) -> Send:
    async def with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            if scope["path"] == "/docs":
                headers["Content-Security-Policy"] = DOCS_POLICY
            headers.setdefault("Cache-Control", "no-store" if scope["path"].startswith("/api/") else "no-cache")
            for name, value in DEFAULT_HEADERS.items():
                headers.setdefault(name, value)
        await send(message)

    return with_headers
