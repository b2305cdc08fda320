from pathlib import Path
from typing import Annotated

import typer

from monitor.cli import options
from monitor.cli.terminal import show


def command(
    file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")],
    data: options.Data = None,
    config: options.Config = None,
) -> None:
    """Add a backup's meetings that the store lacks. Nothing is overwritten, and the server can go on running."""
    from monitor.store.backup import restore

    added, present = restore(file, options.sqlite_folder(config, data))
    show(f"Meetings restored: {added:,}. Already there, and left as they are: {present:,}.")
