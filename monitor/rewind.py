"""What the analyzers read at earlier points of a meeting, worked out again from its transcript."""

from collections.abc import Collection, Iterator
from copy import copy
from math import ceil

from monitor.analyzer import Json
from monitor.fold import Fold, Lineup
from monitor.readings import Readings
from monitor.toolkit import Toolkit
from monitor.transcript import Said, Transcript

MAX_MOMENTS = 300


class Rewind:
    def __init__(self, transcript: Transcript, toolkit: Toolkit) -> None:
        """Quick, and the meeting may go on afterwards. The texts are shared, so nothing is embedded again."""
        self._toolkit = toolkit
        self._language = toolkit.new_language()
        self._transcript = own = Transcript(self._language)
        own.entries = [copy(entry) for entry in transcript.entries]
        own.said = {said.id: said for said in own.utterances()}
        own.info, own.options = transcript.info, dict(transcript.options)

    def moments(self, analyzers: Collection[str]) -> Iterator[Json]:
        """After every so many utterances: the readings that have changed, and the alerts that are active."""
        transcript = self._transcript
        classes = {name: analyzer for name, analyzer in self._toolkit.analyzers.items() if name in analyzers}
        fold, readings = Fold(Lineup(classes, transcript.options, self._language)), Readings(classes, {})
        stride, heard = ceil(len(transcript.said) / MAX_MOMENTS), 0
        for entry in transcript.entries:
            fold.step(entry, transcript)
            if not isinstance(entry, Said):
                continue
            if heard % stride == 0:
                values, statuses = readings.refresh(fold, transcript.info.kind)
                active = [[episode.kind, episode.utterance] for episode in fold.policy.episodes if not episode.ended]
                yield {"index": heard, "readings": values, "analyzers": statuses, "active": active}
            if (heard := heard + 1) == len(transcript.said):
                return
