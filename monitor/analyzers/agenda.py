"""Which agenda item is being discussed."""

from monitor.agenda import Item, parse_item
from monitor.analyzer import Abstention, Analyzer, Finding, Json, Options, Turn
from monitor.events import MeetingInfo
from monitor.language import Language


class AgendaTracker(Analyzer[Options]):
    name = "agenda"
    kinds = frozenset({"meeting", "coaching"})
    fields = ("agenda_item",)

    def __init__(self, options: Options, language: Language) -> None:
        super().__init__(options, language)
        self._items: list[Item] = []
        self._current = 0

    def configure(self, info: MeetingInfo, now: float | None) -> None:
        self._items, self._current = [parse_item(item) for item in info.agenda or []], 0

    def hear(self, turn: Turn) -> Finding | None:
        shared = [len({*turn.text.terms} & {*self.language.read(item.text).terms}) for item in self._items]
        if shared and max(shared) > shared[self._current] + 1:
            self._current = shared.index(max(shared))
        return Finding({"agenda_item": self._current}) if shared else None

    def reading(self) -> Json | Abstention:
        return {"current": self._current} if self._items else Abstention("This meeting has no agenda.")
