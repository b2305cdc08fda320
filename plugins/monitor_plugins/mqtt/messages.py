"""Messages to and from the broker, and their topics."""

from collections.abc import Mapping
from dataclasses import dataclass

import orjson

MAX_BATCH = 128


@dataclass(frozen=True, slots=True)
class Incoming:
    topic: str
    payload: bytes
    qos: int
    packet: int
    is_repeat: bool
    """The broker has tried to deliver it before, under the same packet number."""


@dataclass(frozen=True, slots=True)
class Batch:
    messages: list[Incoming]
    dropped: Mapping[str, int]
    """How many messages of QoS 0 found no room, by topic."""


@dataclass(frozen=True, slots=True)
class Outgoing:
    topic: str
    payload: bytes
    qos: int = 1
    retain: bool = False
    expiry: int | None = None


@dataclass(frozen=True, slots=True)
class Topics:
    prefix: str

    def of(self, meeting: str, name: str) -> str:
        return f"{self.prefix}/meetings/{meeting.replace('+', '%2B')}/{name}"  # + is a wildcard

    def meeting_in(self, topic: str) -> str:
        return topic.removeprefix(f"{self.prefix}/meetings/").partition("/")[0].replace("%2B", "+")

    @property
    def events(self) -> str:
        return f"{self.prefix}/meetings/+/events"

    def status(self, status: str) -> Outgoing:
        return Outgoing(f"{self.prefix}/status", status.encode(), retain=True)

    def about(self, meeting: str, name: str, value: object) -> Outgoing:
        return Outgoing(self.of(meeting, name), orjson.dumps(value))
