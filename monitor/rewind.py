"""What the analyzers read at earlier points of a meeting, worked out again from its log."""

from collections.abc import Iterable, Iterator, Mapping
from math import ceil

from monitor.analyzer import Json
from monitor.fold import AnyAnalyzer, Fold, Lineup, one_thread
from monitor.language import Language
from monitor.readings import Readings
from monitor.transcript import Record, Said, Transcript

MAX_MOMENTS = 300


def moments(
    records: Iterable[Record], analyzers: Mapping[str, type[AnyAnalyzer]], language: Language
) -> Iterator[Json]:
    """After every so many utterances: the readings that have changed, and the alerts that are active."""
    transcript = Transcript(language)
    for record in records:
        transcript.apply(record)
    fold, readings = Fold(Lineup(analyzers, transcript.options, language)), Readings(analyzers, {})
    stride, heard = ceil(len(transcript.said) / MAX_MOMENTS), 0
    for entry in transcript.entries:
        if heard == len(transcript.said):
            return
        with one_thread():
            fold.step(entry, transcript)
        if isinstance(entry, Said):
            if heard % stride == 0:
                values, statuses = readings.refresh(fold, transcript.info.kind)
                active = [[episode.kind, episode.utterance] for episode in fold.policy.episodes if not episode.ended]
                yield {"index": heard, "readings": values, "analyzers": statuses, "active": active}
            entry.text.release()
            heard += 1
