"""The one alert policy: persistence, hysteresis, cooldown and snooze, for every kind of alert."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from monitor.shared import Shared

Severity = Literal["info", "warning", "critical"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""From the mildest."""
Place = tuple[float, int]
"""Where an event stands in the corrected transcript. Places sort, and survive corrections and restarts."""


@dataclass(frozen=True, slots=True)
class Rule(Shared):
    """When a signal becomes an alert. Lengths are in the unit of the signal's `weight`: seconds, or posts."""

    raise_at: float = 0.5
    clear_at: float = 0.5
    """An alert clears below this level. A level between the two keeps things as they are."""
    persistence: float = 0
    """How long the level must be at `raise_at` or more, without falling below `clear_at`."""
    recovery: float = 0
    """How long the level must stay below `clear_at`."""
    cooldown: float = 0
    """How long after clearing the same alert cannot be raised again."""
    severity: Severity = "warning"
    """"info" is quiet: it is listed, and draws no attention."""


@dataclass(frozen=True, slots=True)
class Notice(Shared):
    """What an alert tells people. Words from the transcript go in `keywords` alone, so that deletion reaches them."""

    message: str
    next_step: str
    evidence: tuple[str, ...] = ()
    """Ids of the utterances that show it, earliest first. The first is where it began."""
    keywords: tuple[str, ...] = ()
    """Words that occur in the evidence, as `Text.words` spells them."""


@dataclass(frozen=True, slots=True)
class Signal:
    """One observation of a condition. Send it whether the level is high or low, or an alert cannot clear."""

    kind: str
    level: float
    rule: Rule
    notice: Callable[[], Notice]
    """Called at once, and only if this signal raises an alert."""
    weight: float = 1
    key: str = ""
    """Tells apart conditions of one kind that can hold together, such as two overdue steps."""


@dataclass(frozen=True, slots=True)
class Episode(Shared):
    """A stretch in which a condition held for long enough to alert."""

    analyzer: str
    kind: str
    key: str
    severity: Severity
    notice: Notice
    utterance: str | None
    time: float | None
    began: Place
    fired: Place
    ended: Place | None = None


@dataclass(frozen=True, slots=True)
class Moment(Shared):
    """Where the fold stands."""

    place: Place
    utterance: str | None = None
    now: float | None = None
    talked: float = 0

    @property
    def clock(self) -> float:
        return self.talked if self.now is None else self.now


@dataclass(slots=True)
class _Watch:
    began: Place | None = None
    held: float = 0
    calm: float = 0
    cooling: float = 0
    episode: int | None = None


class Policy:
    def __init__(self) -> None:
        self.episodes: list[Episode] = []
        self.changes = 0
        self._watches: dict[tuple[str, str, str], _Watch] = {}
        self.snoozed_until: dict[str, float] = {}

    def observe(self, analyzer: str, signal: Signal, moment: Moment) -> None:
        name = (analyzer, signal.kind, signal.key)
        watch = self._watches.setdefault(name, _Watch())
        if watch.episode is None:
            self._build_up(analyzer, watch, signal, moment)
        else:
            self._wind_down(watch, signal, moment)
        if watch.began is None and not watch.cooling:
            del self._watches[name]

    def close(self, place: Place, analyzer: str | None = None) -> None:
        """End the episodes of one analyzer, or of all."""
        for name in [name for name in self._watches if analyzer in (None, name[0])]:
            self._end(self._watches.pop(name), place)

    def _build_up(self, analyzer: str, watch: _Watch, signal: Signal, moment: Moment) -> None:
        rule = signal.rule
        watch.cooling = max(0, watch.cooling - signal.weight)
        if signal.level >= rule.raise_at:
            watch.began = watch.began or moment.place
            watch.held += signal.weight
            snoozed = moment.clock < self.snoozed_until.get(signal.kind, float("-inf"))
            if watch.held >= rule.persistence and not watch.cooling and not snoozed:
                about = (analyzer, signal.kind, signal.key, rule.severity, signal.notice())
                self.episodes.append(Episode(*about, moment.utterance, moment.now, watch.began, moment.place))
                watch.episode = len(self.episodes) - 1
                self.changes += 1
        elif signal.level < rule.clear_at:
            watch.began, watch.held = None, 0

    def _wind_down(self, watch: _Watch, signal: Signal, moment: Moment) -> None:
        if signal.level >= signal.rule.clear_at:
            watch.calm = 0
            return
        watch.calm += signal.weight
        if watch.calm >= signal.rule.recovery:
            self._end(watch, moment.place)
            watch.cooling = signal.rule.cooldown

    def _end(self, watch: _Watch, place: Place) -> None:
        if watch.episode is not None:
            self.episodes[watch.episode] = replace(self.episodes[watch.episode], ended=place)
            self.changes += 1
        watch.began, watch.episode, watch.held, watch.calm = None, None, 0, 0
