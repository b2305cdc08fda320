"""Alignment over a sliding window while the meeting is live, and over all of it once it has ended."""

from collections import Counter
from collections.abc import Sequence

from monitor.analyzer import Abstention, Analyzer, Finding, Json, Turn
from monitor.analyzers.alignment.method import Method
from monitor.analyzers.alignment.options import AlignmentOptions
from monitor.analyzers.alignment.survey import Survey
from monitor.analyzers.alignment.uptake import TALKING_PAST
from monitor.events import MeetingInfo
from monitor.language import Language
from monitor.policy import Signal

STEPS_PER_WINDOW = 10
LIVE_CONCEPTS = 10


class Alignment(Analyzer[AlignmentOptions]):
    """The window's concept space is built afresh whenever a tenth of the window is new."""

    name = "alignment"
    options_class = AlignmentOptions
    fields = ("alignment_shared", "alignment_self")

    def __init__(self, options: AlignmentOptions, language: Language) -> None:
        super().__init__(options, language)
        self.method = Method(options, language, MeetingInfo())
        self._window = Survey(self.method, [])
        self._whole: Survey | None = None
        self._mentions: Counter[str] = Counter()

    def configure(self, info: MeetingInfo, now: float | None) -> None:
        self.method = Method(self.options, self.language, info)
        self._alerts = info.kind != "forum"  # the alert is calibrated on speech
        self._slide()
        self._whole = self._whole and Survey(self.method, self._whole.remarks)

    def hear(self, turn: Turn) -> Finding:
        remark = self.method.wording.remark(turn)
        self._mentions.update(remark.terms.keys() & self.method.rivals)
        self._window.later.append(remark)
        if STEPS_PER_WINDOW * len(self._window.later) >= len(self._window.remarks):
            self._slide()
        uptake = self._window.uptake
        signal = Signal("alignment", uptake.gap or 0, TALKING_PAST, uptake.notice, turn.seconds)
        values = {"alignment_shared": uptake.shared_mean, "alignment_self": uptake.own_mean}
        return Finding(values, [signal] if self._alerts else [])

    def conclude(self, turns: Sequence[Turn]) -> None:
        self._whole = Survey(self.method, [self.method.wording.remark(turn) for turn in turns])

    def reading(self) -> Json | Abstention:
        survey = self._whole or self._window
        if self.method.fixed_concepts == []:
            return Abstention("Key concepts are set to come from the agenda or a document, which is missing or empty.")
        if len(survey.remarks) < 2:
            return Abstention("Alignment needs at least two utterances.")
        if not survey.recurrence.users:
            return Abstention("No key concept has been said.")
        return survey.reading(self._mentions) | {"scope": "meeting" if self._whole else "window"}

    @classmethod
    def describe(cls, reading: Json) -> str:
        line = f"{reading['PREC']:.0f}% of pairs of utterances share a concept (OS {reading['OS']:.3f})."
        attention = [f"{each['name']} {each['attention']:.0%}" for each in reading["rivals"] if each["attention"]]
        lists = {"Recurring": reading["recurring"][:4], "Dropped": reading["dropped"][:4], "Attention": attention}
        return " ".join([line, *(f"{name}: {', '.join(items)}." for name, items in lists.items() if items)])

    def _slide(self) -> None:
        remarks = (self._window.remarks + self._window.later)[-self.options.window :]
        self._window = Survey(self.method, remarks, LIVE_CONCEPTS)
