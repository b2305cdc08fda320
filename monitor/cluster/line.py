"""A TCP connection that carries pickled messages. For each utterance, a call through Ray would cost many times more."""

import asyncio
import errno
import hmac
import pickle
import secrets
import socket
import struct
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial

PORTS = range(6700, 7000)
"""Within those that deploy/cluster/firewall.sh closes."""
GREETING_SECONDS = 10
GATHER_SECONDS = 0.002
MAX_UNSENT_BYTES = 128 * 2**20
LENGTH = struct.Struct("!Q")

_new_secret = partial(secrets.token_bytes, 32)


@dataclass(frozen=True)
class Address:
    """A pickle can run code, so each end reads none until the other has shown its secret."""

    host: str
    port: int
    callers_secret: bytes = field(default_factory=_new_secret, repr=False)
    listeners_secret: bytes = field(default_factory=_new_secret, repr=False)


class Line:
    """It hangs up on a peer that has left too much unread."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._gathered: list[object] = []
        self._timer: asyncio.TimerHandle | None = None

    def send(self, message: object) -> None:
        self._gathered.append(message)
        self._flush()

    def send_soon(self, message: object) -> None:
        """It goes with the messages that closely follow, and an object that they share is pickled once."""
        self._gathered.append(message)
        self._timer = self._timer or asyncio.get_running_loop().call_later(GATHER_SECONDS, self._flush)

    async def messages(self) -> AsyncIterator[object]:
        """Until either end hangs up."""
        with suppress(EOFError, OSError):
            while True:
                (length,) = LENGTH.unpack(await self._reader.readexactly(LENGTH.size))
                for message in pickle.loads(await self._reader.readexactly(length)):
                    yield message

    def close(self) -> None:
        self._writer.transport.abort()

    def _flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        messages, self._gathered, self._timer = self._gathered, [], None
        if self._writer.transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self.close()
        if not self._writer.is_closing():
            body = pickle.dumps(messages, pickle.HIGHEST_PROTOCOL)
            self._writer.write(LENGTH.pack(len(body)) + body)


async def listen(host: str, serve: Callable[[Line], Awaitable[None]]) -> tuple[asyncio.Server, Address]:
    listener = _free_port(host)
    address = Address(host, listener.getsockname()[1])

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(Line(reader, writer)) as line, suppress(OSError):
            async with asyncio.timeout(GREETING_SECONDS):
                await _expect(reader, address.callers_secret)
            writer.write(address.listeners_secret)
            await serve(line)

    return await asyncio.start_server(answer, sock=listener), address


async def dial(address: Address) -> Line:
    """Raises `OSError`."""
    async with asyncio.timeout(GREETING_SECONDS):
        reader, writer = await asyncio.open_connection(address.host, address.port)
        try:
            writer.write(address.callers_secret)
            await _expect(reader, address.listeners_secret)
        except BaseException:
            writer.close()
            raise
    return Line(reader, writer)


async def _expect(reader: asyncio.StreamReader, secret: bytes) -> None:
    with suppress(EOFError):
        if hmac.compare_digest(await reader.readexactly(len(secret)), secret):
            return
    raise ConnectionError("the other end does not share the secret")


def _free_port(host: str) -> socket.socket:
    for port in PORTS:
        try:
            listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise OSError(errno.EADDRINUSE, f"ports {PORTS[0]} to {PORTS[-1]} of {host} are all in use")
