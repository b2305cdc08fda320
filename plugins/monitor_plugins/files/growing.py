"""The events that a file gains while another program writes it, or that a pipe brings."""

import asyncio
import os
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from monitor.analyzer import Options
from monitor.documents import decode
from monitor.errors import BadInput, TooLarge
from monitor.events import End, Event, MeetingInfo, Utterance
from monitor.plugin import InputFile
from monitor.reading import STANDARD_INPUT, read_file
from monitor.settings import Settings
from monitor_plugins.files.convokit import ConvoKitReader
from monitor_plugins.files.discourse import DiscourseReader
from monitor_plugins.files.events import read_events
from monitor_plugins.files.message_log import MessageLogReader
from monitor_plugins.files.turns import at
from monitor_plugins.files.whisper import WhisperReader
from monitor_plugins.revisions import Revisions

POLL_SECONDS = 0.05
QUIET_SECONDS = 1  # after this long, a last line without a line end is taken to be whole
REST_PER_SECOND_OF_READING = 4


class Replaced(BadInput):
    """The file now holds something else, which must not pass for corrections of what was said."""

    def __init__(self) -> None:
        super().__init__("the file was replaced or emptied, so it is no longer followed")


class GrowingFile:
    """Events are taken line by line. Any other format is read again whole, as Zoom rewrites its captions file."""

    def __init__(self, path: Path, scratch: Path, settings: Settings, report: Callable[[str], None]) -> None:
        self._path, self._settings, self._report = path, settings, report
        self._copy = scratch / f"copy{path.suffix}"
        self._bytes_taken = self._lines_taken = 0
        self._revisions = Revisions()
        self._before: list[Utterance] = []
        self._last_problem = ""

    def news(self, quiet: bool) -> list[Event]:
        """What is new since the last call. Unless the writer is `quiet`, an unfinished line is left for later."""
        if self._bytes_taken:
            return self._new_lines(quiet)
        file = InputFile(self._path, self._settings)
        if _holds_event_lines(file):
            return self._new_lines(quiet)
        self._copy.write_bytes(file.data if quiet else file.data[: file.data.rfind(b"\n") + 1])
        try:
            return self._changes()
        except (Replaced, TooLarge):
            raise
        except BadInput as error:
            problem = str(error).removeprefix(f"{self._copy}: ")
            if quiet and problem != self._last_problem:
                self._report(problem)
                self._last_problem = problem
            return []

    def _new_lines(self, quiet: bool) -> list[Event]:
        if self._path.stat().st_size < self._bytes_taken:
            raise Replaced
        events: list[Event] = []
        with self._path.open("rb") as file:
            file.seek(self._bytes_taken)
            for line in file:
                ended, number = line.endswith(b"\n"), self._lines_taken + 1
                if not ended and not quiet:
                    break
                try:
                    with at(f"line {number}"):
                        text = decode(line)
                    events += read_events(text, number)
                except BadInput as error:
                    self._report(str(error))
                    if not ended:  # the rest may yet come
                        break
                self._bytes_taken += len(line)
                self._lines_taken += ended
        return events

    def _changes(self) -> list[Event]:
        recorded, *others = read_file(self._copy, self._settings)
        if others:
            raise BadInput("it holds several conversations, and only one can be followed")
        now = recorded.utterances
        if len(now) < len(self._before) and not self._before[0].text.startswith(now[0].text[:20]):
            raise Replaced
        opening = [] if self._before else [event for event in recorded.events if isinstance(event, MeetingInfo)]
        self._before = now
        numbered = (said if said.id else said.model_copy(update={"id": str(n)}) for n, said in enumerate(now, 1))
        return [*opening, *filter(None, map(self._revisions.news, numbered))]


def _holds_event_lines(file: InputFile) -> bool:
    first_line, ended, _ = file.data.removeprefix(b"\xef\xbb\xbf").lstrip().partition(b"\n")
    others = (WhisperReader, DiscourseReader, ConvoKitReader, MessageLogReader)
    return bool(ended and first_line.startswith(b"{") and first_line.strip() != b"{") and not any(
        reader(Options()).recognises(file) for reader in others
    )


async def follow(
    source: str, settings: Settings, info: MeetingInfo, report: Callable[[str], None]
) -> AsyncIterator[Event]:
    """Events as they come, until an `End`. A pipe that closes brings one. `info` overrides what the source says."""
    yield info
    with TemporaryDirectory(prefix="meeting-monitor-") as folder:
        path, closed = _as_file(source, Path(folder))
        file = GrowingFile(path, Path(folder), settings, report)
        seen, changed_at, settled = None, time.monotonic(), False
        while True:
            is_last, began = closed.is_set(), time.monotonic()
            if (state := _state(path)) != seen:
                seen, changed_at, settled = state, began, False
            quiet = is_last or began - changed_at >= QUIET_SECONDS
            events: list[Event] = []
            if state and not settled and (quiet or changed_at == began):
                try:
                    events, settled = await asyncio.to_thread(file.news, quiet), quiet
                except (Replaced, TooLarge) as error:
                    report(str(error))
                    is_last = True
                except OSError as error:  # the writer may hold a lock on it, or be moving a new version into place
                    report(error.strerror or str(error))
                    settled = quiet
            rest = max(POLL_SECONDS, REST_PER_SECOND_OF_READING * (time.monotonic() - began))
            for event in events:
                yield event.updated(info) if isinstance(event, MeetingInfo) else event
            if is_last or any(isinstance(event, End) for event in events):
                yield End()
                return
            await asyncio.sleep(rest)


def _state(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return (status.st_size, status.st_mtime_ns) if status.st_size else None


def _as_file(source: str, folder: Path) -> tuple[Path, threading.Event]:
    """A pipe is copied into a file as it comes, and the event is set when it closes."""
    closed = threading.Event()
    if source != STANDARD_INPUT and not Path(source).is_fifo():
        return Path(source), closed
    path = folder / "piped"
    copy = path.open("wb", buffering=0)

    def pump() -> None:
        try:
            # Unbuffered, because a thread that waits inside sys.stdin holds a lock that Python needs to exit.
            pipe = sys.stdin.fileno() if source == STANDARD_INPUT else os.open(source, os.O_RDONLY)
            while chunk := os.read(pipe, 2**16):
                copy.write(chunk)
        finally:
            copy.close()
            closed.set()

    threading.Thread(target=pump, daemon=True).start()
    return path, closed
