"""What the terminal shows while listening: the transcript, troubles, and one line of level meters beneath them."""

import asyncio
import shutil
import sys

from monitor.analyzer import Json
from monitor.cli.terminal import show
from monitor.update import Update
from monitor_plugins.speech.stream import STATUS_SECONDS, LiveStream

METER_CELLS = 12
METER_FLOOR_DB = -60
NOTICEABLE_LAG_SECONDS = 3


class Display:
    def __init__(self, meeting: str) -> None:
        self._meeting = meeting
        self._shown: set[str] = set()

    def show_said(self, meeting: str, update: Update) -> None:
        _write_meters("")  # also clears the line for the alerts that follow
        for row in update.utterances if meeting == self._meeting else ():
            if row["id"] not in self._shown:  # a rename sends the rows again
                self._shown.add(row["id"])
                show(f"{row['speaker'] or '?'}: {row['text']}")

    async def keep_showing(self, streams: list[LiveStream]) -> None:
        problems: dict[str, str | None] = {}
        try:
            while True:
                for stream in streams:
                    problem = stream.status["problem"]
                    if problem and problem != problems.get(stream.id):
                        _write_meters("")
                        print(f"{stream.status['name']}: {problem}", file=sys.stderr, flush=True)
                    problems[stream.id] = problem
                _write_meters("   ".join(meter(stream.status) for stream in streams))
                await asyncio.sleep(STATUS_SECONDS)
        finally:
            _write_meters("")


def meter(status: Json) -> str:
    filled = round(METER_CELLS * max(0, 1 - status["level"] / METER_FLOOR_DB))
    notes = [
        status["lag"] >= NOTICEABLE_LAG_SECONDS and f"{status['lag']:.0f} s behind",
        status["lost"] and f"{status['lost']:.0f} s of audio lost",
        status["dropouts"] and f"dropouts: {status['dropouts']}",
    ]
    return f"[{'#' * filled:<{METER_CELLS}}] {', '.join(filter(None, [status['name'], *notes]))}"


def _write_meters(text: str) -> None:
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        print(f"{text[:width]:<{width}}", end="\r", file=sys.stderr, flush=True)
