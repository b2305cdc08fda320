"""The corrected transcript: what the log amounts to once corrections, deletions and late events are in place."""

import sys
from bisect import bisect_left, bisect_right, insort
from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter

import orjson

from monitor.analyzer import Json, Turn
from monitor.events import Acknowledge, Configure, Delete, End, Event, MeetingInfo, Rename, Utterance
from monitor.language import Language, Text
from monitor.policy import Place

BEGINNING: Place = (-1e12, 0)  # before any time that an event can name
_place = attrgetter("place")


@dataclass(frozen=True, slots=True)
class Record:
    """One event in the log."""

    position: int
    seq: int
    """The number of the update that brought it."""
    event: Event
    arrived: float | None = None
    """The meeting's clock when it came in live, kept if the event needs a time and has none."""


@dataclass(slots=True, eq=False)
class Happened:
    """An event other than an utterance, at its place in the transcript."""

    place: Place
    event: Event
    arrived: float | None


@dataclass(slots=True, eq=False)
class Said:
    """An utterance at its place in the transcript."""

    place: Place
    arrived: float | None
    id: str
    speaker: str | None
    named: str | None
    """The speaker before any renaming."""
    text: Text
    start: float | None
    end: float | None
    reply_to: str | None
    url: str | None
    revision: int
    unknown_fields: Json | None
    source: bytes
    """The rest of the event as JSON, which takes a tenth of the memory of the event itself."""
    changed: int
    """The number of the last update that changed it."""
    values: Json = field(default_factory=dict)
    turn: Turn | None = None

    @property
    def event(self) -> Utterance:
        return Utterance.model_validate(orjson.loads(self.source) | {"text": self.text.raw})


Entry = Happened | Said


class Transcript:
    """Utterances stand in order of their start. An event without one stands after all that came before it."""

    def __init__(self, language: Language) -> None:
        self.entries: list[Entry] = []
        self.said: dict[str, Said] = {}
        self.deleted: dict[str, int] = {}
        """The update in which each utterance was deleted."""
        self.speakers: set[str | None] = set()
        """As utterances named them, before any renaming."""
        self.info = MeetingInfo()
        self.options: dict[str, Json] = {}
        self.latest: dict[str, Event] = {}
        """The last event of each type."""
        self.event_ids: set[tuple[str, str]] = set()
        self.ended_at: float | None = None
        self.origin: datetime | None = None
        """The first date seen, from which all dates are counted."""
        self._language = language
        self._names: dict[str, str] = {}
        self._latest_start = self.latest_time = BEGINNING[0]

    def apply(self, record: Record) -> Place | None:
        """Take in a record that has been screened. Returns the earliest place from which analysis is affected."""
        event = record.event
        if isinstance(event, Utterance):
            return self._say(event, record)
        if isinstance(event, Delete):
            self.deleted[event.id] = record.seq
            return self._delete(self.said.pop(event.id)) if event.id in self.said else None
        self.latest[event.type] = event
        if event.id:
            self.event_ids.add((event.type, event.id))
        match event:
            case Acknowledge():
                return None
            case Rename():
                return self._rename(event, record.seq)
            case Configure():
                for name, table in event.analyzers.items():
                    self.options[name] = {**self.options.get(name, {}), **table}
                return BEGINNING
            case MeetingInfo():
                self.info = self.info.updated(event)
            case End():
                self.ended_at = self.latest_time
        time = self._latest_start if self.ended_at is None else self.ended_at + 1
        return self._insert(Happened((time, record.position), event, record.arrived))

    def index_after(self, place: Place) -> int:
        return bisect_right(self.entries, place, key=_place)

    def utterances(self) -> list[Said]:
        return [entry for entry in self.entries if isinstance(entry, Said)]

    def turns(self) -> list[Turn]:
        """The utterances that a fold has reached."""
        return [said.turn for said in self.utterances() if said.turn]

    def name_of(self, speaker: str | None) -> str | None:
        return speaker and self._names.get(speaker, speaker)

    def seconds(self, time: float | datetime | None) -> float | None:
        return (time - (self.origin or time)).total_seconds() if isinstance(time, datetime) else time

    def _say(self, utterance: Utterance, record: Record) -> Place:
        assert utterance.id is not None
        if self.origin is None:
            self.origin = next((time for time in (utterance.start, utterance.end) if isinstance(time, datetime)), None)
        start, end = self.seconds(utterance.start), self.seconds(utterance.end)
        named = utterance.speaker and sys.intern(utterance.speaker)
        self.speakers.add(named)
        old = self.said.get(utterance.id)
        time, position = self._remove(old) if old else (self._latest_start, record.position)
        if start is not None:
            time = start if self.ended_at is None else min(start, self.ended_at)
        self._latest_start = max(self._latest_start, time)
        self.latest_time = max(self.latest_time, time if end is None else end)
        said = self.said[utterance.id] = Said(
            place=(time, position),
            arrived=old.arrived if old else record.arrived,
            id=utterance.id,
            speaker=self.name_of(named),
            named=named,
            text=self._language.read(utterance.text),
            start=start,
            end=end,
            reply_to=utterance.reply_to,
            url=utterance.url,
            revision=utterance.revision,
            unknown_fields=utterance.model_extra or None,
            source=utterance.model_dump_json(exclude_unset=True, exclude={"text"}).encode(),
            changed=record.seq,
        )
        return min(old.place, self._insert(said)) if old else self._insert(said)

    def _delete(self, said: Said) -> Place:
        earliest = self._remove(said)
        if self.info.kind != "forum":
            return earliest
        self.info = _without_post(self.info, said.text.raw)
        for entry in self.entries:
            if isinstance(entry, Happened) and isinstance(info := entry.event, MeetingInfo):
                entry.event = _without_post(info, said.text.raw)
                earliest = earliest if entry.event is info else min(earliest, entry.place)
        return earliest

    def _rename(self, rename: Rename, seq: int) -> Place | None:
        self._names.setdefault(rename.speaker, rename.speaker)
        self._names = {given: rename.to if name == rename.speaker else name for given, name in self._names.items()}
        renamed = [said for said in self.utterances() if said.speaker == rename.speaker]
        for said in renamed:
            said.speaker, said.changed = rename.to, seq
        return renamed[0].place if renamed else None

    def _insert(self, entry: Entry) -> Place:
        insort(self.entries, entry, key=_place)
        return entry.place

    def _remove(self, entry: Entry) -> Place:
        del self.entries[bisect_left(self.entries, entry.place, key=_place)]
        if self.ended_at is None:  # a wrong time that is gone must not go on placing later events
            self._latest_start = self.entries[-1].place[0] if self.entries else BEGINNING[0]
            if _last_moment(entry) == self.latest_time > self._latest_start:
                self.latest_time = max(map(_last_moment, self.entries), default=BEGINNING[0])
        return entry.place


def _last_moment(entry: Entry) -> float:
    return entry.end if isinstance(entry, Said) and entry.end is not None else entry.place[0]


def anchor_without(anchor: str, post: str) -> str:
    """A thread's anchor ends with its opening post, so deleting that post must cut it from there too."""
    rest = anchor.removesuffix(post)
    return rest.rstrip() if rest != anchor and not rest[-1:].strip() else anchor


def _without_post(info: MeetingInfo, post: str) -> MeetingInfo:
    anchor = info.anchor and anchor_without(info.anchor, post)
    return info if anchor == info.anchor else info.model_copy(update={"anchor": anchor})
