"""Exports of several files, as a folder or as the zip that they were downloaded in."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from monitor.documents import ZIP, decode, open_zip
from monitor.errors import BadInput, TooLarge
from monitor.plugin import MAX_TRANSCRIPT_BYTES, InputFile
from monitor_plugins.files.json_values import json_values
from monitor_plugins.files.turns import at

Member = Path | zipfile.Path


def members(folder: Member) -> list[Member]:
    return sorted((member for member in folder.iterdir() if not member.name.startswith((".", "__MACOSX"))), key=str)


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
        try:
            with member.open("rb") as stream:
                data = stream.read(MAX_TRANSCRIPT_BYTES + 1)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError) as error:
            raise BadInput("the archive is damaged or needs a password") from error
        if len(data) > MAX_TRANSCRIPT_BYTES:
            raise TooLarge(f"a file can have at most {MAX_TRANSCRIPT_BYTES // 2**20} MB")
        values = list(json_values(decode(data)))
    return ((f"{member.name}, {place}", value) for place, value in values)
