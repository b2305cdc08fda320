"""What a meeting or thread has been told to be about, and the judge's answer about one utterance."""

from dataclasses import dataclass
from math import exp
from typing import Literal

from monitor.analyzer import Options
from monitor.analyzers.drift.space import Context
from monitor.events import MeetingInfo, Name
from monitor.shared import Shared

Sensitivity = Literal["low", "normal", "high"]
Source = Literal["agenda", "document", "script", "title", "opening"]

MAX_DOCUMENT_PIECES = 128
MAX_TAUGHT = 48
OTHER_LANGUAGE = "This does not read as English, and relevance is judged only in English."


class DriftOptions(Options):
    sensitivity: Sensitivity = "normal"
    method: Literal["combined", "random-indexing"] = "combined"
    context: Context = "syntagmatic"
    """The word context of random indexing alone. The combined method uses both."""
    exempt: tuple[Name, ...] = ()
    """Conversations whose title or group holds one of these phrases are not judged."""


@dataclass(frozen=True, slots=True)
class Subject(Shared):
    title: str = ""
    agenda: tuple[str, ...] = ()
    document: str = ""
    script: str = ""

    @classmethod
    def of(cls, info: MeetingInfo) -> "Subject":
        script = "\n".join(step.text for step in info.script.steps) if info.script else ""
        return cls((info.title or "").strip(), tuple(info.agenda or ()), (info.anchor or "").strip(), script)

    @property
    def source(self) -> Source:
        given: dict[Source, object] = {
            "agenda": self.agenda,
            "document": self.document,
            "script": self.script,
            "title": self.title,
        }
        return next((name for name, part in given.items() if part), "opening")


def chance(odds: float) -> float:
    """From log-odds. Rounding never moves it across one half."""
    value = round(1 / (1 + exp(-max(-30, odds))), 3)
    return min(value, 0.499) if odds < 0 else value
