"""Which agenda item is being discussed, how long each has taken, and an alert when one overruns."""

from dataclasses import dataclass
from typing import ClassVar

from monitor.agenda import Item
from monitor.analyzer import Abstention, Analyzer, Finding, Json, Options, Turn
from monitor.analyzers.drift.fitted import Fitted, shipped
from monitor.analyzers.drift.items import Follower, Plan
from monitor.analyzers.drift.passages import Cutter, PassageMaker
from monitor.events import Event, MeetingInfo, Tick
from monitor.language import Language
from monitor.policy import Notice, Rule, Signal

OVERRUN = Rule(cooldown=300)  # seconds back on an item that has already overrun
OVERRUN_MARGIN_SECONDS = 1
REACHED_AFTER_WORDS = 12  # of content, so that a passing mention does not tick an item off
SHOWN_SECONDS = 5  # a reading is sent to every viewer whenever it changes


@dataclass(slots=True)
class _Progress:
    seconds: float = 0
    words: int = 0
    began: str | None = None


class AgendaTracker(Analyzer[Options]):
    name = "agenda"
    kinds = frozenset({"meeting", "coaching"})
    fields = ("agenda_item",)
    fitted: ClassVar[Fitted | None] = None
    """Other weights than the shipped ones, for cross-validation."""

    def __init__(self, options: Options, language: Language) -> None:
        super().__init__(options, language)
        self._maker = PassageMaker(language, self.fitted or shipped())
        self._cutter = Cutter(self._maker)
        self._agenda: list[str] = []
        self._follower: Follower | None = None
        self._progress: list[_Progress] = []
        self._clock: float | None = None
        self._overrunning: Item | None = None
        self._has_begun = False

    def configure(self, info: MeetingInfo, now: float | None) -> None:
        if (info.agenda or []) == self._agenda:
            return
        self._agenda = info.agenda or []
        if not self._agenda:
            self._follower, self._progress, self._clock = None, [], None
            return
        plan = Plan(self._maker, self._agenda)
        if self._follower is None:
            self._follower, self._progress = Follower(self._maker, plan), [_Progress() for _ in plan.items]
        else:
            places = plan.places_in(self._follower.plan)
            self._progress = [_Progress() if place is None else self._progress[place] for place in places]
            self._follower.replan(plan)

    def hear(self, turn: Turn) -> Finding:
        if self._follower is None:
            return Finding(signals=self._signals(0))
        # The silence before an utterance belongs to the item that it follows.
        self._pass_time(turn.start)
        self._follower.hear(turn, self._cutter.add(turn.id, turn.text))
        self._has_begun = True
        signals = self._signals(self._pass_time(turn.now))
        if not self._cutter.english.holds:
            return Finding(signals=signals)
        progress = self._progress[self._follower.current]
        progress.words += len(turn.text.content)
        progress.began = progress.began or turn.id
        return Finding({"agenda_item": self._follower.current}, signals)

    def handle(self, event: Event, now: float | None) -> Finding | None:
        is_running = isinstance(event, Tick) and self._clock is not None
        return Finding(signals=self._signals(self._pass_time(now))) if is_running else None

    def deadline(self) -> float | None:
        left = self._seconds_left()
        return None if left is None or left < 0 or self._clock is None else self._clock + left + OVERRUN_MARGIN_SECONDS

    def reading(self) -> Json | Abstention:
        if self._follower is None:
            return Abstention("This meeting has no agenda.")
        if not self._cutter.english.holds:
            return Abstention("This does not read as English, and the agenda is followed only in English.")
        current = self._follower.current if self._has_begun else None
        items = [
            {
                "title": item.title,
                "minutes": item.minutes,
                "seconds": None if self._clock is None else SHOWN_SECONDS * round(progress.seconds / SHOWN_SECONDS),
                "reached": at == current or progress.words >= REACHED_AFTER_WORDS,
                "overrun": item.minutes is not None and progress.seconds > 60 * item.minutes,
                "began": progress.began,
            }
            for at, (item, progress) in enumerate(zip(self._follower.plan.items, self._progress, strict=True))
        ]
        return {"current": current, "items": items}

    @classmethod
    def describe(cls, reading: Json) -> str:
        def taken(item: Json) -> str:
            if not item["reached"]:
                return "not reached"
            planned = f" of {item['minutes']:g}" if item["minutes"] else ""
            return "discussed" if item["seconds"] is None else f"{item['seconds'] / 60:.1f}{planned} min"

        return "; ".join(f"{item['title']}: {taken(item)}" for item in reading["items"]) + "."

    def _pass_time(self, now: float | None) -> float:
        """Adds the time since the last call to the present item, and returns it."""
        if now is None or self._follower is None:
            return 0
        passed = 0 if self._clock is None else max(0, now - self._clock)
        self._clock = max(now, self._clock or 0)
        if self._cutter.english.holds:
            self._progress[self._follower.current].seconds += passed
        return passed

    def _seconds_left(self) -> float | None:
        if self._follower is None or self._follower.item.minutes is None or not self._cutter.english.holds:
            return None
        return 60 * self._follower.item.minutes - self._progress[self._follower.current].seconds

    def _signals(self, seconds: float) -> list[Signal]:
        left, before = self._seconds_left(), self._overrunning
        now = self._overrunning = self._follower.item if self._follower and left is not None and left < 0 else None
        levels = {item.title: item is now for item in (before, now) if item}
        return [Signal("overrun", level, OVERRUN, self._notice, seconds, title) for title, level in levels.items()]

    def _notice(self) -> Notice:
        assert self._follower, "a notice is asked for only when the level is high"
        item, current = self._follower.item, self._follower.current
        pairs = list(zip(self._follower.plan.items, self._progress, strict=True))
        waiting = [other.title for other, progress in pairs[current + 1 :] if progress.words < REACHED_AFTER_WORDS]
        began = self._progress[current].began
        return Notice(
            f"“{item.title}” has run past the {item.minutes:g} min planned for it.",
            f"Wrap it up and move on to “{waiting[0]}”." if waiting else "Wrap it up, or agree to give it more time.",
            (began,) if began else (),
        )
