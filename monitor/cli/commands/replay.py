import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import options

if TYPE_CHECKING:
    from monitor.server import RunningServer


def command(
    file: Annotated[str, typer.Argument(help="A transcript or recording; - is standard input.")],
    speed: options.Speed = 1,
    url: Annotated[str | None, typer.Option(help="Send to this running server instead of starting one.")] = None,
    meeting: Annotated[
        str | None, typer.Option(help="The meeting's id.  [default: the file's name and the time]")
    ] = None,
    title: options.Title = None,
    kind: options.Kind = None,
    agenda: options.Agenda = None,
    anchor: options.Anchor = None,
    script: options.Script = None,
    port: options.Port = None,
    data: options.Data = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Play a transcript or recording live into the dashboard. Nothing is kept without --data or --url."""
    from monitor.cli import hosting
    from monitor.cli.remote import send_live
    from monitor.cli.terminal import progress_bar, show
    from monitor.playback import paced
    from monitor.reading import read_file

    settings = options.settings_from(config, overrides, port=port, data=data)
    with progress_bar(file) as progress:
        recorded = read_file(file, settings, options.info_from(title, kind, agenda, anchor, script), progress)
    id = meeting or hosting.new_meeting_id(Path(file).stem)
    plays = {id if len(recorded) == 1 else f"{id}-{n}": one.events for n, one in enumerate(recorded, 1)}

    async def play_there(url: str) -> None:
        for id, events in plays.items():
            await send_live(url, settings, id, paced(events, speed))

    async def play_here(server: "RunningServer") -> None:
        hosting.show_link(server, id if id in plays else None)
        hosting.show_alerts(server)
        for name, events in plays.items():
            async for event in paced(events, speed):
                await server.gateway.submit(name, [event])
        show("The replay has ended.")
        if sys.stdout.isatty():
            show("The dashboard stays up until you press Ctrl-C.")
            await hosting.forever()

    if url:
        hosting.run_until_stopped(play_there(url))
    else:
        with hosting.leaving_nothing(hosting.on_any_port(settings), data) as own_settings:
            hosting.host(own_settings, play_here)
