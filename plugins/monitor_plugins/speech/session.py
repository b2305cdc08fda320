"""One run of `listen`: its inputs, from the meeting's start to its end."""

import asyncio
import sys
from contextlib import suppress

from monitor.cli import hosting
from monitor.cli.terminal import show
from monitor.errors import BadInput
from monitor.events import End, MeetingInfo
from monitor.server import RunningServer
from monitor.settings import Settings
from monitor_plugins.speech.display import Display
from monitor_plugins.speech.microphone import keep_capturing
from monitor_plugins.speech.options import SpeechOptions
from monitor_plugins.speech.stream import LiveStream
from monitor_plugins.speech.transcriber import MAX_NAME_CHARACTERS, Talker, Transcriber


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
        display = Display(self._meeting)
        gateway.listeners.append(display.show_said)
        hosting.show_alerts(server)
        show("Listening. Ctrl-C ends the meeting.")
        streams = {LiveStream(gateway, self._options, self._meeting, talker): device for talker, device in self._inputs}
        showing = asyncio.create_task(display.keep_showing(list(streams)))
        runs = [asyncio.create_task(stream.run(keep_capturing(device, stream))) for stream, device in streams.items()]
        try:
            await asyncio.wait(runs, return_when=asyncio.FIRST_EXCEPTION)
        finally:
            for run in runs:
                run.cancel()
            await asyncio.wait(runs)  # each first recognises what it has heard
            showing.cancel()
            for task in (showing, *runs):
                with suppress(asyncio.CancelledError):
                    await task
            if not any(stream.ended.is_set() for stream in streams):
                await gateway.submit(self._meeting, [End()])
        await hosting.linger()
