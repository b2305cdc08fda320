"""The files that a result can be saved as."""

import html
from collections.abc import Callable, Iterator
from typing import Literal

import orjson

from monitor.analyzer import Json
from monitor.errors import Conflict
from monitor.fold import WORDS_PER_SECOND
from monitor.report.document import report_html
from monitor.tables import write_csv

Form = Literal["report.html", "transcript.csv", "alerts.csv", "transcript.vtt", "result.json"]

PRIVATE_READINGS = ("notes", "decisions")
UTTERANCE_COLUMNS = ("id", "speaker", "start", "end", "text")
ALERT_COLUMNS = ("id", "kind", "severity", "time", "utterance", "message", "next_step", "keywords", "evidence", "url")
VERDICT_COLUMNS = ("status", "acknowledged", "wrong")
SHORTEST_CUE_SECONDS = 0.5


def without_private(result: Json) -> Json:
    statuses = {name: status for name, status in result["analyzers"].items() if name not in PRIVATE_READINGS}
    return {name: value for name, value in result.items() if name not in PRIVATE_READINGS} | {"analyzers": statuses}


def transcript_csv(result: Json) -> str:
    rows = result["utterances"]
    return _table(rows, list(dict.fromkeys([*UTTERANCE_COLUMNS, *(name for row in rows for name in row)])))


def alerts_csv(result: Json) -> str:
    return _table(result["alerts"], [*ALERT_COLUMNS, *VERDICT_COLUMNS])


def _table(rows: list[Json], columns: list[str]) -> str:
    def cell(value: object) -> object:
        return orjson.dumps(value).decode() if isinstance(value, list | dict) else value

    # Without the byte order mark, Excel reads the file in the system's old encoding.
    return "\ufeff" + write_csv([columns, *([cell(row.get(name)) for name in columns] for row in rows)])


def transcript_vtt(result: Json) -> str:
    rows = result["utterances"]
    if rows and all(row["start"] is None for row in rows):
        raise Conflict("this transcript has no times, which captions need; export it as CSV")
    return "\n\n".join(["WEBVTT", *_cues(rows)]) + "\n"


def _cues(rows: list[Json]) -> Iterator[str]:
    start = 0.0
    for row in rows:
        start = max(start, row["start"] or 0)  # cues must stand in order of their start
        if not (words := row["text"].split()):
            continue
        end = row["end"] or 0
        end = end if end >= start + 0.001 else start + max(SHORTEST_CUE_SECONDS, len(words) / WORDS_PER_SECOND)
        voice = f"<v {_cue_text(row['speaker'])}>" if row["speaker"] else ""
        yield f"{_stamp(start)} --> {_stamp(end)}\n{voice}{_cue_text(row['text'])}"


def _cue_text(text: str) -> str:
    """A blank line would end the cue, and an arrow would begin another."""
    return html.escape(" ".join(text.split()), quote=False)


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


EXPORTS: dict[Form, tuple[str, Callable[[Json], str | bytes]]] = {
    "report.html": ("text/html", lambda result: report_html([result])),
    "transcript.csv": ("text/csv", transcript_csv),
    "alerts.csv": ("text/csv", alerts_csv),
    "transcript.vtt": ("text/vtt", transcript_vtt),
    "result.json": ("application/json", orjson.dumps),
}
