"""The drift analyzer: chooses the judge, and learns from users."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from pydantic import Field, StringConstraints

from monitor.analyzer import Abstention, Analyzer, Finding, Json, Lookup, Turn
from monitor.analyzers.drift.fitted import Fitted, shipped
from monitor.analyzers.drift.passages import PassageMaker, keywords
from monitor.analyzers.drift.subject import MAX_TAUGHT, OTHER_LANGUAGE, DriftOptions, Subject
from monitor.analyzers.drift.talk import Talk
from monitor.analyzers.drift.thread import Thread
from monitor.errors import BadInput
from monitor.events import Event, Id, MeetingInfo
from monitor.language import Language
from monitor.language.words import split_words

MAX_KEPT_SUBJECTS = MAX_TAUGHT // 2
KEPT_WORDS = 12

Wording = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]


class OnTopic(Event):
    """ "This is on topic": an utterance, a subject in words or, with neither, what is being said now."""

    type: Literal["on_topic"] = "on_topic"
    utterance: Id | None = None
    text: Wording | None = None
    keep: bool = Field(False, description="Keep it for later meetings or threads of the same group.")


class KeptSubjects(Event):
    """What users have kept as on topic in earlier meetings or threads of this group."""

    type: Literal["kept_subjects"] = "kept_subjects"
    subjects: list[Wording] = Field(max_length=MAX_KEPT_SUBJECTS)


class Drift(Analyzer[DriftOptions]):
    name = "drift"
    options_class = DriftOptions
    fields = ("relevance", "on_topic")
    events = (OnTopic, KeptSubjects)
    fitted: ClassVar[Fitted | None] = None
    """Other weights than the shipped ones, for cross-validation."""

    def __init__(self, options: DriftOptions, language: Language) -> None:
        super().__init__(options, language)
        self._maker = PassageMaker(language, self.fitted or shipped(), embeds=options.method == "combined")
        self._judge: Talk | Thread = Talk(self._maker, options)
        self._subject = Subject()
        self._group: str | None = None
        self._is_exempt = False
        self._kept: list[str] = []
        self._recalled: list[str] = []

    def configure(self, info: MeetingInfo, now: float | None) -> None:
        names = f" {' '.join(split_words(info.title or ''))} | {' '.join(split_words(info.group or ''))} "
        self._is_exempt = any(f" {' '.join(split_words(phrase))} " in names for phrase in self.options.exempt)
        self._group = info.group
        judge = Thread if info.kind == "forum" else Talk
        if not isinstance(self._judge, judge):
            self._judge, self._subject, self._recalled = judge(self._maker, self.options), Subject(), []
        if (subject := Subject.of(info)) != self._subject:
            self._subject = subject
            self._judge.aim_at(subject)

    def hear(self, turn: Turn) -> Finding:
        relevance, signals = (None, []) if self._is_exempt else self._judge.hear(turn)
        if self._judge.drifting and (self._is_exempt or not self._judge.is_english):
            signals = self._judge.accept([], clears=True)
        return Finding({} if relevance is None else {"relevance": relevance, "on_topic": relevance >= 0.5}, signals)

    def check(self, event: Event) -> None:
        if isinstance(event, OnTopic) and event.keep and not self._group:
            raise BadInput("keep: this meeting has no group, so there are no later ones to keep it for")

    def handle(self, event: Event, now: float | None) -> Finding | None:
        if isinstance(event, KeptSubjects):
            fresh = [self._maker.whole(text) for text in event.subjects if text not in self._recalled]
            self._recalled = event.subjects
            return Finding(signals=self._judge.accept(fresh, clears=False))
        if not isinstance(event, OnTopic):
            return None
        passages = [self._maker.whole(event.text)] if event.text else self._judge.doubted(event.utterance)
        if event.keep and (wording := event.text or " ".join(keywords(passages, KEPT_WORDS))):
            self._kept = [wording, *self._kept][:MAX_KEPT_SUBJECTS]
        return Finding(signals=self._judge.accept(passages, clears=event.utterance is None and not event.text))

    def reading(self) -> Json | Abstention:
        if self._is_exempt:
            return Abstention("This is an open chat, in which any subject is welcome.")
        if not self._judge.is_english:
            return Abstention(OTHER_LANGUAGE)
        if (relevance := self._judge.relevance) is None:
            if self._subject.source == "opening":
                return Abstention("There is no agenda or title, so the opening talk will set the subject.")
            return Abstention("Too little has been said yet.")
        return {
            "relevance": relevance,
            "on_topic": relevance >= 0.5,
            "drifting": self._judge.drifting,
            "anchor": self._subject.source,
            "method": "combined" if self._maker.embeds else "random-indexing",
            "sensitivity": self.options.sensitivity,
        }

    @classmethod
    def describe(cls, reading: Json) -> str:
        anchor = "opening talk" if reading["anchor"] == "opening" else reading["anchor"]
        return f"{'Off' if reading['drifting'] else 'On'} topic at the end, judged against the {anchor}."

    def memories(self) -> Mapping[str, Json]:
        return {self._group: {"subjects": self._kept}} if self._group and self._kept else {}

    @classmethod
    def recall(cls, options: DriftOptions, info: MeetingInfo, lookup: Lookup) -> Event | None:
        memories = lookup(info.group) if info.group else ()
        subjects = list(dict.fromkeys(subject for memory in memories for subject in memory["subjects"]))
        return KeptSubjects(subjects=subjects[:MAX_KEPT_SUBJECTS]) if subjects else None
