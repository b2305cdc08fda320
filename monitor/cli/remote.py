"""Sends events to a server that is running elsewhere."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from urllib.parse import quote

from monitor.cli.summary import alert_line
from monitor.cli.terminal import show
from monitor.client import Client
from monitor.errors import MonitorError
from monitor.events import Event
from monitor.settings import Settings


@asynccontextmanager
async def sender_to(url: str, settings: Settings, meeting: str) -> AsyncIterator[Callable[[Event], Awaitable[None]]]:
    """Yields a function that commits an event. The block ends once the alerts of all of them have been shown."""
    if settings.token is None:
        raise MonitorError("Set MEETING_MONITOR_TOKEN to the server's token.")
    async with Client(url, meeting, settings.token.get_secret_value()) as client:
        show(f"Dashboard: {client.url}/#meeting={quote(meeting)}")
        sent = shown = 0

        async def send(event: Event) -> None:
            nonlocal sent
            sent = await client.send(event)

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
            yield send
        finally:
            showing.cancel()
            await asyncio.gather(showing, return_exceptions=True)  # `send` meets the same errors, and raises them
        if shown < sent:
            await show_alerts(until=sent)
