"""The append-only history of a meeting's alerts. Readings can be recomputed; what people were told cannot."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from monitor.policy import Episode, Place, Severity
from monitor.transcript import Said

Status = Literal["active", "cleared", "withdrawn"]


@dataclass(frozen=True, slots=True)
class Alert:
    id: str
    kind: str
    analyzer: str
    severity: Severity
    message: str
    next_step: str
    utterance: str | None
    """The utterance on which it fired, or the last one before it fired in silence."""
    time: float | None
    evidence: list[str]
    keywords: list[str]
    url: str | None = None
    """The address of the post at which it began."""
    status: Status = "active"
    """"withdrawn" when a correction has shown that it should not have been raised."""
    acknowledged: bool = False
    wrong: bool = False


@dataclass(frozen=True, slots=True)
class FiledAlert:
    """An alert at its position among those of all stored meetings, as it stands now."""

    position: int
    meeting: str
    title: str | None
    alert: Alert


@dataclass(slots=True, eq=False)
class Raised:
    """An alert, the stretch of transcript that it stands for, and the updates that raised and last changed it."""

    alert: Alert
    key: str
    began: Place
    fired: Place
    ended: Place | None
    raised: int
    changed: int

    def overlaps(self, episode: Episode) -> bool:
        return _reaches(self.ended, episode.began) and _reaches(episode.ended, self.began)


def _reaches(end: Place | None, place: Place) -> bool:
    return end is None or end >= place


class AlertHistory:
    def __init__(self, said: Mapping[str, Said], raised: Iterable[Raised] = ()) -> None:
        self._said = said
        self.by_id = {item.alert.id: item for item in raised}
        self._changed: dict[str, Raised] = {}

    def take_changed(self) -> list[Raised]:
        changed, self._changed = list(self._changed.values()), {}
        return changed

    def reconcile(self, episodes: Sequence[Episode], since: Place, head: Place, seq: int) -> None:
        """Bring the history into line with the fold, from `since` on.

        An episode that overlaps an earlier alert of its kind is that alert, so none is raised twice.
        """
        unmatched: defaultdict[tuple[str, str, str], list[Raised]] = defaultdict(list)
        for item in sorted(self.by_id.values(), key=lambda item: (item.alert.status == "withdrawn", item.began)):
            if _reaches(item.ended, since):
                unmatched[item.alert.analyzer, item.alert.kind, item.key].append(item)
        for episode in episodes:
            if not _reaches(episode.ended, since):
                continue
            candidates = unmatched[episode.analyzer, episode.kind, episode.key]
            if match := next((item for item in candidates if item.overlaps(episode)), None):
                candidates.remove(match)
                self._follow(match, episode, seq)
            elif episode.fired >= since:
                self._raise(episode, seq)
        for items in unmatched.values():
            for item in items:
                if item.alert.status != "withdrawn":
                    item.ended = item.ended or max(head, item.fired)
                    self._change(item, seq, status="withdrawn" if item.fired >= since else "cleared")

    def acknowledge(self, id: str, wrong: bool, seq: int) -> None:
        if id in self.by_id:
            self._change(self.by_id[id], seq, acknowledged=True, wrong=wrong)

    def forget_words(self, seq: int) -> None:
        """Drop the key words that the evidence no longer holds, after a correction or deletion."""
        for item in self.by_id.values():
            if item.alert.keywords:
                left = {word for id in item.alert.evidence if id in self._said for word in self._said[id].text.words}
                keywords = [keyword for keyword in item.alert.keywords if left.issuperset(keyword.split())]
                if keywords != item.alert.keywords:
                    self._change(item, seq, keywords=keywords)

    def _raise(self, episode: Episode, seq: int) -> None:
        notice = episode.notice
        posts = [self._said[id] for id in (*notice.evidence, episode.utterance or "") if id in self._said]
        alert = Alert(
            id=str(len(self.by_id) + 1),
            kind=episode.kind,
            analyzer=episode.analyzer,
            severity=episode.severity,
            message=notice.message,
            next_step=notice.next_step,
            utterance=episode.utterance,
            time=episode.time,
            evidence=list(notice.evidence),
            keywords=list(notice.keywords),
            url=next((post.url for post in posts if post.url), None),
            status=_status(episode),
        )
        item = Raised(alert, episode.key, episode.began, episode.fired, episode.ended, raised=seq, changed=seq)
        self.by_id[alert.id] = self._changed[alert.id] = item

    def _follow(self, item: Raised, episode: Episode, seq: int) -> None:
        item.began, item.fired, item.ended = episode.began, episode.fired, episode.ended
        self._change(item, seq, status=_status(episode))

    def _change(self, item: Raised, seq: int, **fields: Any) -> None:
        alert = replace(item.alert, **fields)
        if alert != item.alert:
            item.alert, item.changed = alert, seq
        self._changed[alert.id] = item


def _status(episode: Episode) -> Status:
    return "active" if episode.ended is None else "cleared"
