from pathlib import Path
from typing import TYPE_CHECKING

from monitor.cli import options

if TYPE_CHECKING:
    from monitor.server import RunningServer

CONVERSATIONS = Path(__file__).parents[2] / "demo"


def command(
    speed: options.Speed = 8,
    port: options.Port = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Play a meeting, a coaching call and a forum thread into the dashboard. Nothing is kept."""
    import asyncio

    from monitor.cli import hosting
    from monitor.cli.terminal import show
    from monitor.playback import paced
    from monitor.reading import read_file

    async def play(server: "RunningServer", path: Path) -> None:
        async for event in paced(read_file(path)[0].events, speed):
            await server.gateway.submit(path.stem, [event])

    async def play_all(server: "RunningServer") -> None:
        hosting.show_link(server, open_browser=True)
        hosting.show_alerts(server)
        await asyncio.gather(*(play(server, path) for path in sorted(CONVERSATIONS.glob("*.jsonl"))))
        show("The conversations have ended. The dashboard stays up until you press Ctrl-C.")
        await hosting.forever()

    with hosting.leaving_nothing(options.settings_from(config, overrides, port=port), None) as settings:
        hosting.host(settings, play_all)
