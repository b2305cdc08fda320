from pathlib import Path
from typing import Annotated

import typer

from monitor.errors import naming


def command(folder: Annotated[Path, typer.Argument(help="Where events.json and updates.json go.")]) -> None:
    """Write the JSON Schemas of events and updates."""
    import json

    from monitor.parsing import installed_vocabulary
    from monitor.schema import events_schema, updates_schema

    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for name, schema in {"events": events_schema(installed_vocabulary()), "updates": updates_schema()}.items():
            (folder / f"{name}.json").write_text(json.dumps(schema, indent=2) + "\n")
