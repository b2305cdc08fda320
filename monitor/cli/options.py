"""Flags that several commands share, and what they amount to."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from monitor.errors import BadInput, naming

if TYPE_CHECKING:
    from monitor.events import MeetingInfo
    from monitor.settings import Settings
    from monitor.store import Store

T = TypeVar("T")

Files = Annotated[list[str], typer.Argument(metavar="FILE...", help="Transcripts or recordings; - is standard input.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one result a line.")]
AsOneJson = Annotated[bool, typer.Option("--json", help="Print everything as one JSON object.")]
Config = Annotated[Path | None, typer.Option("--config", help="A TOML file of settings.")]
Overrides = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="One setting, such as drift.sensitivity=high.")
]
Port = Annotated[int | None, typer.Option("--port", help="The port to serve on.  [default: 8000]")]
Url = Annotated[str | None, typer.Option("--url", help="Send to this running server instead of starting one.")]
Data = Annotated[Path | None, typer.Option("--data", help="The folder in which meetings are kept.")]
Database = Annotated[str | None, typer.Option("--database", help="A PostgreSQL URL, in place of the data folder.")]
Speed = Annotated[float, typer.Option("--speed", min=0, help="Times real speed; 0 is as fast as possible.")]
Title = Annotated[str | None, typer.Option("--title", help="The meeting's title.")]
Kind = Annotated[str | None, typer.Option("--kind", help="meeting, coaching or forum.")]
Agenda = Annotated[
    str | None, typer.Option("--agenda", help="A text, Markdown, Word or PDF file, or items separated by semicolons.")
]
Anchor = Annotated[Path | None, typer.Option("--anchor", help="A document that the talk should stay close to.")]
Script = Annotated[Path | None, typer.Option("--script", help="A script: Markdown, Word, YAML or JSON.")]

DOCUMENT_SUFFIXES = (".txt", ".md", ".markdown", ".docx", ".doc", ".pdf", ".json", ".yaml", ".yml")


def settings_from(config: Path | None, overrides: list[str] | None, **flags: Any) -> "Settings":
    from monitor.settings import load_settings

    named = {}
    for override in overrides or ():
        key, equals, value = override.partition("=")
        if not equals:
            raise BadInput(f"--set {override}: write it as KEY=VALUE")
        named[key.strip()] = value
    return load_settings(config, named | {name: value for name, value in flags.items() if value is not None})


def check_one_format(csv: object, as_json: bool) -> None:
    if csv and as_json:
        raise BadInput("choose either --csv or --json")


def sqlite_folder(config: Path | None, data: Path | None) -> Path:
    settings = settings_from(config, None, data=data)
    if settings.database and data is None:
        raise BadInput("the store is in PostgreSQL; use pg_dump and pg_restore, or name a folder with --data")
    return settings.data


def open_store(settings: "Settings") -> "AbstractContextManager[Store]":
    """For commands that read stored meetings in place of transcripts. A mistyped folder is not created."""
    from monitor.store import Store

    if not settings.database and not settings.data.is_dir():
        raise BadInput(f"there is no data folder at {settings.data}; name one with --data, or give transcripts")
    return closing(Store(settings.store))


def info_from(
    title: str | None = None,
    kind: str | None = None,
    agenda: str | None = None,
    anchor: Path | None = None,
    script: Path | None = None,
) -> "MeetingInfo":
    from monitor.agenda import read_agenda
    from monitor.documents import document_text
    from monitor.events import MeetingInfo
    from monitor.parsing import parse_event
    from monitor.script import read_script

    fields: dict[str, Any] = {"type": "meeting", "title": title, "kind": kind}
    if agenda and _names_a_file(agenda):
        fields["agenda"] = read_with(read_agenda, Path(agenda))
    elif agenda:
        fields["agenda"] = read_agenda(agenda.replace(";", "\n").encode())
    fields["anchor"] = anchor and read_with(document_text, anchor)
    fields["script"] = script and read_with(read_script, script)
    info = parse_event({name: value for name, value in fields.items() if value is not None})
    assert isinstance(info, MeetingInfo)
    return info


def read_with(read: Callable[[bytes], T], path: Path) -> T:
    """Apply a reader of bytes to a file, and name the file in any error."""
    with naming(path):
        return read(path.read_bytes())


def _names_a_file(text: str) -> bool:
    # A mistyped file name must not pass for an agenda of one item. Path.exists raises on long text.
    return text.lower().endswith(DOCUMENT_SUFFIXES) or os.path.exists(text)  # noqa: PTH110
