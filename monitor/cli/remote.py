"""Sends events to a server that is running elsewhere."""

from collections.abc import AsyncIterable
from urllib.parse import quote

import orjson
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from monitor.cli.summary import alert_line
from monitor.cli.terminal import show
from monitor.errors import MonitorError
from monitor.events import Event
from monitor.parsing import dump_event
from monitor.settings import Settings


async def send_live(url: str, settings: Settings, meeting: str, events: AsyncIterable[Event]) -> None:
    if settings.token is None:
        raise MonitorError("Set MEETING_MONITOR_TOKEN to the server's token.")
    base = url.partition("#")[0].rstrip("/")
    headers = {"Authorization": f"Bearer {settings.token.get_secret_value()}"}
    try:
        async with connect(
            f"ws{base.removeprefix('http')}/ws/meetings/{quote(meeting)}", additional_headers=headers, max_size=None
        ) as socket:
            show(f"Dashboard: {base}/#meeting={quote(meeting)}")
            async for event in events:
                await socket.send(orjson.dumps(dump_event(event)), text=True)
                while (answer := orjson.loads(await socket.recv()))["type"] != "ack":
                    if answer["type"] == "error":
                        raise MonitorError(answer["detail"])
                    for alert in answer.get("alerts", ()):
                        show(alert_line(alert))
    except (OSError, WebSocketException) as error:
        raise MonitorError(f"{base}: {error}") from error
