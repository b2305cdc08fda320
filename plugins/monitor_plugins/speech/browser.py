"""Participants' microphones, streamed from their browsers."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from monitor.errors import BadInput, Busy, MonitorError
from monitor.plugin import Access, Gateway, Source
from monitor_plugins.speech.audio import SAMPLE_BYTES, Resampler
from monitor_plugins.speech.options import SpeechOptions
from monitor_plugins.speech.stream import LiveStream
from monitor_plugins.speech.transcriber import Talker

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

    def routes(self) -> "APIRouter":
        from fastapi import APIRouter, Depends, Query, WebSocket, WebSocketDisconnect

        from monitor.server import accept_socket, require

        router = APIRouter()

        @router.websocket("/ws/meetings/{meeting}/audio")
        async def audio(
            socket: WebSocket,
            meeting: str,
            access: Annotated[Access, Depends(require("contribute"))],
            rate: Annotated[int, Query(ge=MIN_RATE, le=MAX_RATE)] = 16_000,
            name: Annotated[str, Query(max_length=150)] = "",
        ) -> None:
            await accept_socket(socket)
            own_name = access.name or name.strip()
            try:
                closing = await self._listen(socket, meeting, access, rate, Talker(own_name or None, not own_name))
            except MonitorError as error:
                closing = {"type": "error", "detail": str(error)}
            with suppress(WebSocketDisconnect, RuntimeError):  # Starlette raises the latter once the socket has closed
                await socket.send_json(closing)
                await socket.close()

        return router

    async def _listen(
        self, socket: "WebSocket", meeting: str, access: Access, rate: int, talker: Talker
    ) -> dict[str, str]:
        if self._open >= self.options.max_streams:
            raise Busy(f"The server is listening to its limit of {self.options.max_streams} microphones.")
        self._open += 1
        try:
            stream = LiveStream(self.gateway, self.options, meeting, talker, access)
            await socket.send_json({"type": "ready", "topic": stream.topic})
            await stream.run(_receive(socket, stream, rate))
        finally:
            self._open -= 1
        return {"type": "ended" if stream.has_ended else "done"}


async def _receive(socket: "WebSocket", stream: LiveStream, rate: int) -> None:
    """Until the socket closes, or a message that is empty or text says that there is no more."""
    resampler = Resampler()
    while pcm := (await socket.receive()).get("bytes"):
        if len(pcm) % SAMPLE_BYTES or len(pcm) > MAX_MESSAGE_BYTES:
            raise BadInput("Send whole 16-bit samples, at most 1 MB in a message.")
        stream.push(resampler.convert_pcm(pcm, rate))
