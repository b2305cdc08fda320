"""What the tests of network plugins share: a monitor in this process, and local servers for it to talk to."""

import asyncio
import inspect
import json
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from unittest.mock import patch
from urllib.parse import parse_qs, urlsplit

import httpx

from monitor import Settings, registry
from monitor.analyzer import Analyzer, Finding
from monitor.errors import NotFound
from monitor.policy import Notice, Rule, Signal
from monitor.server import running
from tests.support import PATIENCE_SECONDS


class Flags(Analyzer):
    """An alert on demand: the text `flag KIND SEVERITY MESSAGE`."""

    name = "flags"
    count = 0

    def hear(self, turn):
        self.count += 1
        if not turn.text.raw.startswith("flag "):
            return None
        _, kind, severity, message = turn.text.raw.split(" ", 3)
        notice = Notice(message, "Have a look.", (turn.id,))
        return Finding(signals=[Signal(kind, 1, Rule(severity=severity), lambda: notice, key=turn.id)])

    def reading(self):
        return {"count": self.count}


class Monitor:
    def __init__(self, server, http):
        self.url, self.gateway, self.http = server.url, server.gateway, http

    async def result(self, meeting):
        with suppress(NotFound):
            return await self.gateway.result(meeting)
        return {"utterances": [], "provisional": [], "meeting": {}}

    async def texts(self, meeting):
        return [row["text"] for row in (await self.result(meeting))["utterances"]]

    async def has_texts(self, meeting, expected):
        await until(lambda: self.texts(meeting), lambda texts: texts == expected)

    async def status(self, plugin):
        rows = (await self.http.get("/api/plugins")).json()
        return next(row for row in rows if row["name"] == plugin and row["group"] in ("sources", "sinks"))

    async def problem(self, plugin, words):
        return (await until(lambda: self.status(plugin), lambda row: words in (row["reason"] or "")))["reason"]


@asynccontextmanager
async def monitor_in(folder, port=0, **tables):
    """The real server, with `Flags` and private notes for its analyzers, and no model."""
    analyzers = registry.load("analyzers").found
    with patch.dict(analyzers, {"flags": Flags, "notes": analyzers["notes"]}, clear=True):
        async with running(Settings(data=folder / "data", port=port, token="admin", model="none", **tables)) as server:
            headers = {"Authorization": "Bearer admin"}
            async with httpx.AsyncClient(base_url=server.url, headers=headers, timeout=PATIENCE_SECONDS) as http:
                await http.get("/healthz")
                yield Monitor(server, http)


async def until(look, is_right=bool):
    """Wait for what `look` returns, at once or awaited, to be right, and return it."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_right(seen := await value if inspect.isawaitable(value := look()) else value):
        assert time.monotonic() < deadline, f"it stayed {seen!r}"
        await asyncio.sleep(0.02)
    return seen


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, list[str]]
    headers: Message
    body: bytes
    time: float


class WebServer:
    """Answers on loopback with `script`, a list of (status, body, headers), while it lasts, and then with `answer`."""

    def __init__(self):
        self.requests, self.script = [], []
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("content-length", 0)))
                request = Request(
                    self.command, address.path, parse_qs(address.query), self.headers, body, time.monotonic()
                )
                status, body, headers = outer.script.pop(0) if outer.script else outer.answer(request)
                outer.requests.append(request)
                if status is None:  # hang up
                    return
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for header in {"Content-Length": len(body), **headers}.items():
                    self.send_header(*header)
                with suppress(ConnectionError):
                    self.end_headers()
                    self.wfile.write(body)

            do_POST = do_PUT = do_DELETE = do_GET

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"

    def answer(self, request):
        return 200, {}, {}

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()
