"""Plays streams of events into a server of the command's own, or into one that is running."""

from collections.abc import AsyncIterable, Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path

from monitor.cli import hosting
from monitor.cli.remote import sender_to
from monitor.errors import BadInput
from monitor.events import Event
from monitor.server import RunningServer
from monitor.settings import Settings


def play(
    meetings: Mapping[str, AsyncIterable[Event]],
    settings: Settings,
    url: str | None,
    data: Path | None,
    report: Callable[[str], None] | None = None,
) -> None:
    """One meeting after another, showing their alerts. A refused event stops it, unless there is `report` to tell."""

    async def feed(events: AsyncIterable[Event], send: Callable[[Event], Awaitable[object]]) -> None:
        async for event in events:
            try:
                await send(event)
            except BadInput as error:
                if report is None:
                    raise
                report(str(error))

    async def play_there(url: str) -> None:
        for meeting, events in meetings.items():
            async with sender_to(url, settings, meeting) as send:
                await feed(events, send)

    async def play_here(server: RunningServer) -> None:
        hosting.show_link(server, next(iter(meetings)) if len(meetings) == 1 else None)
        hosting.show_alerts(server)
        for meeting, events in meetings.items():
            await feed(events, partial(_submit, server, meeting))
        await hosting.linger()

    if url:
        hosting.run_until_stopped(play_there(url))
    else:
        with hosting.leaving_nothing(hosting.on_any_port(settings), data) as own_settings:
            hosting.host(own_settings, play_here)


async def _submit(server: RunningServer, meeting: str, event: Event) -> None:
    await server.gateway.submit(meeting, [event])
