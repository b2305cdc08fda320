"""What the server takes on. Past these limits a sender is told to retry, so that memory stays bounded."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from monitor.errors import Busy, TooFast, TooLarge
from monitor.plugin import Access
from monitor.settings import Limits

MAX_WAITING_A_MEETING = 256
MAX_WAITING_MESSAGES = 4096
MAX_WAITING_EVENTS = 200_000
MAX_WAITING_BYTES = 128 * 2**20
BURST_SECONDS = 30


@dataclass
class Load:
    """A sum over the messages that are waiting or being analysed."""

    most: int
    now: int = 0

    @contextmanager
    def carrying(self, amount: int) -> Iterator[None]:
        if self.now + amount > self.most:
            raise Busy("the server has more work waiting than it can take; send again shortly")
        self.now += amount
        try:
            yield
        finally:
            self.now -= amount


class Admission:
    def __init__(self, limits: Limits) -> None:
        self.messages = Load(MAX_WAITING_MESSAGES)
        self._events = Load(MAX_WAITING_EVENTS)
        self.bytes = Load(MAX_WAITING_BYTES)
        self._limits = limits
        self._arrivals: dict[str, list[float]] = {}
        self._paid_until: dict[str, float] = {}

    @contextmanager
    def admitting(self, meeting: str, access: Access, events: int) -> Iterator[None]:
        if len(self._arrivals.get(meeting, ())) >= MAX_WAITING_A_MEETING:
            raise Busy("this meeting has too many requests waiting; send again shortly")
        self._charge(access, events)
        with self.messages.carrying(1), self._events.carrying(events):
            arrivals = self._arrivals.setdefault(meeting, [])
            arrivals.append(arrival := time.monotonic())
            try:
                yield
            finally:
                arrivals.remove(arrival)
                if not arrivals:
                    del self._arrivals[meeting]

    def waiting_seconds(self, meeting: str) -> float:
        """How long the meeting's oldest unfinished message has waited."""
        return time.monotonic() - self._arrivals[meeting][0] if meeting in self._arrivals else 0

    def _charge(self, access: Access, events: int) -> None:
        """Each event books its sender a little of the future, which may run `BURST_SECONDS` ahead."""
        if access.role != "admin":
            sender, rate = f"link {access.link}", self._limits.link_events_per_second
            if events > rate * BURST_SECONDS:
                raise TooLarge(f"a link can send at most {rate * BURST_SECONDS:,} events in one message")
        elif access.workspace:
            sender, rate = f"workspace {access.workspace}", self._limits.workspace_events_per_second
        else:
            return
        now = time.monotonic()
        paid_until = max(now, self._paid_until.get(sender, now))
        if paid_until > now + BURST_SECONDS:
            raise TooFast(f"this token may send {rate:,} events a second; send again shortly")
        self._paid_until[sender] = paid_until + max(1, events) / rate

    def sweep(self) -> None:
        now = time.monotonic()
        self._paid_until = {sender: until for sender, until in self._paid_until.items() if until > now}
