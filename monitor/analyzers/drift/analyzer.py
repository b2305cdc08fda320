"""The drift analyzer: chooses the judge, and learns from users."""

from collections.abc import Mapping
from typing import ClassVar

from monitor.analyzer import Abstention, Analyzer, Finding, Json, Lookup, Turn
from monitor.analyzers.drift.fitted import Fitted, shipped
from monitor.analyzers.drift.passages import PassageMaker
from monitor.analyzers.drift.subject import MAX_TAUGHT, OTHER_LANGUAGE, DriftOptions, Subject
from monitor.analyzers.drift.talk import Talk
from monitor.analyzers.drift.teaching import MAX_KEPT_SUBJECTS, KeptSubject, KeptSubjects, OnTopic
from monitor.analyzers.drift.thread import Thread
from monitor.errors import BadInput
from monitor.events import Event, MeetingInfo
from monitor.language import Language
from monitor.language.words import split_words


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
        self._kept: list[KeptSubject] = []
        self._recalled: list[KeptSubject] = []
        self._accepted: list[str] = []
        self._judged = self._on_topic = 0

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
        if relevance is None:
            return Finding(signals=signals)
        weight = 1 if isinstance(self._judge, Thread) else len(turn.text.words)
        self._judged += weight
        self._on_topic += weight * (relevance >= 0.5)
        return Finding({"relevance": relevance, "on_topic": relevance >= 0.5}, signals)

    def check(self, event: Event) -> None:
        if isinstance(event, OnTopic) and event.keep and not self._group:
            raise BadInput("keep: this meeting has no group, so there are no later ones to keep it for")

    def handle(self, event: Event, now: float | None) -> Finding | None:
        if isinstance(event, KeptSubjects):
            fresh = [subject.passage(self._maker) for subject in event.subjects if subject not in self._recalled]
            self._recalled = event.subjects
            return Finding(signals=self._judge.accept(fresh, clears=False))
        if not isinstance(event, OnTopic):
            return None
        passages = [self._maker.whole(event.text)] if event.text else self._judge.doubted(event.utterance)
        ids = dict.fromkeys(id for passage in passages for id in passage.utterances)
        self._accepted = [*self._accepted, *ids][-MAX_TAUGHT:]
        if event.keep and passages:
            self._kept = [KeptSubject.of(passages), *self._kept][:MAX_KEPT_SUBJECTS]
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
            "on_topic_share": round(self._on_topic / max(1, self._judged), 2),
            "drifting": self._judge.drifting,
            "accepted": self._accepted,
            "anchor": self._subject.source,
            "method": "combined" if self._maker.embeds else "random-indexing",
            "sensitivity": self.options.sensitivity,
        }

    @classmethod
    def describe(cls, reading: Json) -> str:
        anchor = "opening talk" if reading["anchor"] == "opening" else reading["anchor"]
        return f"{reading['on_topic_share']:.0%} on topic, judged against the {anchor}."

    def memories(self) -> Mapping[str, Json]:
        subjects = [subject.model_dump() for subject in self._kept]
        return {self._group: {"subjects": subjects}} if self._group and subjects else {}

    @classmethod
    def recall(cls, options: DriftOptions, info: MeetingInfo, lookup: Lookup) -> Event | None:
        memories = lookup(info.group) if info.group else ()
        subjects = [subject for memory in memories for subject in memory["subjects"]]
        return KeptSubjects(subjects=subjects[:MAX_KEPT_SUBJECTS]) if subjects else None
