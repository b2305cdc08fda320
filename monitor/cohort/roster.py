"""The table that gives each call's coach, site, study and date."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from monitor.cohort.calls import GROUPINGS
from monitor.documents import decode
from monitor.errors import BadInput
from monitor.tables import Row, header_columns, read_table

COLUMNS = {
    "file": ("filename", "transcript", "call", "call id", "meeting", "session", "source", "id"),
    "coach": ("coach name", "coach id", "deliverer", "agent"),
    "site": ("location",),
    "study": ("programme", "program", "cohort"),
    "date": ("call date", "day", "recorded"),
    "variant": (),
}

_NUMERIC = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d\d)\b.*")
_YEAR_FIRST = re.compile(r"(\d{4})[./-]?(\d{1,2})[./-]?(\d{1,2})(\D.*)?")
_IN_WORDS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")


@dataclass(frozen=True, slots=True)
class Entry:
    name: str = ""
    groups: dict[str, str] = field(default_factory=dict)
    day: date | None = None
    variant: str | None = None


Roster = dict[str, Entry]
"""By `roster_key` of the call's name."""


def roster_key(name: str) -> str:
    return name.replace("\\", "/").removeprefix("./").casefold()


def find_roster(folders: list[Path]) -> Path | None:
    """The CSV file in these folders whose header names calls and their groups."""
    found = []
    for file in (file for folder in folders for file in sorted(folder.glob("*.[cCtT][sS][vV]"))):
        with suppress(BadInput, OSError):
            columns = header_columns(decode(file.read_bytes()), COLUMNS | {"text": ("utterance", "message")})
            if "file" in columns and "text" not in columns and set(GROUPINGS) & set(columns):
                found.append(file)
    if len(found) > 1:
        raise BadInput(f"both {found[0]} and {found[1]} list calls; choose one with --calls")
    return found[0] if found else None


def read_roster(data: bytes) -> Roster:
    rows = read_table(data, COLUMNS, optional=[name for name in COLUMNS if name != "file"])
    if not any(row[name] for row in rows for name in COLUMNS if name != "file"):
        raise BadInput("the table needs a column for coach, site, study or date, with at least one row")
    day_first = _is_day_first(rows)
    spellings: dict[tuple[str, str], str] = {}
    roster: Roster = {}
    for row in rows:
        if not row["file"]:
            raise row.error("this is empty", "file")
        # "dana lee" is the same coach as "Dana Lee".
        written = {name: " ".join(row[name].split()) for name in GROUPINGS if row[name]}
        groups = {name: spellings.setdefault((name, text.casefold()), text) for name, text in written.items()}
        try:
            entry = Entry(row["file"], groups, read_day(row["date"], day_first), row["variant"] or None)
        except BadInput as error:
            raise row.error(str(error), "date") from error
        if roster.setdefault(roster_key(row["file"]), entry) != entry:
            raise row.error(f"{row['file']} is listed twice, with different details")
    return roster


def read_day(text: str, day_first: bool | None = None) -> date | None:
    """`day_first` settles a date such as 01/02/2026, which is refused without it."""
    if not text:
        return None
    with suppress(ValueError):
        if written := _YEAR_FIRST.fullmatch(text):
            return date(int(written[1]), int(written[2]), int(written[3]))
    if written := _NUMERIC.fullmatch(text):
        first, second, year = int(written[1]), int(written[3]), int(written[4])
        if day_first is None and first != second:
            raise BadInput(f"{text} could have the day or the month first; write dates as 2026-03-31")
        with suppress(ValueError):
            return date(year + 2000 * (year < 100), *((second, first) if day_first else (first, second)))
    words = " ".join(re.findall(r"\d+|[a-z]{3,}", re.sub(r"^\w+day\b", "", text.lower()))[:3])
    for pattern in _IN_WORDS:
        with suppress(ValueError):
            return datetime.strptime(words, pattern).date()
    raise BadInput(f'"{text[:30]}" is not a date; write dates as 2026-03-31')


def _is_day_first(rows: list[Row]) -> bool | None:
    for written in filter(None, (_NUMERIC.fullmatch(row["date"]) for row in rows)):
        if int(written[1]) > 12 or int(written[3]) > 12:
            return int(written[1]) > 12
    return None
