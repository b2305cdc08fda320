"""Small analyzers whose right answers can be worked out by eye."""

from typing import Literal

from monitor import Meeting, Settings
from monitor.analyzer import Analyzer, Finding, Options
from monitor.errors import Conflict
from monitor.events import Event, Tick
from monitor.policy import Notice, Rule, Signal

NO_MODEL = Settings(model="none")


class PetOptions(Options):
    word: str = "cat"


class Pets(Analyzer[PetOptions]):
    """Alerts on two utterances in a row about a cat. Its value depends on all earlier talk, and on its order."""

    name = "pets"
    options_class = PetOptions
    fields = ("trail",)
    heard = 0

    def __init__(self, options, language):
        super().__init__(options, language)
        self.trail, self.recent = 0, []

    def hear(self, turn):
        Pets.heard += 1
        self.trail = (self.trail * 31 + sum(f"{turn.speaker}{turn.text.raw}".encode())) % 1_000_003
        self.recent = [*self.recent[-1:], turn]

        def notice():
            keywords = tuple(word for one in self.recent for word in one.text.content)
            return Notice("Pets again.", "Move on.", tuple(one.id for one in self.recent), keywords)

        signal = Signal("pets", self.options.word in turn.text.words, Rule(persistence=2), notice)
        return Finding({"trail": self.trail}, [signal])

    def reading(self):
        return {"trail": self.trail}


class Bell(Event):
    type: Literal["bell"] = "bell"
    at: float


class Timer(Analyzer[Options]):
    """Alerts when the clock passes a bell, of which there can be one."""

    name = "timer"
    events = (Bell,)
    kinds = frozenset({"meeting"})
    at = None

    def check(self, event):
        if self.at is not None:
            raise Conflict("the bell is set already")

    def handle(self, event, now):
        if isinstance(event, Bell):
            self.at = event.at
        if isinstance(event, Tick) and self.at is not None:
            return Finding(signals=[Signal("late", now >= self.at, Rule(), lambda: Notice("Time is up.", "Stop."))])
        return None

    def deadline(self):
        return self.at

    def reading(self):
        return {"at": self.at}


def toy_meeting(*analyzers, **info):
    return Meeting(settings=NO_MODEL, analyzers=analyzers or [Pets], **info)


def talk(*texts, first=0):
    return [{"id": str(n), "text": text, "start": 10 * n, "end": 10 * n + 5} for n, text in enumerate(texts, first)]
