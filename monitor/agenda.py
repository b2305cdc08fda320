"""An agenda as users write it.

It is kept as a list of strings. An item's first line is its title, with the minutes planned for it if any, as in
"Budget (10 min)". Further lines are its notes.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints

from monitor.documents import document_text
from monitor.errors import BadInput, TooLarge
from monitor.shared import Shared
from monitor.tables import Row, header_columns, parse_number, read_table

MAX_ITEMS = 100
MAX_ITEM_CHARACTERS = 5000

_NUMBER = r"\d{1,3}(?:[.,]\d{1,2})?"
_LENGTH = (
    rf"(?:(?P<hours>{_NUMBER}) ?(?:hours?|hrs?|h)(?: ?(?P<rest>\d\d?) ?(?:minutes?|mins?|m)?)?"
    rf"|(?P<minutes>{_NUMBER}) ?(?:minutes?|mins?|['′]|(?-i:m)(?=[)\]])))\.?(?!\w)"
)
# A length counts where it stands apart from the title, and not in "24 hours support" or "Raise 5m".
_LENGTHS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:(?<=[(\[])|(?<=[,;] ))~?{_LENGTH}(?= ?[)\],;|])",
        rf"(?:^|(?<=[-–—|] ))~?{_LENGTH}(?= ?[-–—:|])",
        rf"(?<=[ ,:–—-])~?{_LENGTH}$",
    )
]
_CLOCK = r"(\d\d?)[:.](\d\d)(?: ?[ap]\.?m\b\.?)?"
_SLOT = re.compile(rf"(?:^|(?<=[(\[])|(?<=\| )){_CLOCK} ?(?:-|–|—|to) ?{_CLOCK}", re.IGNORECASE)
_START = re.compile(rf"{_CLOCK.replace('[:.]', ':')}(?= )", re.IGNORECASE)
_MARKER = re.compile(
    r"(?P<heading>#{1,6}) (?:\d+[.)] )?|(?P<sub>\d+(?:\.\d)+\.?|[a-z][.)]|o) "
    r"|(?P<number>(?:[Ii]tem )?\d{1,3}[.):](?!\d)|[IVX]+[.)]) ?|(?:[-*+] |[•·▪◦●–\uf0b7\x7f] ?)(?:\[[ xX]\] )?"
)
_PREAMBLE = re.compile(
    r"(?:date|time|when|where|location|place|room|attendees|present|participants|invitees|chair|facilitator|apologies"
    r"|link|sep)\s*[:=]|(?:.{0,60} )?agenda(?: items)?(?:\s*[:–—-].{0,60})?$|[-=_*|:,; ]*$",
    re.IGNORECASE,
)
_COLUMNS = {
    "topic": ("agenda item", "subject", "title", "item", "what"),
    "minutes": ("duration", "mins", "min", "length", "time allotted"),
    "time": ("start", "when"),
    "owner": ("lead", "who", "presenter", "speaker"),
    "notes": ("details", "description"),
    "no": ("number", "item"),
}


@dataclass(frozen=True, slots=True)
class Item(Shared):
    title: str
    notes: str
    minutes: float | None

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.notes}".strip()


def parse_item(text: str) -> Item:
    first, _, notes = text.strip().partition("\n")
    title, minutes = " ".join(first.split()), None
    if match := _SLOT.search(title):
        minutes = _minutes_between(*match.groups())
    elif match := next(filter(None, (pattern.search(title) for pattern in _LENGTHS)), None):
        hours, rest, alone = (float((number or "0").replace(",", ".")) for number in match.groups())
        minutes = 60 * hours + rest + alone
    if match:
        title = title[: match.start()].rstrip(" ,;") + title[match.end() :]
        title = re.sub(r"\( ?\)|\[ ?\]|(?<=\()[,;] |\| ?(?=\|)", "", title).strip(" -–—:,|")
    return Item(" ".join(title.split()) or first, notes, minutes or None)


def _minutes_between(*clocks: str) -> float:
    hour, minute, last_hour, last_minute = map(int, clocks)
    return (60 * (last_hour - hour) + last_minute - minute) % 720  # so that 12:45 to 1:15 is half an hour


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    depth: tuple[int, int]
    """Lines that sort later belong under those that sort earlier."""


_LISTED, _PLAIN = 7, 8  # headings have the depths 1 to 6


def _read_line(line: str) -> _Line:
    indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
    text = re.sub(r"\*\*|__|`", "", re.sub(r"\[([^\[\]]*)\]\(https?:[^()]*\)", r"\1", " ".join(line.split())))
    marker = _MARKER.match(text)
    if not marker:
        return _Line(text, (_PLAIN, indent // 2))
    text = text[marker.end() :]
    if marker["heading"]:
        return _Line(text, (len(marker["heading"]), 0))
    return _Line(text, (_LISTED, 3 * (indent // 2) + (0 if marker["number"] else 2 if marker["sub"] else 1)))


def _table_items(rows: list[str]) -> list[str] | None:
    """The rows under a line of column names, such as "Topic | Minutes | Owner"."""
    text = "\n".join(rows).replace("**", "")
    if len(columns := header_columns(text, _COLUMNS)) < 2 or {"topic", "minutes"}.isdisjoint(columns):
        return None
    table = read_table(text.encode(), _COLUMNS, optional=_COLUMNS.keys() - {"topic"})
    return [_table_item(row) for row in table if row["topic"]]


def _table_item(row: Row) -> str:
    start = row["time"] if re.match(_CLOCK, row["time"]) else ""
    length = row["minutes"] or ("" if start else row["time"])
    if not length.endswith("%"):
        with suppress(BadInput):  # it has its unit already
            length = f"{round(parse_number(length, row.decimal_comma), 2):g} min"
    remarks = "".join(f" ({remark})" for remark in (row["owner"], length) if remark)
    return f"{start} {' '.join(row['topic'].split())}{remarks}\n{row['notes']}".strip()


def _outline_items(lines: list[_Line]) -> list[str]:
    """The lines at the highest level that has several, each with those under it as its notes."""
    depths = [line.depth for line in lines]
    level = min((depth for depth in set(depths) if depths.count(depth) > 1), default=max(depths))
    if level[0] == _PLAIN and min(depths)[0] == _LISTED:
        level = min(depths)
    items: list[list[str]] = []
    for line in lines:
        if line.depth == level or (items and line.depth < level):
            items.append([line.text])
        elif items:
            items[-1].append(line.text)
    return ["\n".join(item) for item in items]


def _agenda_section(rows: list[str]) -> list[str]:
    """In a document with several headings of one rank, only what stands under the heading "Agenda"."""
    for at, row in enumerate(rows):
        if heading := re.fullmatch(r"(#+) *agenda(?: items)?:?", row.strip(), re.IGNORECASE):
            ends = (end for end in range(at + 1, len(rows)) if re.match(f"#{{1,{len(heading[1])}}} ", rows[end]))
            return rows[at + 1 : next(ends, None)] or rows
    return rows


def _with_lengths(items: list[str]) -> list[str]:
    """In a timetable, each item lasts until the next begins."""
    starts = [None if _SLOT.match(item) else _START.match(item) for item in items]
    timed = list(items)
    for at, (start, following) in enumerate(pairwise([*starts, None])):
        if start:
            first, newline, notes = items[at][start.end() :].lstrip(" -–—:|").partition("\n")
            if following and not parse_item(first).minutes:
                first += f" ({_minutes_between(*start.groups(), *following.groups())} min)"
            timed[at] = first + newline + notes
    return timed


def parse_agenda(text: str) -> list[str]:
    """Items from lines, a list, headings or a table. The title, the date and the attendees are left out."""
    if len(text) > MAX_ITEMS * MAX_ITEM_CHARACTERS:
        raise TooLarge(f"an agenda can have at most {MAX_ITEMS * MAX_ITEM_CHARACTERS:,} characters")
    rows = _agenda_section([row for row in text.splitlines() if row.strip()])
    if any(len(row) > MAX_ITEM_CHARACTERS for row in rows):
        raise TooLarge(f"a line of an agenda can have at most {MAX_ITEM_CHARACTERS:,} characters")
    lines = [line for line in map(_read_line, rows) if line.text]
    lines = [line for line in lines if line.depth[0] == _LISTED or not _PREAMBLE.match(line.text)]
    if (items := _table_items(rows)) is None:
        items = _outline_items(lines) if lines else []
    items = _with_lengths(items)
    if len(items) > MAX_ITEMS:
        raise TooLarge(f"an agenda can have at most {MAX_ITEMS} items; give a long document as the anchor")
    return items


def _as_strings(value: object) -> object:
    if isinstance(value, str):
        return parse_agenda(value)
    if isinstance(value, list):
        return [item for item in value if not isinstance(item, str) or item.strip()]
    return value


Agenda = Annotated[
    list[Annotated[str, StringConstraints(max_length=MAX_ITEM_CHARACTERS)]],
    Field(max_length=MAX_ITEMS, description='Items such as "Budget (10 min)", or a whole agenda as one text.'),
    BeforeValidator(_as_strings),
]


def read_agenda(data: bytes) -> list[str]:
    """The agenda in a text, Markdown, Word or PDF file."""
    if not (items := parse_agenda(document_text(data))):
        raise BadInput("this agenda has no items")
    return items
