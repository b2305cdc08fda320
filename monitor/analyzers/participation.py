"""Who talks, for how long and how fast, who is cut off, and who has gone quiet."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from heapq import nlargest
from math import log
from typing import NamedTuple

from pydantic import Field

from monitor.analyzer import Abstention, Analyzer, Finding, Json, Options, Turn
from monitor.analyzers.attribution import TOO_FEW_NAMED, Attribution
from monitor.events import Kind, MeetingInfo
from monitor.language import Language
from monitor.policy import Notice, Rule, Severity, Signal
from monitor.script.model import EVERYONE
from monitor.shared import Shared

MAX_SPEAKERS = 500
LISTED_SPEAKERS = 20
SMALL_GROUP = 12  # in a larger one, most people are there to listen
FLOOR_WORDS = 4  # fewer are a "yeah, right", which takes the floor from no one
MONOLOGUE_PAUSE_SECONDS = 20
MIN_OVERLAP_SECONDS = 1
MIN_TAKEOVER_SECONDS = 2
INTERRUPTION_SPAN_SECONDS = 300
MAX_INTERRUPTIONS = 20
MIN_PACE_SECONDS = 10
PACE_MEMORY_SECONDS = 60
MIN_SHARE_SECONDS = 600
CLEARS_AT = {"monologue": 1, "silence": 1, "dominance": 0.9, "pace": 0.85, "interruptions": 0.5}

_Condition = tuple[str, str, float, Callable[[], Notice]]
"""The alert's kind, its key, the level, and what it would say."""


class Limits(NamedTuple):
    monologue_seconds: float
    silence_seconds: float
    share: float
    interruptions: int
    words_per_minute: float


# A coach should hand the floor back sooner. A forum's posts have no length in time, and it gets no alerts.
LIMITS: dict[Kind, Limits] = {"meeting": Limits(240, 900, 0.75, 3, 260), "coaching": Limits(120, 300, 0.8, 3, 240)}


class ParticipationOptions(Options):
    """A limit that is not set follows the meeting's kind."""

    alerts: bool = True
    severity: Severity = "info"
    monologue_seconds: float | None = Field(None, gt=0)
    silence_seconds: float | None = Field(None, gt=0)
    share: float | None = Field(None, gt=0, le=1, description="One person's share of all talk, after ten minutes.")
    interruptions: int | None = Field(None, ge=2, le=MAX_INTERRUPTIONS, description="By one person in five minutes.")
    words_per_minute: float | None = Field(None, gt=0)


@dataclass(frozen=True, slots=True)
class _Mark(Shared):
    id: str
    talked: float
    """How much talk there had been by then. Unlike the clock, it stands still during a break."""


@dataclass(slots=True)
class _Speaker:
    name: str
    last: _Mark
    talk: float = 0
    utterances: int = 0
    timed_words: int = 0
    timed_seconds: float = 0
    recent_words: float = 0
    recent_seconds: float = 0
    longest_turn: float = 0
    interruptions: int = 0
    interrupted: int = 0
    recent_cuts: tuple[_Mark, ...] = ()

    def __deepcopy__(self, memo: object) -> "_Speaker":
        return replace(self)  # no field changes in place


@dataclass(slots=True)
class _Floor:
    """One person's run of talk, which others' short responses do not break."""

    speaker: str
    first: str
    start: float
    end: float


class Participation(Analyzer[ParticipationOptions]):
    """Share is of seconds, of words where there are no times, and of posts in a forum."""

    name = "participation"
    options_class = ParticipationOptions

    def __init__(self, options: ParticipationOptions, language: Language) -> None:
        super().__init__(options, language)
        self._speakers: dict[str, _Speaker] = {}  # least recently heard first
        self._limits: Limits | None = None
        self._attribution = Attribution()
        self._talk = 0.0
        self._timed = False
        self._floor: _Floor | None = None
        self._top: _Speaker | None = None
        self._coach: str | None = None
        self._rules = {kind: Rule(1, level, severity=options.severity) for kind, level in CLEARS_AT.items()}

    def configure(self, info: MeetingInfo, now: float | None) -> None:
        chosen = self.options.model_dump(include=set(Limits._fields), exclude_none=True)
        self._limits = LIMITS[info.kind]._replace(**chosen) if info.kind in LIMITS else None
        coach = info.script.speaker if info.kind == "coaching" and info.script else None
        self._coach = coach.casefold() if coach and coach.casefold() != EVERYONE else None

    def hear(self, turn: Turn) -> Finding | None:
        self._attribution.add(turn)
        if turn.speaker is None:
            return None
        talk = turn.seconds if self._limits else 1
        self._talk += talk
        mark = _Mark(turn.id, self._talk)
        speaker = self._speakers.pop(turn.speaker, None) or _Speaker(turn.speaker, mark)
        if len(self._speakers) == MAX_SPEAKERS:
            del self._speakers[min(self._speakers, key=lambda name: self._speakers[name].talk)]
        self._speakers[speaker.name] = speaker
        speaker.talk += talk
        speaker.utterances += 1
        speaker.last = mark
        if self._top is None or speaker.talk > self._top.talk:
            self._top = speaker
        if self._limits is None or turn.start is None:
            return None
        self._timed = True
        if len(turn.text.words) >= FLOOR_WORDS:
            self._time_pace(speaker, turn)
            self._follow_floor(speaker, turn, turn.start)
        conditions = (
            self._conditions(speaker, self._limits) if self.options.alerts and self._attribution.is_enough else ()
        )
        signals = [Signal(kind, level, self._rules[kind], say, key=key) for kind, key, level, say in conditions]
        return Finding(signals=signals)

    def reading(self) -> Json | Abstention:
        if not self._talk or not self._attribution.is_enough:
            return TOO_FEW_NAMED
        listed = nlargest(LISTED_SPEAKERS, self._speakers.values(), key=lambda speaker: speaker.talk)
        return {
            "measure": "posts" if self._limits is None else "seconds" if self._timed else "words",
            "speaker_count": len(self._speakers),
            "balance": self._balance(),
            "speakers": [self._row(speaker) for speaker in listed],
        }

    @classmethod
    def describe(cls, reading: Json) -> str:
        shares = ", ".join(f"{row['name']} {row['share']:.0%}" for row in reading["speakers"][:5])
        return shares if reading["balance"] is None else f"{shares}; balance {reading['balance']:.2f}"

    def _row(self, speaker: _Speaker) -> Json:
        paced = speaker.timed_seconds >= MIN_PACE_SECONDS
        return {
            "name": speaker.name,
            "share": round(speaker.talk / self._talk, 3),
            "utterances": speaker.utterances,
            "words_per_minute": round(60 * speaker.timed_words / speaker.timed_seconds) if paced else None,
            "longest_turn": round(speaker.longest_turn) if self._timed else None,
            "silent_for": round(self._talk - speaker.last.talked) if self._timed else None,
            "interruptions": speaker.interruptions if speaker.timed_seconds else None,
            "interrupted": speaker.interrupted if speaker.timed_seconds else None,
        }

    def _balance(self) -> float | None:
        """Normalised entropy: 1 when all talk equally, near 0 when one does all the talking."""
        talks = [speaker.talk for speaker in self._speakers.values() if speaker.talk]
        if len(talks) < 2:
            return None
        total = sum(talks)
        return round(sum(talk / total * log(total / talk) for talk in talks) / log(len(self._speakers)), 3)

    @staticmethod
    def _time_pace(speaker: _Speaker, turn: Turn) -> None:
        if turn.end is not None and turn.seconds:
            speaker.timed_words += len(turn.text.words)
            speaker.timed_seconds += turn.seconds
            kept = max(0, 1 - turn.seconds / PACE_MEMORY_SECONDS)
            speaker.recent_words = kept * speaker.recent_words + len(turn.text.words)
            speaker.recent_seconds = kept * speaker.recent_seconds + turn.seconds

    def _follow_floor(self, speaker: _Speaker, turn: Turn, start: float) -> None:
        floor, end = self._floor, start + turn.seconds
        if floor and floor.speaker == speaker.name and start - floor.end <= MONOLOGUE_PAUSE_SECONDS:
            floor.end = max(floor.end, end)
        else:
            if floor and turn.end is not None:
                if end <= floor.end:
                    return  # an aside, which the other talked through
                took_over = floor.end - start >= MIN_OVERLAP_SECONDS and end - floor.end >= MIN_TAKEOVER_SECONDS
                if took_over and floor.speaker in self._speakers:
                    speaker.interruptions += 1
                    self._speakers[floor.speaker].interrupted += 1
                    speaker.recent_cuts = (*speaker.recent_cuts[1 - MAX_INTERRUPTIONS :], speaker.last)
            floor = self._floor = _Floor(speaker.name, turn.id, start, end)
        speaker.longest_turn = max(speaker.longest_turn, floor.end - floor.start)

    def _conditions(self, speaker: _Speaker, limits: Limits) -> Iterator[_Condition]:
        """Each level is a share of its limit."""
        if floor := self._floor:
            length = (floor.end - floor.start) * self._should_yield(floor.speaker)
            yield "monologue", "", length / limits.monologue_seconds, partial(_monologue, floor)
        if self._talk >= MIN_SHARE_SECONDS and len(self._speakers) > 1 and (top := self._top):
            share = top.talk / self._talk * self._should_yield(top.name)
            yield "dominance", "", share / limits.share, partial(_dominance, top, share)
        if speaker.recent_seconds >= PACE_MEMORY_SECONDS / 2:
            pace = 60 * speaker.recent_words / speaker.recent_seconds
            yield "pace", speaker.name, pace / limits.words_per_minute, partial(_pace, speaker, pace)
        cuts = [cut for cut in speaker.recent_cuts if self._talk - cut.talked <= INTERRUPTION_SPAN_SECONDS]
        yield "interruptions", speaker.name, len(cuts) / limits.interruptions, partial(_interruptions, speaker, cuts)
        for other in self._speakers.values() if len(self._speakers) <= SMALL_GROUP else ():
            if (silence := self._talk - other.last.talked) < limits.silence_seconds:
                break
            yield "silence", other.name, 1, partial(_silence, other, silence)
        yield "silence", speaker.name, 0, partial(_silence, speaker, 0)

    def _should_yield(self, name: str) -> bool:
        """In coaching, it is welcome that the other person talks at length."""
        return self._coach in (None, name.casefold())


def _minutes(seconds: float) -> str:
    return f"{seconds / 60:.0f} minutes" if seconds >= 100 else f"{seconds:.0f} seconds"


def _monologue(floor: _Floor) -> Notice:
    message = f"{floor.speaker} has been talking for {_minutes(floor.end - floor.start)}."
    return Notice(message, "Stop for questions.", (floor.first,))


def _dominance(speaker: _Speaker, share: float) -> Notice:
    return Notice(f"{speaker.name} has done {share:.0%} of the talking.", "Hand over the floor.", (speaker.last.id,))


def _pace(speaker: _Speaker, pace: float) -> Notice:
    return Notice(f"{speaker.name} is speaking at {pace:.0f} words a minute.", "Slow down.", (speaker.last.id,))


def _interruptions(speaker: _Speaker, cuts: list[_Mark]) -> Notice:
    message = f"{speaker.name} has cut in {len(cuts)} times in {_minutes(INTERRUPTION_SPAN_SECONDS)}."
    return Notice(message, "Let people finish.", tuple(cut.id for cut in cuts))


def _silence(speaker: _Speaker, seconds: float) -> Notice:
    message = f"{speaker.name} has not been heard in {_minutes(seconds)} of talk."
    return Notice(message, f"Ask {speaker.name} for a view.", (speaker.last.id,))
