"""Private notes from the supervisor to the coach."""

from collections import deque
from typing import Annotated, ClassVar, Literal

from pydantic import StringConstraints

from monitor.analyzer import Analyzer, Finding, Json, Options
from monitor.events import Event, Kind, Role
from monitor.language import Language

NOTES_SHOWN = 20


class Note(Event):
    """A note that only the coach and the admin see."""

    type: Literal["note"] = "note"
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]


class Notes(Analyzer[Options]):
    name = "notes"
    kinds: ClassVar[frozenset[Kind]] = frozenset({"meeting", "coaching"})
    events = (Note,)
    audience: ClassVar[frozenset[Role]] = frozenset({"coach"})

    def __init__(self, options: Options, language: Language) -> None:
        super().__init__(options, language)
        self._notes: deque[tuple[str, float | None]] = deque(maxlen=NOTES_SHOWN)

    def handle(self, event: Event, now: float | None) -> Finding | None:
        if isinstance(event, Note):
            self._notes.append((event.text, now))
        return None

    def reading(self) -> Json:
        return {"notes": [{"text": text, "time": time} for text, time in self._notes]}
