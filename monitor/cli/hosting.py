"""What the commands that run a server share: the link, alerts in the terminal, and stopping on a signal."""

import asyncio
import signal
import sys
import webbrowser
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from monitor import registry
from monitor.cli.summary import alert_line
from monitor.cli.terminal import show
from monitor.server import RunningServer, running
from monitor.server.logs import log_as_json
from monitor.settings import Settings
from monitor.update import Update


def host(settings: Settings, body: Callable[[RunningServer], Awaitable[None]]) -> None:
    """Serve until `body` returns, or until Ctrl-C or SIGTERM cancels it."""

    async def serve() -> None:
        async with running(settings) as server:
            await body(server)

    log_as_json(settings.log_level)
    allow_all_sockets()
    run_until_stopped(serve())


def allow_all_sockets() -> None:
    """The usual soft limit of 1,024 open files is below the limit on connections."""
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):  # macOS reports a hard limit that it does not grant
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def run_until_stopped(job: Coroutine[Any, Any, None]) -> None:
    async def run() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(job)
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: loop.call_soon_threadsafe(task.cancel))
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(run())


async def forever() -> None:
    await asyncio.Event().wait()


async def linger() -> None:
    """Say that the meeting is over and, for someone at a terminal, keep its dashboard up."""
    show("The meeting has ended.")
    if sys.stdout.isatty():
        show("The dashboard stays up until you press Ctrl-C.")
        await forever()


def show_link(server: RunningServer, meeting: str | None = None, open_browser: bool = False) -> None:
    """A token that the user chose is not printed, because output often goes to a log."""
    show(f"Dashboard: {server.link(meeting, with_token=server.gateway.settings.token is None)}")
    if open_browser and sys.stdout.isatty():
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, server.link(meeting))


def show_alerts(server: RunningServer) -> None:
    def listener(meeting: str, update: Update) -> None:
        for alert in update.alerts:
            show(alert_line(asdict(alert)))

    server.gateway.listeners.append(listener)


def on_any_port(settings: Settings) -> Settings:
    """A free port unless one was asked for, so that a command can run beside `serve`."""
    return settings if "port" in settings.model_fields_set else settings.model_copy(update={"port": 0})


@contextmanager
def leaving_nothing(settings: Settings, data: Path | None) -> Iterator[Settings]:
    """A data folder that is removed afterwards, unless the command names one."""
    with TemporaryDirectory(prefix="meeting-monitor-") as folder:
        own = settings if data else _unconnected(settings)
        yield own.model_copy(update={"data": data or Path(folder), "database": None, "ray": None})


def _unconnected(settings: Settings) -> Settings:
    """Or a store that knows nothing would send old alerts again, and take events that are meant for the real server."""
    # A source that is also a reader, as speech is, keeps its table.
    names = {*registry.declared("sources"), *registry.declared("sinks")} - registry.declared("readers").keys()
    switches = {name: {key: on for key, on in settings.table(name).items() if key == "enabled"} for name in names}
    return settings.model_copy(update=switches)
