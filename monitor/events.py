"""The events of which a meeting is made. They are validated here, at the edge, and never change afterwards."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from monitor.agenda import Agenda
from monitor.script import Script
from monitor.shared import Shared

MAX_UTTERANCES = 200_000
MAX_TEXT_CHARACTERS = 100_000
MAX_ANCHOR_CHARACTERS = 500_000
MAX_SECONDS = 10**10  # room for Unix times, which some senders use as offsets

Kind = Literal["meeting", "coaching", "forum"]
Role = Literal["admin", "view", "contribute", "vote", "coach"]


def _number_as_text(value: object) -> object:
    return str(value) if type(value) is int else value


def _blank_as_none(value: object) -> object:
    return (value.strip() or None) if isinstance(value, str) else _number_as_text(value)


def _lower_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


_DURATION = TypeAdapter(timedelta)


def _read_time(value: object) -> float | datetime | None:
    if isinstance(value, str):
        value = _read_time_text(value.strip())
    if value is None:
        return None
    if isinstance(value, datetime):
        return value if value.tzinfo else value.replace(tzinfo=UTC)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= MAX_SECONDS:
        raise ValueError("must be seconds from the start (a finite number, 0 or more) or an ISO 8601 time")
    return float(value)


def _read_time_text(text: str) -> object:
    for read in (float, datetime.fromisoformat, lambda text: _DURATION.validate_python(text).total_seconds()):
        try:
            return read(text)
        except (ValueError, ValidationError):
            continue
    return text or None


_NO_NUL = r"^[^\x00]*$"  # PostgreSQL cannot hold that character in text

Id = Annotated[
    str,
    StringConstraints(min_length=1, max_length=500, pattern=_NO_NUL),
    BeforeValidator(_number_as_text, json_schema_input_type=Annotated[str, Field(min_length=1, max_length=500)] | int),
]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=_NO_NUL)]
Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS, allow_inf_nan=False)]
Time = Annotated[float | datetime | None, BeforeValidator(_read_time, json_schema_input_type=Seconds | str | None)]
Url = Annotated[str, StringConstraints(max_length=4000, pattern=r"^[Hh][Tt][Tt][Pp][Ss]?://")]


class Event(Shared, BaseModel):
    """Base of all events. One with an `id` can be sent again safely. Unknown fields are kept."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)

    senders: ClassVar[frozenset[Role]] = frozenset()
    """The link roles that may send this event. The admin may send any."""

    type: str
    id: Id | None = None

    def sent_by(self, link: str, name: str | None) -> Self:
        """The event as it is logged when it comes through a link, so that no one can act as someone else."""
        return self.model_copy(update={"id": f"{link}:{self.id}"}) if self.id else self


class MeetingInfo(Event):
    """What the meeting is about. Sent again, it changes the fields that it names from then on."""

    type: Literal["meeting"] = "meeting"
    title: Annotated[str, StringConstraints(max_length=1000, pattern=_NO_NUL)] | None = None
    kind: Annotated[Kind, BeforeValidator(_lower_case)] = "meeting"
    agenda: Agenda | None = None
    anchor: Annotated[str, StringConstraints(max_length=MAX_ANCHOR_CHARACTERS)] | None = None
    script: Script | None = None
    url: Url | None = None
    group: Name | None = Field(None, description="Joins the meetings of one team, or the threads of one forum.")

    def updated(self, change: "MeetingInfo") -> "MeetingInfo":
        named = change.model_fields_set - {"id"}
        return self.model_copy(update={name: value for name, value in change if name in named})


class Utterance(Event):
    """Something said or posted. The same `id` with a higher `revision` corrects it."""

    senders: ClassVar[frozenset[Role]] = frozenset({"contribute"})

    type: Literal["utterance"] = "utterance"
    text: Annotated[str, StringConstraints(max_length=MAX_TEXT_CHARACTERS)]
    speaker: Annotated[Name | None, BeforeValidator(_blank_as_none)] = None
    start: Time = None
    end: Time = None
    reply_to: Id | None = None
    url: Url | None = None
    final: bool = Field(True, description="False for provisional text, which is shown but not stored or analysed.")
    revision: int = Field(0, ge=0, lt=2**63)

    @model_validator(mode="after")
    def _times_agree(self) -> Self:
        if self.start is not None and self.end is not None:
            if isinstance(self.start, datetime) != isinstance(self.end, datetime):
                raise ValueError("start and end must both be seconds or both be dates")
            if self.end < self.start:  # type: ignore[operator]
                raise ValueError("end is before start")
        return self

    def sent_by(self, link: str, name: str | None) -> Self:
        return super().sent_by(link, name).model_copy(update={"speaker": name or self.speaker})


class Delete(Event):
    """Removes an utterance's words for good. Its id stays as a tombstone."""

    type: Literal["delete"] = "delete"
    id: Id


class Erase(Event):
    """Deletes everything that one speaker has said so far."""

    type: Literal["erase"] = "erase"
    speaker: Name


class End(Event):
    """Ends the meeting. Corrections, and utterances said before the end, are still taken."""

    type: Literal["end"] = "end"


class Tick(Event):
    """Time has passed in silence."""

    type: Literal["tick"] = "tick"
    time: Seconds


class Rename(Event):
    """Renames a speaker throughout the meeting. Renaming to another speaker's name merges the two."""

    type: Literal["rename"] = "rename"
    speaker: Name
    to: Name


class Acknowledge(Event):
    """Someone has seen an alert, and may say that it was wrong."""

    type: Literal["acknowledge"] = "acknowledge"
    alert: Id
    wrong: bool = False


class Snooze(Event):
    """No new alert of this kind for a while. Zero seconds ends a snooze."""

    type: Literal["snooze"] = "snooze"
    kind: Name
    seconds: Seconds = 300


class Configure(Event):
    """Changes this meeting's analyzer settings, by analyzer name. The whole meeting is analysed again."""

    type: Literal["settings"] = "settings"
    analyzers: dict[str, dict[str, Any]] = Field(default_factory=dict)
    versions: dict[str, str] = Field(default_factory=dict, description="The program and models in use, as a record.")


CORE_EVENTS: tuple[type[Event], ...] = (
    Utterance,
    MeetingInfo,
    Delete,
    Erase,
    End,
    Tick,
    Rename,
    Acknowledge,
    Snooze,
    Configure,
)


def type_name(event_class: type[Event]) -> str:
    return str(event_class.model_fields["type"].default)


def is_stored(event: Event) -> bool:
    return not isinstance(event, Utterance) or event.final
