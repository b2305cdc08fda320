"""The adherence analyzer. Its score builds on Anglin, Wong and Boguslav's similarity of a transcript to its script."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar, Literal

from pydantic import Field

from monitor.analyzer import Abstention, Analyzer, Finding, Json, Lookup, Options, Turn
from monitor.analyzers.adherence.alerts import Conditions, label
from monitor.analyzers.adherence.call import Call
from monitor.analyzers.adherence.delivery import Delivery, Mark
from monitor.analyzers.adherence.standing import MAX_CALLS, EarlierCall, EarlierCalls
from monitor.errors import BadInput
from monitor.events import End, Event, Kind, MeetingInfo, Name, Role
from monitor.language import Language
from monitor.policy import Signal
from monitor.script import Script
from monitor.script.model import MAX_DUE_SECONDS

BACKLOG_UTTERANCES = 200


class AdherenceOptions(Options):
    speaker: Name | None = Field(None, description="Who delivers the script, in place of the name in the script.")
    off_script_seconds: float = Field(10, gt=0, description="How long talk must stay off script to raise an alert.")


class SetStep(Event):
    """The supervisor ticks or unticks a step."""

    type: Literal["step"] = "step"
    step: Name
    done: bool = True


def _topic(script: Script) -> str:
    return f"script:{script.fingerprint}"


class Adherence(Analyzer[AdherenceOptions]):
    name = "adherence"
    options_class = AdherenceOptions
    kinds: ClassVar[frozenset[Kind]] = frozenset({"meeting", "coaching"})
    events = (SetStep, EarlierCalls)
    audience: ClassVar[frozenset[Role]] = frozenset({"view", "coach"})

    def __init__(self, options: AdherenceOptions, language: Language) -> None:
        super().__init__(options, language)
        self._call: Call | None = None
        self._conditions = Conditions()
        self._earlier: EarlierCalls | None = None
        self._topic = ""
        # A script that arrives or changes during the call is held against what was already said.
        self._backlog: deque[Turn | SetStep] = deque(maxlen=BACKLOG_UTTERANCES)
        self._latest: tuple[str, ...] = ()
        self._now: float | None = None
        self._origin = 0.0
        self._ended = False

    def configure(self, info: MeetingInfo, now: float | None) -> None:
        if info.script == (self._call and self._call.script):
            return
        self._call = None
        if info.script:
            self._topic = _topic(info.script)
            self._call = Call(info.script, self.options.speaker or info.script.speaker, self.language, self._conditions)
            for past in self._backlog:
                if isinstance(past, Turn):
                    self._call.hear(replace(past, text=self.language.read(past.text.raw)), 0)
                else:
                    self._call.set_by_hand(past.step, Mark((), None) if past.done else None)
        self._conditions.lapse()

    def hear(self, turn: Turn) -> Finding | None:
        if not self._origin and not self._now and turn.now is not None and turn.now > MAX_DUE_SECONDS:
            self._origin = turn.start or turn.now  # the sender counts in Unix time
        turn = replace(turn, now=self._elapsed(turn.now))
        self._backlog.append(replace(turn, text=self.language.read(turn.text.raw), parent=None))
        self._latest = (turn.id,)
        signals = self._call.hear(turn, self.options.off_script_seconds) if self._call else []
        return self._finding(signals, turn.now, turn.seconds)

    def check(self, event: Event) -> None:
        steps = self._call.script.steps if self._call else []
        if isinstance(event, SetStep) and all(step.id != event.step for step in steps):
            raise BadInput(f'step: this meeting has no script with a step "{event.step}"')

    def handle(self, event: Event, now: float | None) -> Finding | None:
        now = self._elapsed(now)
        if isinstance(event, EarlierCalls):
            self._earlier = event
        elif isinstance(event, SetStep):
            self._backlog.append(event)
            if self._call:
                self._call.set_by_hand(event.step, Mark((), now) if event.done else None)
        self._ended |= isinstance(event, End)
        return self._finding([], now, 0)

    def _elapsed(self, now: float | None) -> float | None:
        return None if now is None else now - self._origin

    def _finding(self, signals: list[Signal], now: float | None, seconds: float) -> Finding:
        self._now = now
        if self._call and (delivery := self._call.delivery):
            self._conditions.review(delivery, now, self._ended, self._latest)
        return Finding(signals=signals + self._conditions.signals(seconds))

    def deadline(self) -> float | None:
        delivery = self._call and self._call.delivery
        if not delivery or self._ended or self._now is None:
            return None
        coming = [step.due for step in delivery.missing() if step.due and step.due > self._now]
        return self._origin + min(coming) if coming else None

    def reading(self) -> Json | Abstention:
        if not self._call:
            return Abstention("This meeting has no script.")
        if not (delivery := self._call.delivery):
            return Abstention(self._call.absence())
        score = round(delivery.score(self._now, self._ended), 3)
        earlier = self._earlier if self._earlier and self._earlier.script == self._topic else None
        skipped = {step.id for step in delivery.skipped()}
        upcoming = sorted(delivery.missing(), key=lambda step: step.id in skipped)
        return {
            "score": score,
            "covered": delivery.covered(),
            "steps": self._checklist(delivery),
            "next": {"id": upcoming[0].id, "text": upcoming[0].text} if upcoming and not self._ended else None,
            "speaker": self._call.deliverer,
            "speaker_inferred": not self._call.named,
            "variant": delivery.variant.name,
            "standing": earlier and earlier.place(score, None if self._ended else max(0, len(self._call.stages) - 1)),
        }

    @classmethod
    def describe(cls, reading: Json) -> str:
        missing = [step["id"] for step in reading["steps"] if step["required"] and step["state"] != "done"]
        steps = f"{len(reading['covered'])} of {len(reading['steps'])} steps covered"
        return f"score {reading['score']:.2f}; {steps}" + (f"; missing {', '.join(missing[:8])}" if missing else "")

    def _checklist(self, delivery: Delivery) -> list[Json]:
        states = {step.id: "overdue" for step in delivery.overdue(self._now)}
        states |= {step.id: "skipped" for step in (delivery.missing() if self._ended else delivery.skipped())}
        return [
            {"id": step.id, "title": label(step), "required": step.required, "due": step.due}
            | (
                {"state": "done", "evidence": list(mark.evidence), "time": mark.time}
                if (mark := delivery.marks.get(step.id))
                else {"state": states.get(step.id, "open")}
            )
            for step in delivery.variant.steps
        ]

    def memories(self) -> Mapping[str, Json]:
        if not (self._ended and self._call) or isinstance(reading := self.reading(), Abstention):
            return {}
        script = self._call.script
        memory = {
            "script": script.fingerprint,
            "title": script.title or script.steps[0].name,
            "stages": self._call.stages,
        }
        return {self._topic: memory | {key: reading[key] for key in ("score", "covered", "speaker", "variant")}}

    @classmethod
    def recall(cls, options: AdherenceOptions, info: MeetingInfo, lookup: Lookup) -> Event | None:
        if not info.script or not (calls := lookup(_topic(info.script))[:MAX_CALLS]):
            return None
        return EarlierCalls(script=_topic(info.script), calls=[EarlierCall(**call) for call in calls])
