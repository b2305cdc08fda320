"""Participants' microphones, streamed from their browsers."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated

from monitor.analyzer import Json
from monitor.errors import BadInput, Busy, MonitorError
from monitor.plugin import Access, Gateway, Source
from monitor.settings import Settings
from monitor_plugins.speech.audio import SAMPLE_BYTES, Resampler
from monitor_plugins.speech.microphone import describe_devices
from monitor_plugins.speech.options import SpeechOptions
from monitor_plugins.speech.stream import LiveStream
from monitor_plugins.speech.transcriber import MAX_NAME_CHARACTERS, Talker, Transcriber

if TYPE_CHECKING:
    from fastapi import APIRouter, WebSocket

MIN_RATE, MAX_RATE = 8_000, 192_000
MAX_MESSAGE_BYTES = 2**20


class BrowserMicrophones(Source[SpeechOptions]):
    name = "speech"
    options_class = SpeechOptions

    def __init__(self, options: SpeechOptions, gateway: Gateway) -> None:
        super().__init__(options, gateway)
        self._open = 0

    @classmethod
    def checks(cls, options: SpeechOptions, settings: Settings) -> Mapping[str, Callable[[], str]]:
        return {"speech model": partial(_check_model, options), "audio inputs": _check_inputs}

    def routes(self) -> "APIRouter":
        from fastapi import APIRouter, Depends, Query, WebSocket, WebSocketDisconnect

        from monitor.server import accept_socket, require

        router = APIRouter()

        @router.get("/api/meetings/{meeting}/speech", dependencies=[Depends(require("contribute"))])
        async def speech(meeting: str) -> Json:
            """What a participant is told before the microphone opens."""
            return {"keeps_audio": self.options.keep_audio is not None}

        @router.websocket("/ws/meetings/{meeting}/audio")
        async def audio(
            socket: WebSocket,
            meeting: str,
            access: Annotated[Access, Depends(require("contribute"))],
            rate: Annotated[int, Query(ge=MIN_RATE, le=MAX_RATE)] = 16_000,
            name: Annotated[str, Query(max_length=MAX_NAME_CHARACTERS)] = "",
        ) -> None:
            await accept_socket(socket)
            # An admin token's name is a label for the token, and not a speaker.
            own_name = (access.role == "contribute" and access.name) or name.strip()
            try:
                closing = await self._listen(socket, meeting, access, rate, Talker(own_name or None, not own_name))
            except MonitorError as error:
                closing = {"type": "error", "detail": str(error)}
            with suppress(WebSocketDisconnect, RuntimeError):  # Starlette raises the latter once the socket has closed
                await socket.send_json(closing)
                await socket.close()

        return router

    async def _listen(self, socket: "WebSocket", meeting: str, access: Access, rate: int, talker: Talker) -> Json:
        if self._open >= self.options.max_streams:
            raise Busy(f"The server is listening to its limit of {self.options.max_streams} microphones.")
        self._open += 1
        try:
            stream = LiveStream(self.gateway, self.options, meeting, talker, access)
            await socket.send_json({"type": "ready", "topic": stream.topic})
            await stream.run(_receive(socket, stream, rate))
        finally:
            self._open -= 1
        return {"type": "ended" if stream.ended.is_set() else "done"}


async def _receive(socket: "WebSocket", stream: LiveStream, rate: int) -> None:
    """Until the socket closes, or an empty message says that there is no more."""
    resampler = Resampler()
    while (message := await socket.receive())["type"] == "websocket.receive" and (pcm := message.get("bytes")) != b"":
        if pcm is None or len(pcm) % SAMPLE_BYTES or len(pcm) > MAX_MESSAGE_BYTES:
            raise BadInput("Send binary messages of whole 16-bit samples, at most 1 MB each.")
        stream.push(resampler.convert_pcm(pcm, rate))


def _check_model(options: SpeechOptions) -> str:
    Transcriber(options)
    return f"{options.model} runs on {options.device}"


def _check_inputs() -> str:
    try:
        return f"{len(describe_devices())} found"
    except MonitorError as error:
        return f"none, which matters only to `listen`. {error}"  # a server needs no microphone
