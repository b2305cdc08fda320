"""Transcripts in CSV, TSV or Excel, a row a turn."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from monitor.analyzer import Options
from monitor.dates import parse_day
from monitor.documents import OLD_OFFICE, ZIP, normalized
from monitor.errors import BadInput
from monitor.plugin import Conversation, InputFile, Reader
from monitor.tables import Row, header_columns, read_table
from monitor_plugins.files.clocks import is_clock, read_number, read_time, settle_clock
from monitor_plugins.files.turns import Turn, conversation, in_time_order

COLUMNS = {
    "text": [
        *("utterance", "transcript", "message", "content", "speech", "sentence", "dialogue", "body", "comment"),
        *("transcription", "caption", "post", "words", "said", "utterance text", "utterance message", "message text"),
    ],
    "speaker": [
        *("speaker name", "name", "participant", "author", "user name", "user", "sender", "from", "who", "person"),
        *("participant name", "speaker label", "speaker id", "character", "role"),
    ],
    "start": [
        *("start time", "start seconds", "start s", "start sec", "start ms", "begin", "begin time", "onset"),
        *("start timestamp", "timestamp", "time", "timecode", "offset", "datetime", "created at", "created", "sent"),
    ],
    "end": ["end time", "end seconds", "end s", "end sec", "end ms", "end timestamp", "stop", "stop time", "finish"],
    "duration": ["duration ms", "duration seconds", "duration s"],
    "date": [],
    "id": ["utterance id", "message id", "post id"],
    "reply_to": ["parent id", "in reply to"],
    "meeting": ["meeting id", "conversation id", "conversation", "thread id", "call id", "dialogue id", "session id"],
}
NO_VALUE = {"", "n/a", "na", "nan", "null", "none", "-"}
SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)

_Time = float | datetime | None
_NUMBER = re.compile(r"(?!\d+\.\d\d?\.)[-+]?[\d.,][\d\s.,]*(?:[eE][-+]?\d+)?")
_SERIAL_DATE = re.compile(r"[3-5]\d{4}(?:[.,]\d+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:$|[ T]\d\d:(?!.*[Mm]$))")
_DATE_AND_CLOCK = re.compile(r"(\w{1,9}[-/. ]+\w{1,9}[-/., ]+\d{1,4})(?:[ ,T]+(\d\d?:.+))?")


class TableReader(Reader[Options]):
    name = "table"
    priority = 50

    def recognises(self, file: InputFile) -> bool:
        if file.data.startswith(ZIP):
            return b"xl/workbook." in file.data or b"opendocument.spreadsheet" in file.data[:200]
        if file.data.startswith(OLD_OFFICE):
            return "Workbook".encode("utf-16-le") in file.data
        known = header_columns(file.text, COLUMNS)
        if file.path.suffix.lower() in (".csv", ".tsv"):
            return bool(known)
        return len(known if "text" in known else header_columns(file.text[:5000].partition("\n")[0], COLUMNS)) > 1

    def read(self, file: InputFile) -> list[Conversation]:
        rows = [row for row in read_table(file.data, COLUMNS, optional=COLUMNS.keys() - {"text"}) if row["text"]]
        meetings: dict[str, list[Row]] = {}
        for row in rows:
            meetings.setdefault(row["meeting"], []).append(row)
        return [conversation(_turns(rows), name=name or None) for name, rows in meetings.items()]


def _turns(rows: list[Row]) -> list[Turn]:
    start_column = "start" if any(row["start"] for row in rows) else "date"
    starts, ends, durations = (_times(rows, column) for column in (start_column, "end", "duration"))
    has_ids = len({row["id"] for row in rows} - {""}) == len(rows)
    turns = []
    for row, start, end, duration in zip(rows, starts, ends, durations, strict=True):
        if end is None and start is not None and isinstance(duration, float):
            try:
                end = start + duration if isinstance(start, float) else start + timedelta(seconds=duration)
            except OverflowError as error:
                raise row.error("this ends outside the calendar", "duration") from error
        ids = (row["id"], row["reply_to"] or None) if has_ids else (None, None)
        turns.append(Turn(f"row {row.line}", row["text"], row["speaker"] or None, start, end, *ids))
    if any(is_clock(row["start"]) for row in rows):
        settle_clock(turns)
    return in_time_order(turns)


def _times(rows: list[Row], column: str) -> list[_Time]:
    """A column is read as a whole, because one cell does not show its unit, or whether the day comes first."""
    if column not in rows[0].headings:
        return [None] * len(rows)
    texts = [_cell(row, column) for row in rows]
    read_date = _date_reader(rows, texts, column)
    read_plain_number = _number_reader(rows[0], texts, column)
    times: list[_Time] = []
    for row, text in zip(rows, texts, strict=True):
        number = row.number(column) if _NUMBER.fullmatch(text) else None
        try:
            times.append(None if not text else read_date(text) if number is None else read_plain_number(number))
        except BadInput as error:
            raise row.error(str(error), column) from error
        except OverflowError as error:
            raise row.error("this time is outside the calendar", column) from error
    return times


def _cell(row: Row, column: str) -> str:
    text = "" if row[column].lower() in NO_VALUE else normalized("NFKC", row[column])
    if column in ("start", "end") and row["date"] and is_clock(text) and (text.count(":") == 2 or text[-1] in "mM"):
        return f"{row['date'].removesuffix(' 00:00:00')} {text}"
    return text


def _number_reader(first: Row, texts: list[str], column: str) -> Callable[[float], _Time]:
    heading = first.headings.get(column, "").lower()
    filled = [text for text in texts if text]
    is_whisper_tsv = list(first.headings.values()) == ["start", "end", "text"] and all(map(str.isdecimal, filled))
    if re.search(r"(?<![a-z])ms\b|milli", heading) or (is_whisper_tsv and _too_slow_for_seconds(first)):
        return lambda number: read_number(number / 1000)
    if re.search(r"(?<![a-z])min(ute)?s?\b", heading):
        return lambda number: number * 60
    # A spreadsheet's dates are days since 1900. They are told from seconds since midnight by heading or precision.
    if all(_SERIAL_DATE.fullmatch(text) for text in filled) and (
        "date" in heading or any(len(text) > len("46091.123") for text in filled)
    ):
        return lambda number: SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    return read_number


def _too_slow_for_seconds(first: Row) -> bool:
    """Whisper's TSV counts milliseconds without saying so."""
    return (first.number("end") or 0) - (first.number("start") or 0) > 20 * len(first["text"].split())


def _date_reader(rows: list[Row], texts: list[str], column: str) -> Callable[[str], _Time]:
    """Finds the order of day, month and year that fits every cell, and refuses to guess where the choice matters."""
    found = [(row, match[1]) for row, text in zip(rows, texts, strict=True) if (match := _written_date(text))]
    days = list(dict.fromkeys(day for _, day in found))
    both_ways = ({day: parse_day(day, day_first) for day in days} for day_first in (True, False))
    read_ways = ({day: date for day, date in way.items() if date} for way in both_ways)
    readings = [way for way in read_ways if len(way) == len(days)]
    spacings = {tuple(date - reading[days[0]] for date in reading.values()) for reading in readings}
    if len(spacings) > 1:
        raise found[0][0].error(f"{days[0]} may have the day or the month first; write dates as 2026-03-10", column)

    def read(text: str) -> _Time:
        if not (readings and (match := _written_date(text))):
            return read_time(text)
        clock = match[2] or "0:00"
        time = read_time(clock + ":00" if re.fullmatch(r"\d+:\d+", clock) else clock)
        if not isinstance(time, float):
            return read_time(text)
        return datetime.combine(readings[0][match[1]], datetime.min.time(), UTC) + timedelta(seconds=time)

    return read


def _written_date(text: str) -> re.Match[str] | None:
    """A date that is not in ISO 8601."""
    return None if _ISO_DATE.match(text) else _DATE_AND_CLOCK.fullmatch(text)
