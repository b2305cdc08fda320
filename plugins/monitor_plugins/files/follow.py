"""The `follow` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import options
from monitor.cli.live import LiveFlags, with_live_flags
from monitor.cli.terminal import warn
from monitor.errors import BadInput

if TYPE_CHECKING:
    from collections.abc import AsyncIterator

    from monitor.events import Event


@with_live_flags
def command(
    flags: LiveFlags,
    file: Annotated[str, typer.Argument(help="A transcript that is being written; - is standard input.")],
    url: options.Url = None,
) -> None:
    """Feed a growing file, or standard input, to the dashboard. Nothing is kept without --data or --url."""
    from monitor.cli.playing import play
    from monitor.events import Utterance
    from monitor.reading import STANDARD_INPUT
    from monitor_plugins.files.growing import follow

    if file != STANDARD_INPUT and (Path(file).is_dir() or not Path(file).exists()):
        raise BadInput(f"{file}: there is no such file")
    settings, info = flags.settings(), flags.info()

    def report(problem: str) -> None:
        warn(f"{file}: {problem}")

    async def events() -> "AsyncIterator[Event]":
        spoken = False
        async for event in follow(file, settings, info, report):
            spoken = spoken or isinstance(event, Utterance)
            yield event
        if not spoken:
            raise BadInput(f"{file}: it held no readable turns")

    play({flags.meeting_id(Path(file).stem): events()}, settings, url, flags.data, report)
