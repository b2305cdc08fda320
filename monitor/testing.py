"""The contract that every analyzer keeps, as pytest tests that its author inherits.

class TestQuestions(AnalyzerContract):
    analyzer = Questions
"""

import random
from collections.abc import Iterable, Sequence
from copy import deepcopy
from gc import get_referents
from sys import getsizeof
from types import FunctionType, ModuleType
from typing import Any, ClassVar

from monitor.analyzer import Analyzer, Json
from monitor.events import type_name
from monitor.fold import Fold, Lineup, one_thread
from monitor.language import Language
from monitor.meeting import Meeting
from monitor.parsing import dump_event, parse_event, parse_events, vocabulary_of
from monitor.settings import Settings
from monitor.shared import Shared
from monitor.transcript import Record, Transcript

_WORK = "budget forecast invoice supplier launch schedule deadline testing hiring interview salary contract"
_PLAY = "holiday beach football weekend pizza guitar puppy mountain cinema birthday garden recipe"
_AWKWARD = ["", " ", "?!", "yeah", "<b>x</b> {0} %s", "😀", "会议的预算是多少", "1 2 3", "budget " * 3000]


def sample_talk(count: int, seed: int = 0, new_words: bool = False) -> list[Json]:
    """Timed utterances of four speakers, on the sample agenda with a digression in every sixty."""
    chance = random.Random(seed)
    talk = []
    for number in range(count):
        words = chance.choices((_PLAY if 35 <= number % 60 < 55 else _WORK).split(), k=4)
        if new_words:
            words[0] = "".join(chance.choices("bdfgklmnprt", k=7))
        text = "We should look at the {} and the {}, because the {} is in the {}.".format(*words)
        speaker = chance.choice(["Ana", "Ana", "Ben", "Cy", "Dee"])
        talk.append({"id": str(number), "speaker": speaker, "text": text, "start": number * 5, "end": number * 5 + 4})
    return talk


class AnalyzerContract:
    analyzer: ClassVar[type[Analyzer[Any]]]
    settings: ClassVar[Settings] = Settings()
    info: ClassVar[Json] = {
        "title": "Quarterly planning",
        "agenda": ["Budget forecast and supplier invoices", "Launch schedule and testing", "Hiring"],
        "script": {
            "speaker": "Ana",
            "steps": [{"id": "money", "text": "Look at the budget."}, {"id": "time", "text": "Agree a deadline."}],
        },
    }
    own_events: ClassVar[Sequence[Json]] = ()
    """Samples of the analyzer's own events. They are fed in the middle of the talk."""

    def test_its_own_events_survive_the_log(self) -> None:
        vocabulary = vocabulary_of([self.analyzer])
        assert self.analyzer.name.isidentifier()
        assert all(vocabulary[type_name(event)] is event for event in self.analyzer.events), "a type's name is taken"
        for event in parse_events(self.own_events, vocabulary):
            assert parse_event(dump_event(event), vocabulary).model_dump() == event.model_dump()

    def test_it_gives_the_same_live_and_in_one_batch(self) -> None:
        for kind in sorted(self.analyzer.kinds):
            live = self._meeting(kind)
            for event in self._events():
                live.feed(event)
            assert self._checked(live) == self._result(self._events(), kind)

    def test_it_never_looks_ahead(self) -> None:
        whole, part = self._result(sample_talk(90)), self._result(sample_talk(50))
        assert whole["utterances"][:50] == part["utterances"]

    def test_a_correction_gives_the_readings_of_the_corrected_transcript(self) -> None:
        events = self._events()
        meeting = self._meeting()
        meeting.feed_all(events)
        for index in (-5, -12):  # both refold from one checkpoint, which the first must leave unharmed
            events[index] = {**events[index], "text": "My puppy ate the pizza.", "revision": 1}
            meeting.feed(events[index])
        corrected, expected = self._checked(meeting), self._result(events)
        assert corrected["utterances"] == expected["utterances"]
        assert corrected[self.analyzer.name] == expected[self.analyzer.name]

    def test_it_copes_with_missing_and_awkward_input(self) -> None:
        bare: list[Json] = [{"text": event["text"]} for event in sample_talk(30)]
        awkward: list[Json] = [{"text": text, "speaker": "Ana", "start": 0, "end": 0} for text in _AWKWARD]
        for kind in sorted(self.analyzer.kinds):
            for info in ({}, self.info):
                for events in ([], bare, [*awkward, {"type": "tick", "time": 9000}]):
                    meeting = Meeting(settings=self.settings, analyzers=[self.analyzer], **{**info, "kind": kind})
                    meeting.feed_all(events)
                    meeting.end()
                    result = self._checked(meeting)
                    status = result["analyzers"][self.analyzer.name]
                    assert result[self.analyzer.name] is not None or status["reason"], "abstain with a reason"

    def test_its_state_stops_growing(self) -> None:
        language = Language(self.settings.model)
        transcript = Transcript(language)
        fold = Fold(Lineup({self.analyzer.name: self.analyzer}, {}, language))
        header = {**self.info, "type": "meeting", "kind": self._usual_kind()}
        sizes = []
        for position, event in enumerate(parse_events([header, *sample_talk(1500, new_words=True)]), 1):
            transcript.apply(Record(position, position, event))
            with one_thread():
                fold.step(transcript.entries[-1], transcript)
            if position % 750 == 0:
                fold.policy.episodes.clear()
                sizes.append(_bytes_held(deepcopy(fold)))
        assert not fold.failed
        assert sizes[1] <= max(1.5 * sizes[0], sizes[0] + self.growth_allowance)

    growth_allowance: ClassVar[int] = 20_000
    """Bytes that the state may gain between utterances 750 and 1,500, for an analyzer whose bound lies further on."""

    def _events(self) -> list[Json]:
        talk = sample_talk(90)
        return [*talk[:45], *self.own_events, *talk[45:]]

    def _usual_kind(self) -> str:
        return next(kind for kind in ("meeting", "coaching", "forum") if kind in self.analyzer.kinds)

    def _meeting(self, kind: str | None = None) -> Meeting:
        info = {**self.info, "kind": kind or self._usual_kind()}
        return Meeting(settings=self.settings, analyzers=[self.analyzer], **info)

    def _result(self, events: Iterable[Json], kind: str | None = None) -> Json:
        meeting = self._meeting(kind)
        meeting.feed_all(events)
        return self._checked(meeting)

    def _checked(self, meeting: Meeting) -> Json:
        result = meeting.result()
        status = result["analyzers"][self.analyzer.name]
        assert status["status"] != "failed", status["reason"]
        ids = {row["id"] for row in result["utterances"]}
        for alert in result["alerts"]:
            assert alert["message"] and alert["next_step"], "an alert says what happened and what to do"
            assert ids.issuperset(alert["evidence"]), "evidence points to utterances"
        return {name: value for name, value in result.items() if name != "seq"}


def _bytes_held(root: object) -> int:
    """The size of all that `root` reaches, short of code and of the inside of shared values."""
    seen, total, pending = set(), 0, [root]
    while pending:
        item = pending.pop()
        if id(item) not in seen and not isinstance(item, type | ModuleType | FunctionType):
            seen.add(id(item))
            total += getsizeof(item)
            pending += [] if isinstance(item, Shared) else get_referents(item)
    return total
