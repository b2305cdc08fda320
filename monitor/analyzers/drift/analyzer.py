"""The drift analyzer."""

import numpy as np

from monitor.analyzer import Abstention, Analyzer, Finding, Json, Options, Turn
from monitor.analyzers.drift.space import Context, WordSpace
from monitor.events import MeetingInfo
from monitor.language import Language
from monitor.policy import Notice, Rule, Signal

RELEVANT = 0.1
RULE = Rule(persistence=30, recovery=5)


class DriftOptions(Options):
    context: Context = "syntagmatic"


class Drift(Analyzer[DriftOptions]):
    name = "drift"
    options_class = DriftOptions
    fields = ("relevance", "on_topic")

    def __init__(self, options: DriftOptions, language: Language) -> None:
        super().__init__(options, language)
        self._space = WordSpace(options.context)
        self._anchor: list[str] = []
        self._recent: list[str] = []
        self._relevance: float | None = None

    def configure(self, info: MeetingInfo, now: float | None) -> None:
        self._anchor = self.language.read(" ".join([info.title or "", info.anchor or "", *(info.agenda or [])])).terms
        self._space.learn(self._anchor)

    def hear(self, turn: Turn) -> Finding | None:
        if not self._anchor or not turn.text.terms:
            return None
        self._recent = (self._recent + turn.text.terms)[-30:]
        said, anchor = (self._space.vector(terms, np.ones(len(terms))) for terms in (self._recent, self._anchor))
        self._relevance = round(float(said @ anchor), 3)
        on_topic = self._relevance >= RELEVANT
        notice = Notice("Talk has left the agenda.", "Return to the agenda.", (turn.id,))
        signal = Signal("drift", float(not on_topic), RULE, lambda: notice, turn.seconds)
        return Finding({"relevance": self._relevance, "on_topic": on_topic}, [signal])

    def reading(self) -> Json | Abstention:
        if self._relevance is None:
            return Abstention("No agenda, or no talk yet.")
        return {"relevance": self._relevance, "on_topic": self._relevance >= RELEVANT}
