"""Decides which events of a batch are new. It changes nothing, so a refused batch leaves no trace."""

from collections import ChainMap
from collections.abc import Iterable

from monitor.errors import Conflict, TooLarge
from monitor.events import MAX_UTTERANCES, Delete, End, Erase, Event, MeetingInfo, Rename, Utterance
from monitor.transcript import Transcript

MAX_OTHER_EVENTS = 100_000
MAX_SPEAKERS = 5000
MAX_ERASURES_AT_ONCE = 100


def screen(transcript: Transcript, events: Iterable[Event]) -> list[Event]:
    """The events that are not repeats, each final utterance with an id."""
    batch = _Batch(transcript)
    return [fresh for event in events for fresh in batch.take(event)]


def same(one: Event, other: Event | None) -> bool:
    # As JSON, because that is how one of the two may have come back from the store.
    return other is not None and one.model_dump(mode="json") == other.model_dump(mode="json")


class _Batch:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._said: dict[str, Utterance] = {}
        self._deleted = ChainMap[str, int]({}, transcript.deleted)
        self._event_ids: set[tuple[str, str]] = set()
        self._erasures = 0
        self._renames: list[Rename] = []
        self._new_speakers: set[str | None] = set()
        self._other_events = len(transcript.entries) - len(transcript.said)
        self._info = transcript.info if "meeting" in transcript.latest else None
        self._ended_at = transcript.ended_at
        self._count = len(transcript.said) + len(transcript.deleted)

    def take(self, event: Event) -> list[Event]:
        """An erasure is followed by the deletions that it stands for."""
        if (fresh := self._admit(event)) is None:
            return []
        if isinstance(event, Rename):
            self._renames.append(event)
        deletions = [Delete(id=id) for id in self._said_by(event.speaker)] if isinstance(event, Erase) else []
        return [fresh, *filter(self._is_new, deletions)]

    def _said_by(self, speaker: str) -> list[str]:
        """Under that name as it was sent, or as it is shown."""
        self._erasures += 1
        if self._erasures > MAX_ERASURES_AT_ONCE:
            raise TooLarge(f"one message can erase at most {MAX_ERASURES_AT_ONCE} speakers")
        names = set()
        for name in self._transcript.speakers | self._new_speakers:
            shown = self._transcript.name_of(name)
            for rename in self._renames:
                shown = rename.to if shown == rename.speaker else shown
            if speaker in (name, shown):
                names.add(name)
        named = {id: said.named for id, said in self._transcript.said.items()}
        named |= {id: utterance.speaker for id, utterance in self._said.items()}
        return [id for id, name in named.items() if name in names]

    def _admit(self, event: Event) -> Event | None:
        if isinstance(event, Utterance):
            return self._admit_utterance(event)
        return event if self._is_new(event) else None

    def _is_new(self, event: Event) -> bool:
        if isinstance(event, Delete):
            is_new = event.id not in self._deleted
            self._deleted[event.id] = 0
            return is_new
        self._other_events += 1
        if self._other_events > MAX_OTHER_EVENTS and not isinstance(event, End):
            raise TooLarge(f"a meeting can have at most {MAX_OTHER_EVENTS:,} events besides its utterances")
        if event.id:
            key = (event.type, event.id)
            if key in self._event_ids or key in self._transcript.event_ids:
                return False
            self._event_ids.add(key)
        if isinstance(event, End):
            return self._end()
        if isinstance(event, MeetingInfo):
            before, self._info = self._info, (self._info or MeetingInfo()).updated(event)
            return bool(event.id) or not same(self._info, before)
        return True

    def _admit_utterance(self, utterance: Utterance) -> Utterance | None:
        if utterance.id in self._deleted:
            return None
        known = self._known(utterance.id)
        if not utterance.final:
            return None if known or self._ended_at is not None else utterance
        if known is None:
            utterance = self._admit_first_revision(utterance)
        elif utterance.revision < known.revision or same(utterance, known):
            return None
        elif utterance.revision == known.revision:
            raise Conflict(
                f"id: utterance {utterance.id} already has other content at revision {known.revision}; "
                f"to correct it, send revision {known.revision + 1}"
            )
        if utterance.speaker not in self._transcript.speakers:
            self._new_speakers.add(utterance.speaker)
            if len(self._transcript.speakers) + len(self._new_speakers) > MAX_SPEAKERS:
                raise TooLarge(f"speaker: a meeting can have at most {MAX_SPEAKERS:,} speakers")
        self._said[str(utterance.id)] = utterance
        return utterance

    def _admit_first_revision(self, utterance: Utterance) -> Utterance:
        start = self._transcript.seconds(utterance.start)
        if self._ended_at is not None and (start is None or start > self._ended_at):
            raise Conflict("start: the meeting has ended, and takes only corrections and what was said before its end")
        self._count += 1
        if self._count > MAX_UTTERANCES:
            raise TooLarge(f"a meeting can have at most {MAX_UTTERANCES:,} utterances")
        if utterance.id is not None:
            return utterance
        number = self._count
        while self._known(f"#{number}") or f"#{number}" in self._deleted:
            number += 1
        return utterance.model_copy(update={"id": f"#{number}"})

    def _end(self) -> bool:
        if self._ended_at is not None:
            return False
        times = [self._transcript.seconds(time) for said in self._said.values() for time in (said.start, said.end)]
        self._ended_at = max([self._transcript.latest_time, *(time for time in times if time is not None)])
        return True

    def _known(self, id: str | None) -> Utterance | None:
        if id is None:
            return None
        said = self._transcript.said.get(id)
        return self._said.get(id) or (said.event if said else None)
