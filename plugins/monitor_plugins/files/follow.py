"""The `follow` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import options
from monitor.errors import BadInput

if TYPE_CHECKING:
    from collections.abc import AsyncIterator

    from monitor.events import Event


def command(
    file: Annotated[str, typer.Argument(help="A transcript that is being written; - is standard input.")],
    url: Annotated[str | None, typer.Option(help="Send to this running server instead of starting one.")] = None,
    meeting: Annotated[str | None, typer.Option(help="The meeting's id, if not the file's name and the time.")] = None,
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
    """Feed a growing file, or standard input, to the dashboard. Nothing is kept without --data or --url."""
    from monitor.cli import hosting
    from monitor.cli.playing import play
    from monitor.events import Utterance
    from monitor.reading import STANDARD_INPUT
    from monitor_plugins.files.growing import follow

    if file != STANDARD_INPUT and (Path(file).is_dir() or not Path(file).exists()):
        raise BadInput(f"{file}: there is no such file")
    settings = options.settings_from(config, overrides, port=port, data=data)
    info = options.info_from(title, kind, agenda, anchor, script)
    meeting_id = meeting or hosting.new_meeting_id(Path(file).stem)

    def report(problem: str) -> None:
        typer.echo(f"{file}: {problem}", err=True)

    async def events() -> "AsyncIterator[Event]":
        spoken = False
        async for event in follow(file, settings, info, report):
            spoken = spoken or isinstance(event, Utterance)
            yield event
        if not spoken:
            raise BadInput(f"{file}: it held no readable turns")

    play({meeting_id: events()}, settings, url, data, report)
