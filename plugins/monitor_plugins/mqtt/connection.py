"""One connection to the broker, whose messages are acknowledged only when we say so.

aiomqtt needs `add_reader`, which the default event loop of Windows lacks. So on every system it runs on a selector
loop in a thread of its own, and the server's loop can be of any kind.
"""

import asyncio
import socket
import ssl
import sys
from collections import Counter, deque
from collections.abc import AsyncIterator, Coroutine, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cache
from threading import Thread
from typing import Any, TypeVar

import aiomqtt
from paho.mqtt.client import ConnectFlags, MQTTMessage
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.subscribeoptions import SubscribeOptions

from monitor.errors import MonitorError
from monitor_plugins.mqtt.messages import MAX_BATCH, Batch, Incoming, Outgoing
from monitor_plugins.mqtt.options import MqttOptions

SESSION_SECONDS = 7 * 24 * 3600
KEEPALIVE_SECONDS = 30
MAX_UNACKNOWLEDGED = 65535
"""The most that MQTT allows. A broker drops what overflows its own queue, so a burst is safer here than there."""
MAX_WAITING_QOS_0 = 10_000
"""The broker does not hold these back. Past this number they are dropped, and the loss is reported."""

T = TypeVar("T")


class _Session(aiomqtt.Client):
    """Lives on the selector loop. aiomqtt 2 hides manual acknowledgement, so this reaches paho's client beneath it."""

    def __init__(self, options: MqttOptions, client_id: str, will: Outgoing) -> None:
        properties = _properties(
            PacketTypes.CONNECT, SessionExpiryInterval=SESSION_SECONDS, ReceiveMaximum=MAX_UNACKNOWLEDGED
        )
        super().__init__(
            **_login(options),
            identifier=client_id,
            clean_start=False,
            properties=properties,
            keepalive=KEEPALIVE_SECONDS,
            will=aiomqtt.Will(will.topic, will.payload, will.qos, will.retain),
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        )
        self.pending_calls_threshold = MAX_UNACKNOWLEDGED
        self.resumed = False
        self._waiting: deque[Incoming] = deque()
        self._dropped = Counter[str]()
        self._news = asyncio.Event()
        self._client.manual_ack_set(True)
        self._disconnected.add_done_callback(self._on_loss)

    async def listen(self, topic: str) -> None:
        # A retained event would otherwise come again with every reconnection.
        options = SubscribeOptions(qos=1, retainHandling=SubscribeOptions.RETAIN_SEND_IF_NEW_SUB)
        (granted,) = await self.subscribe(topic, options=options)
        if granted != 1:
            raise aiomqtt.MqttError(f"the broker did not grant QoS 1 on {topic}: {granted}")

    async def receive(self) -> Batch:
        while not self._waiting and not self._disconnected.done():
            self._news.clear()
            await self._news.wait()
        if self._disconnected.done():
            raise aiomqtt.MqttError("the connection was lost")
        dropped, self._dropped = self._dropped, Counter()
        return Batch([self._waiting.popleft() for _ in range(min(MAX_BATCH, len(self._waiting)))], dropped)

    async def send(self, messages: Iterable[Outgoing], acknowledging: Iterable[Incoming]) -> None:
        for received in acknowledging:
            self._client.ack(received.packet, received.qos)
        sending = [self.publish(one.topic, one.payload, one.qos, one.retain, _expiry(one.expiry)) for one in messages]
        for outcome in await asyncio.gather(*sending, return_exceptions=True):
            if outcome is not None:
                raise outcome

    def _on_connect(self, client: Any, userdata: Any, flags: ConnectFlags, *rest: Any) -> None:
        self.resumed = flags.session_present
        super()._on_connect(client, userdata, flags, *rest)

    def _on_message(self, client: Any, userdata: Any, message: MQTTMessage) -> None:
        if message.qos == 0 and len(self._waiting) >= MAX_WAITING_QOS_0:
            self._dropped[message.topic] += 1
        else:
            payload = bytes(message.payload)
            self._waiting.append(Incoming(message.topic, payload, message.qos, message.mid, bool(message.dup)))
        self._news.set()

    def _on_publish(self, *arguments: Any) -> None:
        # By default Mosquitto holds the next event until TCP has acknowledged this confirmation, 40 ms later.
        if sys.platform == "linux" and isinstance(own := self._client.socket(), socket.socket):
            own.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        super()._on_publish(*arguments)

    def _on_loss(self, disconnected: asyncio.Future[None]) -> None:
        if not disconnected.cancelled():
            disconnected.exception()  # `receive` reports it; unread, asyncio would log it
        self._news.set()


class Connection:
    """The session as the server's loop sees it."""

    def __init__(self, session: _Session, loop: asyncio.AbstractEventLoop) -> None:
        self._session = session
        self._loop = loop
        self.resumed = session.resumed
        """Whether the broker still had our session, and with it what was published while we were away."""

    async def receive(self) -> Batch:
        """The messages that are waiting, once there are any."""
        return await _on(self._loop, self._session.receive())

    async def send(self, messages: Sequence[Outgoing], acknowledging: Sequence[Incoming] = ()) -> None:
        """Returns once the broker has confirmed those of QoS 1, and thereby the acknowledgements before them."""
        if messages or acknowledging:
            await _on(self._loop, self._session.send(messages, acknowledging))


@asynccontextmanager
async def connected(options: MqttOptions, client_id: str, topic: str, will: Outgoing) -> AsyncIterator[Connection]:
    """Raises `aiomqtt.MqttError` or `OSError`. The will is published on leaving, too."""

    async def open_session() -> _Session:
        return await _Session(options, client_id, will).__aenter__()

    async def close_session() -> None:
        with suppress(aiomqtt.MqttError):
            await session.send([will], ())
            await session.__aexit__(None, None, None)

    async with _selector_loop() as loop:
        session = await _on(loop, open_session())
        try:
            await _on(loop, session.listen(topic))
            yield Connection(session, loop)
        finally:
            await _on(loop, close_session())


def check_login(options: MqttOptions) -> str:
    """Logs in under an id of the broker's choosing, which leaves a running monitor's session alone."""

    async def log_in() -> None:
        async with aiomqtt.Client(**_login(options)):
            pass

    try:
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(log_in())
    except (aiomqtt.MqttError, OSError) as error:
        raise MonitorError(f"{options.host}: {error}. Check that the broker runs, and the [mqtt] settings.") from error
    return f"{options.host} accepts the login, {'with' if options.uses_tls else 'without'} TLS"


@asynccontextmanager
async def _selector_loop() -> AsyncIterator[asyncio.AbstractEventLoop]:
    loop, done = asyncio.SelectorEventLoop(), asyncio.Event()

    def run() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(done.wait())

    Thread(target=run, name="mqtt", daemon=True).start()
    try:
        yield loop
    finally:
        loop.call_soon_threadsafe(done.set)


async def _on(loop: asyncio.AbstractEventLoop, job: Coroutine[Any, Any, T]) -> T:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(job, loop))


def _login(options: MqttOptions) -> dict[str, Any]:
    return {
        "hostname": options.host,
        "port": options.port or (8883 if options.uses_tls else 1883),
        "username": options.username,
        "password": options.password.get_secret_value() if options.password else None,
        "protocol": aiomqtt.ProtocolVersion.V5,
        "tls_context": _tls_context(options) if options.uses_tls else None,
    }


def _tls_context(options: MqttOptions) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=options.ca_file)
    if options.certificate_file:
        context.load_cert_chain(options.certificate_file, options.key_file)
    return context


def _properties(packet_type: int, **values: int) -> Properties:
    properties = Properties(packet_type)  # type: ignore[no-untyped-call]
    for name, value in values.items():
        setattr(properties, name, value)
    return properties


@cache
def _expiry(seconds: int | None) -> Properties | None:
    return _properties(PacketTypes.PUBLISH, MessageExpiryInterval=seconds) if seconds else None
