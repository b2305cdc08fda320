"""Sends events to a server that is running elsewhere."""

import asyncio
from collections.abc import AsyncIterable
from urllib.parse import quote

from monitor.cli.summary import alert_line
from monitor.cli.terminal import show
from monitor.client import Client
from monitor.errors import MonitorError
from monitor.events import Event
from monitor.settings import Settings


async def send_live(url: str, settings: Settings, meeting: str, events: AsyncIterable[Event]) -> None:
    """Returns once all are committed, and their alerts shown."""
    if settings.token is None:
        raise MonitorError("Set MEETING_MONITOR_TOKEN to the server's token.")
    async with Client(url, meeting, settings.token.get_secret_value()) as client:
        show(f"Dashboard: {client.url}/#meeting={quote(meeting)}")
        sent = shown = 0

        async def show_alerts(until: float) -> None:
            nonlocal shown
            async for update in client.updates(after=shown):
                shown = update["seq"]
                for alert in update["alerts"]:
                    show(alert_line(alert))
                if shown >= until:
                    return

        showing = asyncio.create_task(show_alerts(until=float("inf")))
        try:
            async for event in events:
                sent = await client.send(event)
        finally:
            showing.cancel()
            await asyncio.gather(showing, return_exceptions=True)  # `send` meets the same errors, and raises them
        if shown < sent:
            await show_alerts(until=sent)
