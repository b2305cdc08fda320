"""The table that gives each call's coach, site, study and date."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from monitor.cohort.calls import GROUPINGS
from monitor.dates import parse_day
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
    orders = (True, False) if day_first is None else (day_first,)
    days = [day for order in orders if (day := parse_day(text, order))]
    if not days:
        raise BadInput(f'"{text[:30]}" is not a date; write dates as 2026-03-31')
    if days[0] != days[-1]:
        raise BadInput(f"{text} could have the day or the month first; write dates as 2026-03-31")
    return days[0]


def _is_day_first(rows: list[Row]) -> bool | None:
    """By the first date that can be read only one way."""
    for text in dict.fromkeys(row["date"] for row in rows):
        if len(orders := [order for order in (True, False) if parse_day(text, order)]) == 1:
            return orders[0]
    return None
