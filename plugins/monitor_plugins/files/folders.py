"""Exports of several files, as a folder or as the zip that they were downloaded in."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from monitor.documents import ZIP, decode, open_zip
from monitor.errors import TooLarge
from monitor.plugin import MAX_TRANSCRIPT_BYTES, InputFile
from monitor_plugins.files.json_values import json_values
from monitor_plugins.files.turns import at

Member = Path | zipfile.Path

_LISTINGS: WeakKeyDictionary[zipfile.ZipFile, dict[str, list[str]]] = WeakKeyDictionary()


def members(folder: Member) -> list[Member]:
    inside = folder.iterdir() if isinstance(folder, Path) else _archived_in(folder)
    return sorted((member for member in inside if not member.name.startswith((".", "__MACOSX"))), key=str)


def _archived_in(folder: zipfile.Path) -> Iterator[Member]:
    """`iterdir` goes through the whole archive for each folder, and an export can have thousands."""
    if (listing := _LISTINGS.get(folder.root)) is None:
        listing = _LISTINGS[folder.root] = {}
        for name in folder.root.namelist():
            listing.setdefault(name.rstrip("/").rpartition("/")[0], []).append(name)
    return (zipfile.Path(folder.root, name) for name in listing.get(folder.at.rstrip("/"), ()))


def export_folder(file: InputFile) -> Member | None:
    """The folder that holds the export's files, which may be the only thing in the folder or zip that was given."""
    if file.path.is_dir():
        root: Member = file.path
    elif file.head.startswith(ZIP):
        archive = open_zip(file.data)
        archive.filename = file.path.name  # zipfile.Path needs one
        root = zipfile.Path(archive)
    else:
        return None
    inside = members(root)
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else root


def member_values(member: Member) -> Iterator[tuple[str, Any]]:
    """The JSON values in one of an export's files, and their places."""
    with at(member.name):
        with member.open("rb") as stream:
            data = stream.read(MAX_TRANSCRIPT_BYTES + 1)
        if len(data) > MAX_TRANSCRIPT_BYTES:
            raise TooLarge(f"a file can have at most {MAX_TRANSCRIPT_BYTES // 2**20} MB")
        values = list(json_values(decode(data)))
    return ((f"{member.name}, {place}", value) for place, value in values)
