from pathlib import Path
from typing import Annotated

import typer

from monitor.cli import options
from monitor.cli.terminal import show


def command(
    file: Annotated[Path, typer.Argument(help="The new file to write.")],
    data: options.Data = None,
    config: options.Config = None,
) -> None:
    """Copy all meetings to one file. The server can go on running."""
    from monitor.store.backup import back_up

    back_up(options.sqlite_folder(config, data), file)
    show(f"Wrote {file}.")
