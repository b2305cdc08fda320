"""Polite GET requests, to named hosts only."""

import asyncio
import re
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from monitor.backoff import pause_after
from monitor.errors import BadInput, Forbidden, MonitorError, TooLarge
from monitor.parsing import parse_json

if TYPE_CHECKING:
    import httpx

MAX_REPLY_BYTES = 20 * 2**20
MAX_REDIRECTS = 5
MAX_TRIES = 4
TIMEOUT_SECONDS = 30
LONGEST_WAIT_SECONDS = 3600
UNSTATED_WAIT_SECONDS = 10
"""After a 429 that names no time, as a proxy's may not."""
USER_AGENT = {"User-Agent": "meeting-monitor"}

# No user name, and nothing else that two parsers could read as different hosts.
_ADDRESS = re.compile(r"(https?)://([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?(?:[/?#]\S*)?", re.IGNORECASE)
_USUAL_PORTS = {"http": "80", "https": "443"}


class FetchError(MonitorError):
    status = 502

    def __init__(self, message: str, reply: "Reply | None" = None) -> None:
        super().__init__(message)
        self.reply = reply


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes

    def field(self, *path: str) -> Any:
        """A value in the body, or None if it is not there or the body is not JSON."""
        with suppress(BadInput, KeyError, TypeError):
            value = parse_json(self.body)
            for name in path:
                value = value[name]
            return value
        return None


def origin_of(url: str) -> str:
    """The scheme and the host, with the port unless it is the usual one."""
    if not (found := _ADDRESS.fullmatch(url)) or int(found[3] or 0) > 65535:
        raise BadInput("an address must look like https://host/path, with no user name or password")
    scheme, host, port = found[1].lower(), found[2].lower(), found[3]
    return f"{scheme}://{host}" if port in (None, _USUAL_PORTS[scheme]) else f"{scheme}://{host}:{port}"


def host_of(url: str) -> str:
    return origin_of(url).partition("://")[2]


def checked_address(url: str) -> str:
    origin_of(url := url.strip())
    return url


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a `Retry-After` header asks for."""
    value = headers.get("retry-after", "").strip()
    with suppress(ValueError, TypeError):
        seconds = int(value) if value.isdigit() else (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
        return min(max(seconds, 0), LONGEST_WAIT_SECONDS)
    return None


class _Pace:
    """One host's allowance: so many requests a minute, and a quarter of them in any ten seconds."""

    def __init__(self, per_minute: int) -> None:
        self._limits = ((per_minute, 60), (max(1, per_minute // 4), 10))
        self._sent: deque[float] = deque(maxlen=per_minute)
        self._closed_until = 0.0
        self._queue = asyncio.Lock()

    def hold(self, seconds: float) -> None:
        self._closed_until = max(self._closed_until, time.monotonic() + seconds)

    async def turn(self) -> None:
        async with self._queue:
            for number, window in self._limits:
                if len(self._sent) >= number:
                    self.hold(self._sent[-number] + window - time.monotonic())
            while (wait := self._closed_until - time.monotonic()) > 0:  # noqa: ASYNC110 (a 429 may lengthen it)
                await asyncio.sleep(wait)
            self._sent.append(time.monotonic())


class Fetcher:
    def __init__(self, hosts: Iterable[str], per_minute: int, keys: Mapping[str, Mapping[str, str]]) -> None:
        """`keys` are secret headers by origin. Each goes to its origin alone."""
        self.hosts = sorted(set(hosts))
        self._keys = keys
        self._paces = defaultdict[str, _Pace](lambda: _Pace(per_minute))

    def check(self, url: str) -> None:
        if (host := host_of(url)) not in self.hosts:
            raise Forbidden(f"{host} is not among the hosts named in the settings")

    async def get(self, url: str, headers: Mapping[str, str] | None = None) -> Reply:
        """A 2xx or 304 reply. Anything else raises `FetchError`, and a host that is not named `Forbidden`."""
        for _ in range(MAX_REDIRECTS + 1):
            self.check(url)
            reply = await self._get_patiently(url, headers or {})
            if 200 <= reply.status < 300 or reply.status == 304:
                return reply
            if reply.status >= 400 or "location" not in reply.headers:
                raise FetchError(f"{host_of(url)} answered with status {reply.status}", reply)
            url = urljoin(url, reply.headers["location"])
        raise FetchError(f"{host_of(url)} redirects more than {MAX_REDIRECTS} times")

    async def close(self) -> None:
        if client := vars(self).pop("_client", None):
            await client.aclose()

    @cached_property
    def _client(self) -> "httpx.AsyncClient":
        import httpx

        return httpx.AsyncClient(headers=USER_AGENT, timeout=None)

    async def _get_patiently(self, url: str, headers: Mapping[str, str]) -> Reply:
        import httpx

        pace, tries = self._paces[host_of(url)], 0
        while True:
            await pace.turn()
            tries += 1
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    reply = await self._get_once(url, headers)
            except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
                if tries == MAX_TRIES:
                    # Other errors may quote a header, and so a key.
                    reason = error if isinstance(error, httpx.ConnectError) else type(error).__name__
                    raise FetchError(f"{host_of(url)} cannot be reached: {reason}") from error
                pace.hold(pause_after(tries))
                continue
            if reply.status != 429 and reply.status < 500:
                return reply
            pace.hold(_wait_asked(reply, tries))
            if tries == MAX_TRIES:
                return reply

    async def _get_once(self, url: str, headers: Mapping[str, str]) -> Reply:
        body = bytearray()
        async with self._client.stream("GET", url, headers={**headers, **self._keys.get(origin_of(url), {})}) as reply:
            async for chunk in reply.aiter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise TooLarge(f"{host_of(url)} sent more than the limit of {MAX_REPLY_BYTES // 2**20} MB")
        return Reply(reply.status_code, reply.headers, bytes(body))


def _wait_asked(reply: Reply, tries: int) -> float:
    if (seconds := retry_after(reply.headers)) is not None:
        return seconds
    if isinstance(seconds := reply.field("extras", "wait_seconds"), int | float):  # Discourse
        return min(seconds, LONGEST_WAIT_SECONDS)
    return UNSTATED_WAIT_SECONDS if reply.status == 429 else pause_after(tries)
