"""Reads a file with whichever installed reader recognises it."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from monitor import registry
from monitor.analysis import Progress
from monitor.documents import document_text
from monitor.errors import BadInput, MonitorError, naming
from monitor.events import Event, MeetingInfo, Utterance
from monitor.parsing import parse_events
from monitor.plugin import InputFile, Reader
from monitor.settings import Settings

STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Recorded:
    """One conversation, read whole."""

    source: str
    """The path as given, with `#name` if the file holds several conversations."""
    events: list[Event]

    @property
    def utterances(self) -> list[Utterance]:
        return [event for event in self.events if isinstance(event, Utterance)]


def read_file(
    source: str | Path,
    settings: Settings | None = None,
    info: MeetingInfo | None = None,
    progress: Progress = lambda share: None,
) -> list[Recorded]:
    """The conversations in a file, a folder or, for "-", standard input. `info` overrides what the file says."""
    info = info or MeetingInfo()
    with naming(source), _as_path(str(source)) as path:
        conversations = _read(InputFile(path, settings or Settings(), info, progress))
    return [
        Recorded(f"{source}#{name}" if len(conversations) > 1 else str(source), _overridden(events, info))
        for name, events in conversations
    ]


def _read(file: InputFile) -> list[tuple[str, list[Event]]]:
    if not file.head and not file.path.is_dir():
        raise BadInput("the file is empty")
    plugins = registry.load("readers")
    failed = dict(plugins.failed)
    for reader in _readers(file.settings):
        try:
            if reader.recognises(file):
                return _conversations(reader, file)
        except (MonitorError, OSError):
            raise
        except Exception as error:
            failed[reader.name] = registry.describe_failure(error)
    notes = "".join(f" (the reader {name} failed: {reason})" for name, reason in failed.items())
    try:
        document_text(file.data)  # names the cause, if it is the encoding or a damaged document
    except BadInput as error:
        error.args = (f"{error}{notes}",)
        raise
    raise BadInput(f"this is not a transcript or recording in a known format{notes}")


def _readers(settings: Settings) -> list[Reader[Any]]:
    classes = sorted(registry.load("readers").found.values(), key=lambda reader: -reader.priority)
    readers = [reader(settings.options(reader.name, reader.options_class)) for reader in classes]
    return [reader for reader in readers if reader.options.enabled]


def _conversations(reader: Reader[Any], file: InputFile) -> list[tuple[str, list[Event]]]:
    read = [
        (found.name or str(number), parse_events(found.events)) for number, found in enumerate(reader.read(file), 1)
    ]
    spoken = [(name, events) for name, events in read if any(isinstance(event, Utterance) for event in events)]
    if not spoken:
        raise BadInput("it holds no readable turns")
    return spoken


def _overridden(events: list[Event], info: MeetingInfo) -> list[Event]:
    if not info.model_fields_set:
        return events
    events = events if isinstance(events[0], MeetingInfo) else [MeetingInfo(), *events]
    return [event.updated(info) if isinstance(event, MeetingInfo) else event for event in events]


@contextmanager
def _as_path(source: str) -> Iterator[Path]:
    """Readers may read twice, so what comes through a pipe is put in a file first."""
    if source != STANDARD_INPUT and not Path(source).is_fifo():
        yield Path(source)
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, "input")
        with path.open("wb") as file, sys.stdin.buffer if source == STANDARD_INPUT else Path(source).open("rb") as pipe:
            shutil.copyfileobj(pipe, file)
        yield path
