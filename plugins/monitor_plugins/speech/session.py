"""One run of `listen`: its inputs, and what the terminal shows of them."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

from monitor.analyzer import Json
from monitor.cli import hosting
from monitor.cli.terminal import show
from monitor.errors import BadInput
from monitor.events import End, MeetingInfo
from monitor.server import RunningServer
from monitor.settings import Settings
from monitor_plugins.speech.microphone import keep_capturing
from monitor_plugins.speech.options import SpeechOptions
from monitor_plugins.speech.stream import LiveStream
from monitor_plugins.speech.transcriber import MAX_NAME_CHARACTERS, Talker, Transcriber

METER_CELLS = 20
METER_FLOOR_DB = -60
NOTICEABLE_LAG_SECONDS = 3


class Session:
    def __init__(self, settings: Settings, meeting: str, info: MeetingInfo) -> None:
        self._options = settings.options("speech", SpeechOptions)
        self._meeting, self._info = meeting, info
        self._inputs: list[tuple[Talker, str]] = []

    def add(self, name: str | None, device: str, shared: bool) -> None:
        if any(talker.name == name for talker, _ in self._inputs):
            raise BadInput("Give each input a name of its own, as NAME=DEVICE.")
        if name and len(name) > MAX_NAME_CHARACTERS:
            raise BadInput(f"An input's name can have at most {MAX_NAME_CHARACTERS} characters.")
        self._inputs.append((Talker(name, shared), device))

    async def run(self, server: RunningServer) -> None:
        print("Loading the speech model. The first time, it is downloaded.", file=sys.stderr)
        await asyncio.to_thread(Transcriber, self._options)  # a bad setting must not leave an empty meeting behind
        gateway = server.gateway
        await gateway.submit(self._meeting, [self._info])
        hosting.show_link(server, self._meeting, open_browser=True)
        gateway.listeners.append(lambda meeting, update: _show_said(update.utterances))
        hosting.show_alerts(server)
        show("Listening. Ctrl-C ends the meeting.")
        streams = {LiveStream(gateway, self._options, self._meeting, talker): device for talker, device in self._inputs}
        with _meters(list(streams)):
            runs = [asyncio.create_task(one.run(keep_capturing(device, one))) for one, device in streams.items()]
            try:
                await asyncio.wait(runs, return_when=asyncio.FIRST_EXCEPTION)
            finally:
                for run in runs:
                    run.cancel()
                await asyncio.wait(runs)
                for run in runs:
                    with suppress(asyncio.CancelledError):
                        run.result()
                if not any(stream.has_ended for stream in streams):
                    await gateway.submit(self._meeting, [End()])
        show("The meeting has ended.")
        if sys.stdout.isatty():
            show("The dashboard stays up until you press Ctrl-C.")
            await hosting.forever()


def _show_said(rows: list[Json]) -> None:
    for row in rows:
        show(f"{row['speaker'] or '?'}: {row['text']}")


@contextmanager
def _meters(streams: list[LiveStream]) -> Iterator[None]:
    """A line for each input under the transcript, if this is a terminal."""
    with Live(
        console=Console(),
        transient=True,
        get_renderable=lambda: Text("\n".join(meter(stream.status) for stream in streams)),
    ):
        yield


def meter(status: Json) -> str:
    filled = round(METER_CELLS * max(0, 1 - status["level"] / METER_FLOOR_DB))
    notes = [
        f"{status['lag']:.0f} s behind" if status["lag"] >= NOTICEABLE_LAG_SECONDS else "",
        f"{status['lost']:.0f} s of audio lost" if status["lost"] else "",
        "no audio" if status["problem"] else "",
    ]
    return f"[{'#' * filled:<{METER_CELLS}}] {', '.join(filter(None, [status['name'], *notes]))}"
