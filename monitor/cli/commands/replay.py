from pathlib import Path
from typing import Annotated

import typer

from monitor.cli import options
from monitor.cli.live import LiveFlags, with_live_flags


@with_live_flags
def command(
    flags: LiveFlags,
    file: Annotated[str, typer.Argument(help="A transcript or recording; - is standard input.")],
    speed: options.Speed = 1,
    url: options.Url = None,
) -> None:
    """Play a transcript or recording live into the dashboard. Nothing is kept without --data or --url."""
    from monitor.cli.playing import play
    from monitor.cli.terminal import progress_bar
    from monitor.playback import paced
    from monitor.reading import read_file

    settings = flags.settings()
    with progress_bar(file) as progress:
        recorded = read_file(file, settings, flags.info(), progress)
    id = flags.meeting_id(Path(file).stem)
    plays = {id if len(recorded) == 1 else f"{id}-{n}": paced(one.events, speed) for n, one in enumerate(recorded, 1)}
    play(plays, settings, url, flags.data)
