"""Analysis of finished conversations."""

from pathlib import Path

from monitor.analysis import Progress
from monitor.analyzer import Json
from monitor.engine import Engine
from monitor.errors import BadInput, MonitorError
from monitor.events import End, MeetingInfo
from monitor.reading import read_file
from monitor.settings import Settings
from monitor.toolkit import Toolkit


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
        try:
            engine.accept([*conversation.events, End()], progress=progress)
        except MonitorError as error:
            raise BadInput(f"{conversation.source}: {error}") from error
        results.append(engine.since(0).as_result(conversation.source))
    return results
