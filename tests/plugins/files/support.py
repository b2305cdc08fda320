import io
import json
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import docx

from monitor.events import Utterance
from monitor.reading import Recorded, read_file

SAMPLES = Path(__file__).parent / "samples"
QUIRKS = Path(__file__).parent / "quirks"


def read(content: str | bytes, name: str = "transcript") -> list[Recorded]:
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(path)


def utterances(content: str | bytes) -> list[Utterance]:
    [recorded] = read(content)
    return recorded.utterances


def said(content: str | bytes) -> list[tuple[str | None, str]]:
    return [(utterance.speaker, utterance.text) for utterance in utterances(content)]


def offsets(spoken: list[Utterance]) -> list[float | None]:
    times = [u.start for u in spoken]
    return [(time - times[0]).total_seconds() if isinstance(time, datetime) else time for time in times]


def starts(content: str | bytes) -> list[float | None]:
    return offsets(utterances(content))


def json_lines(*values: object) -> str:
    return "".join(json.dumps(value) + "\n" for value in values)


def word_file(paragraphs: Iterable[str]) -> bytes:
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file := io.BytesIO())
    return file.getvalue()
