"""What an analyzer is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from monitor.events import Event, Kind, MeetingInfo, Role
from monitor.language import Language, Text
from monitor.policy import Signal
from monitor.shared import Shared

Json = dict[str, Any]
Lookup = Callable[[str], Sequence[Json]]
"""Gives what other meetings remembered under a topic, newest first."""


@dataclass(frozen=True, slots=True, eq=False)
class Turn(Shared):
    """A final utterance, as analyzers see it."""

    id: str
    speaker: str | None
    text: Text
    start: float | None
    end: float | None
    now: float | None
    """The meeting's clock, which never runs back: the latest time said, arrived or ticked. None without times."""
    seconds: float
    """How long it took to say: from its times, or else estimated from its words. For weighting, not for showing."""
    reply_to: str | None = None
    parent: Text | None = None
    """The text of the earlier utterance that `reply_to` names."""
    url: str | None = None


@dataclass(slots=True)
class Finding:
    values: Json = field(default_factory=dict)
    """Values for this utterance, under the names in the analyzer's `fields`."""
    signals: list[Signal] = field(default_factory=list)
    """Observations for the alert policy, which decides when they become alerts."""


@dataclass(frozen=True, slots=True)
class Abstention:
    reason: str
    """What is missing, in words for the user."""


class Options(Shared, BaseModel):
    """Base of each plugin's settings, which are the table of its name in the settings file."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    enabled: bool = True


OptionsT = TypeVar("OptionsT", bound=Options)


class Analyzer(Generic[OptionsT]):
    """A deterministic fold over a meeting's events, with bounded state, no I/O and no clock of its own.

    Checkpoints are made with `copy.deepcopy`. Derive large constants from `Shared` to leave them out.
    `monitor.testing.AnalyzerContract` checks these rules.
    """

    name: ClassVar[str]
    """Its key in results and settings."""
    options_class: ClassVar[type[Options]] = Options
    kinds: ClassVar[frozenset[Kind]] = frozenset({"meeting", "coaching", "forum"})
    fields: ClassVar[tuple[str, ...]] = ()
    """The values that it adds to each utterance. They are null where it gives none."""
    events: ClassVar[tuple[type[Event], ...]] = ()
    """Event types that it adds to the meeting's vocabulary, and receives in `handle`."""
    audience: ClassVar[frozenset[Role]] = frozenset({"view"})
    """The link roles that see its reading and its alerts. The admin sees all."""

    def __init__(self, options: OptionsT, language: Language) -> None:
        self.options = options
        self.language = language

    def configure(self, info: MeetingInfo, now: float | None) -> None:
        """Called first, and again with the whole of `info` whenever any of it changes."""

    def hear(self, turn: Turn) -> Finding | None:
        """Take the next utterance."""
        return None

    def check(self, event: Event) -> None:
        """Refuse one of its own `events` with a `MonitorError`, before it is logged. It must change nothing.

        Earlier events of the same batch have been handled, but its utterances have not been heard yet.
        """

    def handle(self, event: Event, now: float | None) -> Finding | None:
        """Take a `Tick`, the `End`, or one of its own `events`."""
        return None

    def conclude(self, turns: Sequence[Turn]) -> None:
        """Called with the whole transcript just before `End` is handled, for readings that cover all of it."""

    def reading(self) -> Json | Abstention:
        """The present state, for people. Called after every live utterance, so keep it cheap and small."""
        raise NotImplementedError

    @classmethod
    def describe(cls, reading: Json) -> str | None:
        """A reading in one plain line, for the terminal."""
        return None

    def deadline(self) -> float | None:
        """The time on the meeting's clock at which it needs a `Tick`, should no one speak before then."""
        return None

    def memories(self) -> Mapping[str, Json]:
        """What later meetings may `recall`, by topic. Asked after the end, corrections and its own events."""
        return {}

    @classmethod
    def recall(cls, options: OptionsT, info: MeetingInfo, lookup: Lookup) -> Event | None:
        """Bring in what lies outside the meeting, as one of its own `events`, so that it is in the log too.

        Called when the meeting is created and when its information or settings change. It alone may read files.
        """
        return None
