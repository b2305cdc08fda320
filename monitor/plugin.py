"""The connections to the outside that a plugin can add: file readers, sources and sinks."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol

from monitor.analyzer import Json, Options, OptionsT
from monitor.documents import document_text, unpack
from monitor.errors import BadInput, TooLarge
from monitor.events import Event, MeetingInfo, Role

if TYPE_CHECKING:
    from fastapi import APIRouter

    from monitor.alerts import FiledAlert
    from monitor.settings import Settings
    from monitor.update import Update

MAX_TRANSCRIPT_BYTES = 200 * 2**20
HEAD_BYTES = 4096


@dataclass
class InputFile:
    """A file or folder to read. Its content is loaded on first use and shared between readers."""

    path: Path
    settings: "Settings"
    info: MeetingInfo = field(default_factory=MeetingInfo)
    """What the user said about the meeting apart from this file, such as its agenda."""
    progress: Callable[[float], None] = lambda share: None
    """A slow reader reports the share that it has done, from 0 to 1."""

    @cached_property
    def head(self) -> bytes:
        """The first bytes. Empty for a folder."""
        if self.path.is_dir():
            return b""
        with self.path.open("rb") as file:
            return file.read(HEAD_BYTES)

    @cached_property
    def data(self) -> bytes:
        if self.path.is_dir():
            return b""
        if self.path.stat().st_size > MAX_TRANSCRIPT_BYTES:
            raise TooLarge(f"a transcript can have at most {MAX_TRANSCRIPT_BYTES // 2**20} MB")
        return unpack(self.path.read_bytes())

    @cached_property
    def text(self) -> str:
        """The text of a plain, Word or PDF file. Empty for anything else."""
        try:
            return document_text(self.data)
        except TooLarge:
            raise
        except BadInput:
            return ""


@dataclass
class Conversation:
    events: Iterable[Event | Json]
    name: str | None = None
    """Tells apart the conversations of a file that holds several."""


class Reader(Generic[OptionsT]):
    """Turns one family of files into events."""

    name: ClassVar[str]
    options_class: ClassVar[type[Options]] = Options
    priority: ClassVar[int] = 50
    """Readers are asked from the highest to the lowest, and the first that recognises a file reads it."""

    def __init__(self, options: OptionsT) -> None:
        self.options = options

    def recognises(self, file: InputFile) -> bool:
        """Decide by content, not by name."""
        raise NotImplementedError

    def read(self, file: InputFile) -> Iterable[Conversation]:
        """Raise `BadInput`, naming the line, for what cannot be read."""
        raise NotImplementedError


@dataclass(frozen=True, slots=True)
class Access:
    """Who is asking: the admin, the admin of one workspace, or the holder of a link to one meeting."""

    role: Role
    meeting: str | None = None
    link: str | None = None
    """The id of the link or workspace token."""
    name: str | None = None
    workspace: str | None = None


ADMIN = Access("admin")


class Gateway(Protocol):
    """The running monitor, as sources and sinks see it. Its errors are those of `monitor.errors`."""

    settings: "Settings"

    async def submit(
        self, meeting: str, events: Sequence[Event | Json], access: Access = ADMIN, live: bool = True
    ) -> "Update":
        """Add events, all or none, creating the meeting if need be. Returns once they are committed.

        A `live` utterance with no time is given its time of arrival. After `Busy`, send the same events again.
        """

    async def result(self, meeting: str, role: Role = "admin") -> Json:
        """The result so far."""

    def watch(
        self, meeting: str, after: int = 0, access: Access = ADMIN
    ) -> AbstractAsyncContextManager[AsyncIterator[str]]:
        """A meeting's updates, as JSON text: `async with gateway.watch(id) as viewer: async for text in viewer`."""

    def announce(self, meeting: str, topic: str, status: Json) -> None:
        """Show a passing status, such as a microphone's level, to a meeting's viewers. It is not stored."""

    async def alerts_after(self, position: int, limit: int = 100) -> "list[FiledAlert]":
        """All meetings' alerts in the order raised. A sink that saves its position misses none across restarts."""

    async def last_alert_position(self) -> int:
        """The last from before this server started, where a sink begins that wants only the alerts yet to come."""

    def report(self, plugin: str, problem: str | None) -> None:
        """Show a plugin as failed while it deals with a problem itself. None says that it is well again."""

    async def load(self, key: str) -> Any:
        """What `save` stored under this key, or None."""

    async def save(self, key: str, value: Any) -> None:
        """Keep a small JSON value across restarts. None removes it. Begin the key with the plugin's name."""


class Service(Generic[OptionsT]):
    """What sources and sinks have in common: they live as long as the server."""

    name: ClassVar[str]
    options_class: ClassVar[type[Options]] = Options

    def __init__(self, options: OptionsT, gateway: Gateway) -> None:
        self.options = options
        self.gateway = gateway

    async def run(self) -> None:
        """Runs until the server stops and cancels it. If it raises, it is shown as failed and started again."""

    @classmethod
    def checks(cls, options: OptionsT, settings: "Settings") -> Mapping[str, Callable[[], str]]:
        """What `doctor` tries, by name. Each says what it found, or raises a `MonitorError` that says what to do."""
        return {}


class Source(Service[OptionsT]):
    """Brings events in, by running beside the server, by adding routes to it, or both."""

    def routes(self) -> "APIRouter | None":
        """Routes to add to the server. They check access themselves, for instance with `monitor.server.require`."""
        return None


class Sink(Service[OptionsT]):
    """Takes every meeting's updates out, in order, from a queue of its own, so that it never holds up a meeting."""

    async def deliver(self, meeting: str, update: "Update") -> None:
        raise NotImplementedError

    async def forget(self, meeting: str) -> None:
        """The meeting has been deleted. Remove what can be removed of what was delivered."""
