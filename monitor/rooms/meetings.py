"""Where a hub's meetings run: in its own process, or on a cluster."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol, TypeVar

from monitor.engine import Engine
from monitor.events import Event, Role
from monitor.update import Update

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Batch:
    events: Sequence[Event]
    live: bool = True
    """Whether an utterance with no time is given its time of arrival."""
    may_create: bool = True
    """False for links, or a message in flight could bring a deleted meeting back."""


class Fate(Enum):
    DELETED = "deleted"
    MISSED = "missed"
    """Some of the meeting's updates may not have been told."""


@dataclass(frozen=True, slots=True)
class Tally:
    """What an update adds to the metrics. However many hubs are told of the update, one is told of this."""

    alert_kinds: list[str]
    failed_analyzers: list[str]

    @classmethod
    def of(cls, update: Update) -> "Tally | None":
        failed = [name for name, state in update.analyzers.items() if state["status"] == "failed"]
        return cls([alert.kind for alert in update.alerts], failed) if update.alerts or failed else None


News = Update | Tally | Fate | str
"""A string is a passing status, ready for viewers."""
Tell = Callable[[str, News], None]


class Meetings(Protocol):
    """Whatever happens to a meeting is passed to the `Tell` that this was made with."""

    async def submit(self, meeting: str, batch: Batch) -> Update: ...

    async def inspect(self, meeting: str, look: Callable[[Engine], T]) -> T: ...

    async def catch_up(self, meeting: str, after: int, role: Role) -> tuple[int, str]:
        """The present number and the update that leads there. News of the meeting is told from then on."""

    def unfollow(self, meeting: str) -> None:
        """Its last viewer has left."""

    def announce(self, meeting: str, text: str) -> None: ...

    async def delete(self, meeting: str, unchanged_since: float | None) -> None: ...

    def count_loaded(self) -> int: ...

    async def keep_house(self) -> None:
        """Runs until it is cancelled."""

    async def close(self) -> None:
        """Finish the work that has been taken on."""
