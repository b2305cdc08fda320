"""Analysis of finished conversations."""

from collections.abc import Iterable
from pathlib import Path

from monitor.analysis import Progress
from monitor.analyzer import Json, Turn
from monitor.engine import Engine
from monitor.errors import naming
from monitor.events import End, Event, MeetingInfo, is_stored
from monitor.fold import Fold, Lineup
from monitor.language import Language
from monitor.language.text import NO_MODEL
from monitor.reading import read_file
from monitor.screening import screen
from monitor.settings import Settings
from monitor.toolkit import Toolkit
from monitor.transcript import Record, Transcript


def analyze_file(
    source: str | Path,
    settings: Settings | None = None,
    info: MeetingInfo | None = None,
    progress: Progress = lambda share: None,
) -> list[Json]:
    """One result for each conversation in the file. `progress` runs once for slow reading and once for each result."""
    settings = settings or Settings()
    conversations = read_file(source, settings, info, progress)
    toolkit = Toolkit(settings)
    results = []
    for conversation in conversations:
        engine = Engine(toolkit)
        with naming(conversation.source):
            engine.accept(engine.screen([*conversation.events, End()]), progress=progress)
        results.append(engine.since(0).as_result(conversation.source))
    return results


def corrected(events: Iterable[Event], language: Language | None = None) -> tuple[MeetingInfo, list[Turn]]:
    """What a file's or a stored meeting's events amount to, with no analysis, and no model unless one is given."""
    language = language or Language(NO_MODEL)
    transcript = Transcript(language)
    for position, event in enumerate(filter(is_stored, screen(transcript, events)), 1):
        transcript.apply(Record(position, position, event))
    fold = Fold(Lineup({}, {}, language))
    for entry in transcript.entries:
        fold.step(entry, transcript)
    return transcript.info, transcript.turns()
