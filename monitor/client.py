"""An asyncio client for a running server. It reconnects, sends again and resumes."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Iterable
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import quote

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.frames import CloseCode

from monitor.backoff import pause_after
from monitor.errors import BadInput, Busy, Conflict, Forbidden, MonitorError, NotFound, TooLarge, Unauthorized

if TYPE_CHECKING:
    from monitor.events import Event

Json = dict[str, Any]

CLOSED_FOR_GOOD = 4410
LONGEST_PAUSE_SECONDS = 5
_ERRORS = {error.status: error for error in (BadInput, Conflict, TooLarge, Unauthorized, Forbidden, NotFound)}
_PASSING = (OSError, WebSocketException, Busy)


class Client:
    """One meeting on one server: `async with Client(url, meeting, token) as client`.

    A server that stays away for `patience` seconds raises `Busy`. Refusals are the other errors of `monitor.errors`.
    """

    def __init__(self, url: str, meeting: str, token: str, *, patience: float = 300) -> None:
        self.url = url.partition("#")[0].rstrip("/")
        if not self.url.startswith(("http://", "https://")):
            raise BadInput(f"{self.url}: the server's address must begin with http:// or https://")
        self._address = f"ws{self.url.removeprefix('http')}/ws/meetings/{quote(meeting, safe='')}"
        self._headers = {"Authorization": f"Bearer {token}"}
        self._patience = patience
        self._sender: ClientConnection | None = None
        self._turn = asyncio.Lock()
        self._seq = 0

    async def __aenter__(self) -> Self:
        """Connects once, so that a wrong address or token shows at once."""
        try:
            self._sender = await self._connect(self._seq)
        except _PASSING as error:
            raise Busy(f"{self.url}: {error}") from error
        return self

    async def __aexit__(self, *error: object) -> None:
        self._hang_up()

    async def say(self, text: str, speaker: str | None = None, **fields: Any) -> int:
        """Send one utterance. `fields` are its other fields, such as `id`, `start` and `end`."""
        return await self.send({"text": text, "speaker": speaker, **fields})

    async def send(self, *events: "Json | Event") -> int:
        """Commit events, all or none, and return the number of the update that holds them."""
        try:
            message = orjson.dumps(with_ids(map(_as_json, events), secrets.token_hex(6)))
        except TypeError as error:
            raise BadInput(f"an event cannot be written as JSON: {error}") from error
        async with self._turn:
            outage = _Outage(self.url, self._patience)
            while True:
                try:
                    return await self._exchange(message)
                except _PASSING as error:
                    await outage.wait(error)

    async def updates(self, after: int = 0) -> AsyncIterator[Json]:
        """Every update after that number, once and in order, until the meeting is deleted or the link revoked."""
        outage = _Outage(self.url, self._patience)
        while True:
            try:
                # A connection of its own, so that a slow reader never holds up `send`.
                socket = await self._connect(after)
                try:
                    while True:
                        message = orjson.loads(await socket.recv(decode=False))
                        outage = _Outage(self.url, self._patience)
                        if message["type"] == "update":
                            after = message["seq"]
                            yield message
                finally:
                    socket.transport.abort()
            except _PASSING as error:
                if _close_code(error) == CLOSED_FOR_GOOD:
                    return
                await outage.wait(error)

    async def _exchange(self, message: bytes) -> int:
        try:
            socket = self._sender = self._sender or await self._connect(self._seq)
            await socket.send(message, text=True)
            while (answer := orjson.loads(await socket.recv(decode=False)))["type"] not in ("ack", "error"):
                pass
        except BaseException as error:
            self._hang_up()  # or the next message would be given this one's answer
            if _close_code(error) == CLOSED_FOR_GOOD:
                raise NotFound("the meeting was deleted, or the link revoked") from error
            if _close_code(error) == CloseCode.MESSAGE_TOO_BIG:
                raise TooLarge("the message is larger than the server takes") from error
            raise
        if answer["type"] == "error":
            raise _error(answer["status"], answer["detail"])
        self._seq = int(answer["seq"])
        return self._seq

    async def _connect(self, after: int) -> ClientConnection:
        try:
            return await connect(f"{self._address}?after={after}", additional_headers=self._headers, max_size=None)
        except InvalidStatus as error:
            try:
                detail = orjson.loads(error.response.body)["detail"]
            except (ValueError, LookupError, TypeError):  # a proxy's page
                detail = f"{self.url}: {error}"
            raise _error(error.response.status_code, detail) from error

    def _hang_up(self) -> None:
        if self._sender:
            self._sender.transport.abort()  # a closing handshake would wait behind updates that no one reads
            self._sender = None


def with_ids(events: Iterable[Any], prefix: str) -> list[Any]:
    """Give an id to each event that has none, so that it counts once however often it is sent."""
    return [{**event, "id": f"{prefix}-{index}"} if lacks_id(event) else event for index, event in enumerate(events, 1)]


def lacks_id(event: object) -> bool:
    """Provisional text needs none, and a `delete` without one is a mistake that the server must see."""
    if not isinstance(event, dict) or event.get("id") is not None:
        return False
    return event.get("final") is not False and str(event.get("type")).lower() != "delete"


class _Outage:
    def __init__(self, url: str, patience: float) -> None:
        self._url = url
        self._patience = patience
        self._failures = 0
        self._began = 0.0

    async def wait(self, error: Exception) -> None:
        self._began = self._began if self._failures else time.monotonic()
        self._failures += 1
        if time.monotonic() - self._began >= self._patience:
            raise Busy(f"{self._url}: {error}") from error
        await asyncio.sleep(pause_after(self._failures, LONGEST_PAUSE_SECONDS))


def _as_json(event: "Json | Event") -> Json:
    if isinstance(event, dict):
        return event

    from monitor.parsing import dump_event, parse_event

    return dump_event(parse_event(event))


def _error(status: int, detail: str) -> MonitorError:
    return Busy(detail) if status >= 500 or status == 429 else _ERRORS.get(status, MonitorError)(detail)


def _close_code(error: BaseException) -> int | None:
    return error.rcvd.code if isinstance(error, ConnectionClosed) and error.rcvd else None
