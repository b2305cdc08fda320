from pathlib import Path
from typing import Annotated

import typer

from monitor.cli import options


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
    from monitor.cli.playing import play
    from monitor.cli.terminal import progress_bar
    from monitor.playback import paced
    from monitor.reading import read_file

    settings = options.settings_from(config, overrides, port=port, data=data)
    with progress_bar(file) as progress:
        recorded = read_file(file, settings, options.info_from(title, kind, agenda, anchor, script), progress)
    id = meeting or hosting.new_meeting_id(Path(file).stem)
    plays = {id if len(recorded) == 1 else f"{id}-{n}": paced(one.events, speed) for n, one in enumerate(recorded, 1)}
    play(plays, settings, url, data)
