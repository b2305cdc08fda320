"""All analyzers and the alert policy, stepped over a transcript one entry at a time."""

import logging
from collections.abc import Callable, Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import orjson
from threadpoolctl import ThreadpoolController

from monitor.analyzer import Abstention, Analyzer, Finding, Json, Turn
from monitor.errors import MonitorError
from monitor.events import End, Event, MeetingInfo, Snooze, Tick
from monitor.language import Language
from monitor.policy import Moment, Policy
from monitor.registry import describe_failure
from monitor.settings import parse_options
from monitor.shared import Shared
from monitor.transcript import BEGINNING, Entry, Said, Transcript

WORDS_PER_SECOND = 2.5

log = logging.getLogger(__name__)
T = TypeVar("T")
AnyAnalyzer = Analyzer[Any]

one_thread = partial(ThreadpoolController().select(user_api="blas").limit, limits=1)
"""Step a fold within this. Analyzers multiply small matrices, for which more threads only spin."""


class Lineup(Shared):
    """The analyzers that a meeting may use, and what they are built from."""

    def __init__(self, classes: Mapping[str, type[AnyAnalyzer]], options: Mapping[str, Json], language: Language):
        self.classes = {name: cls for name, cls in classes.items() if options.get(name, {}).get("enabled", True)}
        self._options = dict(options)
        self._language = language

    def options(self, name: str) -> Any:
        return parse_options(name, self.classes[name].options_class, self._options.get(name, {}))

    def build(self, name: str) -> AnyAnalyzer:
        return self.classes[name](self.options(name), self._language)


class Fold:
    """An analyzer that raises is taken out and reported, and the others go on."""

    def __init__(self, lineup: Lineup) -> None:
        self.lineup = lineup
        self.policy = Policy()
        self.moment = Moment(BEGINNING)
        self.steps = 0
        self.failed: dict[str, str] = {}
        self._analyzers: dict[str, AnyAnalyzer] = {}
        self._info = MeetingInfo()
        self._configure()

    def step(self, entry: Entry, transcript: Transcript) -> Json:
        """Returns the values that the analyzers give the entry, if it is an utterance."""
        self.steps += 1
        if isinstance(entry, Said):
            return self._hear(entry, transcript)
        event = entry.event
        self.moment = replace(self.moment, place=entry.place)
        self._advance_clock(event.time if isinstance(event, Tick) else entry.arrived)
        if isinstance(event, MeetingInfo):
            self._info = self._info.updated(event)
            self._configure()
        elif isinstance(event, Snooze):
            self.policy.snoozed_until[event.kind] = self.moment.clock + event.seconds
        elif isinstance(event, End):
            turns = transcript.turns()
            self._each(lambda analyzer: analyzer.conclude(turns))
            self._handle(event)
            self.policy.close(entry.place)
        else:
            self._handle(event)
        return {}

    def analyzer(self, name: str) -> AnyAnalyzer | None:
        return self._analyzers.get(name)

    def check(self, events: Sequence[Event]) -> None:
        """Let analyzers refuse their own events, by trying the batch on copies."""
        for name, analyzer in list(self._analyzers.items()):
            if type(analyzer).check is not Analyzer.check and any(isinstance(e, analyzer.events) for e in events):
                try:
                    self._rehearse(deepcopy(analyzer), events)
                except MonitorError:
                    raise
                except Exception as error:
                    self.fail(name, error)

    def _rehearse(self, analyzer: AnyAnalyzer, events: Sequence[Event]) -> None:
        info = self._info
        for event in events:
            if isinstance(event, MeetingInfo):
                analyzer.configure(info := info.updated(event), self.moment.now)
            if isinstance(event, analyzer.events):
                analyzer.check(event)
            if isinstance(event, (End, *analyzer.events)):
                analyzer.handle(event, self.moment.now)

    def readings(self) -> dict[str, Json | Abstention]:
        return self._each(lambda analyzer: _checked(analyzer.reading()))

    def memories(self) -> dict[str, Json]:
        return self._each(lambda analyzer: _as_json(dict(analyzer.memories())))

    def deadline(self) -> float | None:
        deadlines = self._each(lambda analyzer: analyzer.deadline()).values()
        return min((time for time in deadlines if time is not None and time > self.moment.clock), default=None)

    def fail(self, name: str, error: Exception) -> None:
        log.error("The analyzer %s failed", name, exc_info=error)
        self.failed[name] = describe_failure(error)
        self._drop(name)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Fold":
        twin = copy(self)
        twin.policy, twin.failed = deepcopy(self.policy), dict(self.failed)
        twin._analyzers = dict(self._analyzers)
        twin._analyzers = twin._each(deepcopy)
        return twin

    def _hear(self, said: Said, transcript: Transcript) -> Json:
        self._advance_clock(next((time for time in (said.end, said.start, said.arrived) if time is not None), None))
        timed = said.start is not None and said.end is not None
        seconds = (said.end or 0) - (said.start or 0) if timed else len(said.text.words) / WORDS_PER_SECOND
        self.moment = Moment(said.place, said.id, self.moment.now, self.moment.talked + seconds)
        parent = transcript.said.get(said.reply_to or "")
        turn = said.turn = Turn(
            id=said.id,
            speaker=said.speaker,
            text=said.text,
            start=said.start,
            end=said.end,
            now=self.moment.now,
            seconds=seconds,
            reply_to=said.reply_to,
            parent=parent.text if parent and parent.place < said.place else None,
            url=said.url,
        )
        found = self._each(lambda analyzer: self._take(analyzer, analyzer.hear(turn)))
        return {name: value for values in found.values() for name, value in values.items()}

    def _handle(self, event: Event) -> None:
        def handle(analyzer: AnyAnalyzer) -> None:
            if isinstance(event, (Tick, End, *analyzer.events)):
                self._take(analyzer, analyzer.handle(event, self.moment.now))

        self._each(handle)

    def _take(self, analyzer: AnyAnalyzer, finding: Finding | None) -> Json:
        if finding is None:
            return {}
        for signal in finding.signals:
            self.policy.observe(analyzer.name, signal, self.moment)
        return _as_json(finding.values) if finding.values else {}

    def _configure(self) -> None:
        for name, analyzer_class in self.lineup.classes.items():
            if self._info.kind not in analyzer_class.kinds:
                self._drop(name)
            elif name not in self._analyzers and name not in self.failed:
                try:
                    self._analyzers[name] = self.lineup.build(name)
                except Exception as error:
                    self.fail(name, error)
        self._each(lambda analyzer: analyzer.configure(self._info, self.moment.now))

    def _advance_clock(self, time: float | None) -> None:
        if time is not None and (self.moment.now is None or time > self.moment.now):
            self.moment = replace(self.moment, now=time)

    def _each(self, call: Callable[[AnyAnalyzer], T]) -> dict[str, T]:
        results = {}
        for name, analyzer in list(self._analyzers.items()):
            try:
                results[name] = call(analyzer)
            except Exception as error:
                self.fail(name, error)
        return results

    def _drop(self, name: str) -> None:
        self._analyzers.pop(name, None)
        self.policy.close(self.moment.place, name)


def _checked(reading: Json | Abstention) -> Json | Abstention:
    return reading if isinstance(reading, Abstention) else _as_json(reading)


def _as_json(value: Json) -> Json:
    """A copy that shares nothing with the analyzer's state. What JSON cannot hold fails here, where it is isolated."""
    plain: Json = orjson.loads(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS))
    return plain
