import asyncio
from contextlib import suppress
from typing import Annotated

import orjson
from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect

from monitor.client import CLOSED_FOR_GOOD
from monitor.errors import MonitorError
from monitor.plugin import Access
from monitor.server.access import Anyone, TheHub, accept_socket
from monitor.server.hub import Hub
from monitor.server.messages import take_message
from monitor.server.viewer import Viewer

router = APIRouter()


@router.websocket("/ws/meetings/{meeting}")
async def meeting_socket(
    socket: WebSocket, meeting: str, hub: TheHub, access: Anyone, after: Annotated[int, Query(ge=0)] = 0
) -> None:
    async with hub.watch(meeting, after, access) as viewer:
        await accept_socket(socket)
        async with asyncio.TaskGroup() as tasks:
            sending = tasks.create_task(_send_updates(socket, viewer))
            await _take_events(socket, hub, meeting, access)
            sending.cancel()


async def _send_updates(socket: WebSocket, viewer: Viewer) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # Starlette raises the latter once the socket has closed
        async for text in viewer:
            await socket.send_text(text)
        await socket.close(CLOSED_FOR_GOOD, viewer.closed_because)


async def _take_events(socket: WebSocket, hub: Hub, meeting: str, access: Access) -> None:
    """Each message gets one answer, in order. The next is not read until then, which slows a fast sender."""
    while (message := await socket.receive())["type"] == "websocket.receive":
        try:
            answer = await take_message(hub, meeting, message.get("text") or message.get("bytes") or "", access)
        except MonitorError as error:
            hub.metrics.count_refusal(error)
            answer = {"type": "error", "status": error.status, "detail": str(error)}
        with suppress(WebSocketDisconnect, RuntimeError):  # what it sent before it left is still taken
            await socket.send_text(orjson.dumps(answer).decode())
