"""Turns the state of a delivery into signals for the alert policy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from monitor.analyzers.adherence.delivery import Delivery
from monitor.clock import clock
from monitor.policy import Notice, Rule, Signal
from monitor.script import Avoid, Step
from monitor.shared import Shared

INCIDENT_SECONDS = 60  # how long the alert of a single event stays active
STEPS_NAMED = 3
LABEL_CHARACTERS = 80

_RULES = {"forbidden_phrase": Rule(severity="critical")}
_STRAYING = Rule(raise_at=0.55, clear_at=0.4, recovery=5, cooldown=20)


def label(step: Step) -> str:
    """Its title, or else the start of its wording."""
    return step.title or (step.text if len(step.text) <= LABEL_CHARACTERS else step.text[: LABEL_CHARACTERS - 1] + "…")


def _named(steps: Sequence[Step]) -> str:
    names = ", ".join(f"“{step.name}”" for step in steps[:STEPS_NAMED])
    return names + (f" and {len(steps) - STEPS_NAMED} more" if len(steps) > STEPS_NAMED else "")


def straying_signal(level: float, seconds: float, persistence: float, evidence: Sequence[str]) -> Signal:
    notice = Notice("The talk has left the script for a while.", "Bring the call back to the next step.", (*evidence,))
    return Signal("off_script", level, replace(_STRAYING, persistence=persistence), lambda: notice, seconds)


@dataclass(frozen=True, slots=True)
class _Condition(Shared):
    notice: Notice
    steps: frozenset[str] = frozenset()
    """It holds while any of these is outstanding."""
    until: float = 0
    """Or until this much has been said, in seconds."""


class Conditions:
    """What is wrong at present, by kind of alert and key."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, str], _Condition] = {}
        self._talked = 0.0

    def forbidden(self, phrase: Avoid, utterance: str) -> None:
        advice = f"Say “{phrase.instead}” instead." if phrase.instead else "Correct it before the call ends."
        notice = Notice(f"“{phrase.text}” is on the list of things not to say.", advice, (utterance,))
        self._incident("forbidden_phrase", f"{utterance}:{phrase.text}", notice)

    def out_of_order(self, step: Step, after: Step, evidence: tuple[str, ...]) -> None:
        message = f"“{step.name}” came after “{after.name}”, which the script puts later."
        self._incident("out_of_order", step.id, Notice(message, "Check that the later step still holds.", evidence))

    def no_deliverer(self, message: str) -> None:
        notice = Notice(message, "Choose who delivers the script, in the checklist.")
        self._held["no_deliverer", ""] = _Condition(notice, until=float("inf"))

    def lapse(self, kind: str | None = None) -> None:
        """Let the conditions of one kind pass, or all."""
        for name, condition in self._held.items():
            if kind in (None, name[0]):
                self._held[name] = _Condition(condition.notice)

    def review(self, delivery: Delivery, now: float | None, ended: bool, latest: tuple[str, ...]) -> None:
        """Steps that go missing together make one alert."""
        skipped = delivery.missing() if ended else delivery.skipped()
        if new := self._unreported("step_skipped", skipped):
            if not ended and (furthest := delivery.furthest()):
                message = f"The call has reached “{furthest.name}” without {_named(new)}."
                notice = Notice(message, "Go back to it, or tick it.", delivery.marks[furthest.id].evidence or latest)
            else:
                notice = Notice(f"The call ended without {_named(new)}.", "Follow it up, or tick it.", latest)
            self._held["step_skipped", new[0].id] = _Condition(notice, frozenset(step.id for step in new))
        for step in self._unreported("step_overdue", delivery.overdue(now)):
            notice = Notice(f"“{step.name}” was due by {clock(round(step.due or 0))}.", "Deliver it now.", latest)
            self._held["step_overdue", step.id] = _Condition(notice, frozenset({step.id}))
        outstanding = {"step_skipped": skipped, "step_overdue": delivery.missing()}
        for name, condition in self._held.items():
            if condition.steps:
                self._held[name] = replace(condition, steps=condition.steps & {s.id for s in outstanding[name[0]]})

    def signals(self, seconds: float) -> list[Signal]:
        """One for each condition. One that has passed is sent a last time, to clear its alert."""
        signals = [self._signal(kind, key, condition) for (kind, key), condition in self._held.items()]
        self._held = {name: condition for name, condition in self._held.items() if self._holds(condition)}
        self._talked += seconds
        return signals

    def _signal(self, kind: str, key: str, condition: _Condition) -> Signal:
        return Signal(kind, self._holds(condition), _RULES.get(kind, Rule()), lambda: condition.notice, key=key)

    def _holds(self, condition: _Condition) -> bool:
        return bool(condition.steps) or self._talked < condition.until

    def _incident(self, kind: str, key: str, notice: Notice) -> None:
        self._held[kind, key] = _Condition(notice, until=self._talked + INCIDENT_SECONDS)

    def _unreported(self, kind: str, steps: list[Step]) -> list[Step]:
        reported = {step for name, condition in self._held.items() if name[0] == kind for step in condition.steps}
        return [step for step in steps if step.id not in reported]
