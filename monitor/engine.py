"""One meeting's state machine: events in; what to store and what to publish out. It does no I/O."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from monitor.alerts import AlertHistory, Raised
from monitor.analysis import Analysis, Progress
from monitor.analyzer import Json
from monitor.errors import Conflict, NotFound
from monitor.events import (
    Acknowledge,
    Configure,
    Delete,
    End,
    Event,
    MeetingInfo,
    Snooze,
    Tick,
    Utterance,
    is_stored,
)
from monitor.fold import AnyAnalyzer, Lineup, one_thread
from monitor.masking import mask_event
from monitor.parsing import revalidate
from monitor.policy import Place
from monitor.provisional import Drafts
from monitor.readings import Readings
from monitor.registry import describe_failure
from monitor.screening import same, screen
from monitor.toolkit import Toolkit
from monitor.transcript import Record, Said, Transcript
from monitor.update import Update

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Bookmark:
    """What a restart needs besides the log and the alerts."""

    seq: int = 0
    revised: int = 0
    """The last update that changed the values of earlier utterances."""
    stale_from: Place | None = None
    """Where a correction that is still being refolded begins."""


@dataclass(frozen=True, slots=True)
class Change:
    """Store `records`, `alerts` and `memories` in one transaction, and then publish `update`."""

    update: Update
    records: list[Record] = field(default_factory=list)
    alerts: list[Raised] = field(default_factory=list)
    memories: Mapping[str, Json] | None = None


class Engine:
    def __init__(self, toolkit: Toolkit, lookup: Callable[[str, str], Sequence[Json]] = lambda *key: ()) -> None:
        """`lookup` gives what an analyzer has remembered under a topic in other meetings."""
        language = toolkit.new_language()
        self.transcript = Transcript(language)
        self.history = AlertHistory(self.transcript.said)
        self.seq = 0
        self._toolkit = toolkit
        self._lookup = lookup
        # Not a method, whose cycle would keep an unloaded meeting in memory until a full collection.
        self._lineup = partial(Lineup, toolkit.analyzers, self.transcript.options, language)
        self._analysis = Analysis(self.transcript, self._lineup)
        self._unavailable = dict(toolkit.failed)
        self._readings = Readings(toolkit.analyzers, self._unavailable)
        self._drafts = Drafts()
        self._position = self._revised = self._policy_changes = 0

    @property
    def bookmark(self) -> Bookmark:
        return Bookmark(self.seq, self._revised, self._analysis.stale_from)

    @property
    def is_stale(self) -> bool:
        """Whether a correction is still being refolded. `accept` with no events takes it further."""
        return self._analysis.stale_from is not None

    @property
    def now(self) -> float | None:
        return self._analysis.live.moment.now

    @property
    def readings(self) -> dict[str, Json | None]:
        return self._readings.values

    def deadline(self) -> float | None:
        return None if self.now is None or self.transcript.ended_at is not None else self._analysis.live.deadline()

    def restore(self, records: Iterable[Record], alerts: Iterable[Raised], bookmark: Bookmark) -> None:
        """Carry on from the store. The alert history stays as it is, even if today's models would judge otherwise."""
        for record in records:
            self._apply(record)
        with one_thread():
            advance = self._analysis.advance(None)
        for said, values in advance.values.items():
            said.values, said.changed = values, max(said.changed, bookmark.revised)
        self.history = AlertHistory(self.transcript.said, alerts)
        self.seq, self._revised = bookmark.seq, bookmark.revised
        self._policy_changes = self._analysis.live.policy.changes
        self._readings.refresh(self._analysis.live, self.transcript.info.kind)
        if bookmark.stale_from is not None:
            self._analysis.disturb(bookmark.stale_from)

    def screen(self, events: Sequence[Event]) -> list[Event]:
        """The events that are new. A `MonitorError` refuses them all."""
        if self._toolkit.masks:
            events = [revalidate(mask_event(event)) for event in events]
        fresh = screen(self.transcript, events)
        self._check(fresh)
        return fresh

    def accept(
        self,
        fresh: Sequence[Event],
        now: float | None = None,
        refold_budget: int | None = None,
        progress: Progress | None = None,
    ) -> Change:
        """Take the events that `screen` has just returned. `now` is the meeting's clock, if they are live."""
        drafts, snoozed, info = self._drafts.rows(), self._snoozed(), self.transcript.info
        for event in fresh:
            self._drafts.take(event)
        provisional = None if self._drafts.rows() == drafts else self._drafts.rows()
        records = self._log(list(filter(is_stored, fresh)), now)
        was_stale = self.is_stale
        with one_thread():
            advance = self._analysis.advance(refold_budget, progress)
        refolded = was_stale and not self.is_stale
        if not records and not refolded:
            return Change(Update(self.seq, self.seq, provisional=provisional))

        self.seq += 1
        for said, values in advance.values.items():
            if said.values != values:
                said.values, said.changed = values, self.seq
        if refolded:
            self._revised = self.seq
        logged = [record.event for record in records]
        alerts = self._update_history(logged, advance.since, refolded)
        touched = self.transcript.utterances() if was_stale else advance.values
        readings, statuses = self._readings.refresh(self._analysis.live, self.transcript.info.kind)
        is_info_new = self.seq == 1 or self.transcript.info is not info or any(isinstance(e, End) for e in logged)
        update = Update(
            after=self.seq - 1,
            seq=self.seq,
            meeting=self._info() if is_info_new or self._snoozed() != snoozed else None,
            utterances=[self._row(said) for said in touched if said.changed == self.seq],
            deleted=[event.id for event in logged if isinstance(event, Delete)],
            alerts=[item.alert for item in alerts if item.raised == self.seq],
            changed_alerts=[item.alert for item in alerts if item.raised < item.changed == self.seq],
            readings=readings,
            analyzers=statuses,
            provisional=provisional,
        )
        remembers = refolded or not all(isinstance(event, Utterance | Tick) for event in logged)
        return Change(update, records, alerts, self._analysis.live.memories() if remembers else None)

    def since(self, after: int) -> Update:
        """Everything that a viewer who has seen update `after` is missing."""
        if after > self.seq:  # the viewer knew another meeting of this name
            after = 0
        alerts = self.history.by_id.values()
        return Update(
            after=after,
            seq=self.seq,
            meeting=self._info(),
            utterances=[self._row(said) for said in self.transcript.utterances() if said.changed > after],
            deleted=[id for id, seq in self.transcript.deleted.items() if seq > after > 0],
            alerts=[item.alert for item in alerts if item.raised > after],
            changed_alerts=[item.alert for item in alerts if item.raised <= after < item.changed],
            readings=self._readings.values,
            analyzers=self._readings.statuses,
            provisional=self._drafts.rows(),
        )

    def analyzer(self, name: str) -> AnyAnalyzer:
        """The live analyzer, to read from."""
        if found := self._analysis.live.analyzer(name):
            return found
        raise NotFound(f"the analyzer {name} is not running in this meeting")

    def _check(self, events: Sequence[Event]) -> None:
        self._analysis.live.check(events)
        kind = self.transcript.info.kind
        # In a file, an acknowledgement comes with the utterances that are yet to raise its alert.
        may_raise_more = any(isinstance(event, Utterance) for event in events)
        for event in events:
            if isinstance(event, MeetingInfo) and "kind" in event.model_fields_set:
                kind = event.kind
            elif (owner := self._toolkit.owners.get(event.type)) and kind not in owner.kinds:
                raise Conflict(f"type: {event.type} does not apply to the kind {kind}")
            elif isinstance(event, Configure):
                self._toolkit.check(event, self.transcript.options)
            elif isinstance(event, Acknowledge) and event.alert not in self.history.by_id and not may_raise_more:
                raise NotFound(f"alert: this meeting has no alert {event.alert}")

    def _log(self, events: Sequence[Event], now: float | None) -> list[Record]:
        records: list[Record] = []

        def append(event: Event) -> None:
            untimed = isinstance(event, Utterance) and event.start is None and event.end is None
            arrived = now if untimed or (isinstance(event, Snooze) and self.now is not None) else None
            records.append(Record(self._position + 1, self.seq + 1, event, arrived))
            self._apply(records[-1])

        events = [self._toolkit.settings_event, *events] if events and self._position == 0 else events
        for event, following in zip(events, [*events[1:], None], strict=False):
            append(event)
            if isinstance(event, MeetingInfo | Configure) and not isinstance(following, MeetingInfo | Configure):
                for recalled in self._recall():
                    append(recalled)
        return records

    def _apply(self, record: Record) -> None:
        self._position = record.position
        if (place := self.transcript.apply(record)) is not None:
            self._analysis.disturb(place)

    def _recall(self) -> Iterable[Event]:
        lineup, info = self._lineup(), self.transcript.info
        for name, analyzer in lineup.classes.items():
            self._unavailable.pop(name, None)
            lookup = partial(self._lookup, name)
            try:
                event = analyzer.recall(lineup.options(name), info, lookup) if info.kind in analyzer.kinds else None
            except Exception as error:
                log.exception("The analyzer %s failed", name)
                self._unavailable[name] = describe_failure(error)
                continue
            if event and not same(event, self.transcript.latest.get(event.type)):
                yield event

    def _update_history(self, events: Sequence[Event], since: Place | None, refolded: bool) -> list[Raised]:
        live = self._analysis.live
        if since is not None and (refolded or live.policy.changes != self._policy_changes):
            self.history.reconcile(live.policy.episodes, since, live.moment.place, self.seq)
            self._policy_changes = live.policy.changes
        for event in events:
            if isinstance(event, Acknowledge):
                self.history.acknowledge(event.alert, event.wrong, self.seq)
        if refolded or self.is_stale:
            self.history.forget_words(self.seq)
        return self.history.take_changed()

    def _info(self) -> Json:
        info = self.transcript.info.model_dump(mode="json", exclude={"type", "id"}, by_alias=True)
        return info | {"ended": self.transcript.ended_at is not None, "snoozed": self._snoozed()}

    def _snoozed(self) -> dict[str, float]:
        live = self._analysis.live
        return {kind: until for kind, until in live.policy.snoozed_until.items() if until > live.moment.clock}

    def _row(self, said: Said) -> Json:
        own = {"id": said.id, "speaker": said.speaker, "text": said.text.raw, "start": said.start, "end": said.end}
        optional = {"reply_to": said.reply_to, "url": said.url, "revision": said.revision}
        row = own | self._toolkit.blank_values | said.values | {name: v for name, v in optional.items() if v}
        unknown = {name: value for name, value in (said.unknown_fields or {}).items() if name not in row}
        return row | unknown | {"place": said.place}
