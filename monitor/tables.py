"""Tables as people save them (CSV, TSV, Excel, OpenDocument), and CSV that is safe to open in a spreadsheet."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from monitor.documents import OLD_OFFICE, ZIP, check_lines, decode, normalized
from monitor.errors import BadInput
from monitor.workbooks import NumberedRow, check_cells, read_sheets

MAX_ROWS_ABOVE_HEADER = 30
SEPARATORS = ",;\t|"

Columns = Mapping[str, Sequence[str]]
"""Each column's name, and the other headings that it may have, best first."""

_SUMMARY = re.compile(r"(grand )?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
_DECORATION = re.compile(r"```\w*|:?-{3,}:?|")
_DECIMAL = re.compile(r"-?(?![1-9]\d{0,2},\d{3}\b)\d+([.,])\d+\s*%?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*(?P<fraction>(?!\1)[.,]\d+)?")


class MissingColumns(BadInput):
    """No row of the file names all the columns that are needed."""


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    """The row's number as a spreadsheet shows it."""
    cells: dict[str, str]
    """Known columns under the names that were asked for, and the others under their own headings."""
    headings: Mapping[str, str]
    """The heading that each column has in the file."""
    decimal_comma: bool = False

    def __getitem__(self, column: str) -> str:
        """The cell's trimmed text. Empty if the cell is, or if the table has no such column."""
        return self.cells.get(column, "")

    def number(self, column: str) -> float | None:
        """The cell as `parse_number` reads it. None if it is empty."""
        try:
            return parse_number(self[column], self.decimal_comma) if self[column] else None
        except BadInput as error:
            raise self.error(str(error), column) from error

    def error(self, problem: str, column: str | None = None) -> BadInput:
        place = f", column {self.headings.get(column, column)}" if column else ""
        return BadInput(f"row {self.line}{place}: {problem}")


def parse_number(text: str, decimal_comma: bool = False) -> float:
    """Read `12.5`, `12,5`, `1 234,5` or `75%` (which is 0.75). `1,234` is refused unless commas are known decimals."""
    written = normalized("NFKC", text).replace("−", "-").strip()
    digits = written.removesuffix("%").strip()
    if grouped := _THOUSANDS.fullmatch(digits):
        mark = grouped[1]
        if mark not in ",." or grouped["fraction"] or digits.count(mark) > 1:
            digits = digits.replace(mark, "")
        elif decimal_comma == (mark == "."):
            whole, fraction = digits.split(mark)
            other = "," if decimal_comma else "."
            raise BadInput(f"{digits} is ambiguous; write {whole}{fraction} or {whole}{other}{fraction}")
    try:
        number = float(digits.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise BadInput(f'"{text[:30]}" is not a number')
    return number / 100 if written.endswith("%") else number


def read_table(data: bytes, columns: Columns, optional: Collection[str] = ()) -> list[Row]:
    """The rows under the first header that has all the `columns` that are not `optional`, on any sheet.

    Headings match whatever their case, spacing, punctuation or bracketed unit. Empty rows, repeated headers and a
    closing row of totals are left out.
    """
    needed = [name for name in columns if name not in optional]
    nearest: list[str] = []
    for top, rows in _candidates(data):
        for position, (_, header) in enumerate(top):
            names = _name_columns(header, columns)
            found = [name for name in needed if name in names]
            if found == needed and any(name in columns for name in names):
                return _body(islice(rows, position + 1, None), header, names)
            nearest = max(nearest, found, key=len)
    missing = [name for name in needed or columns if name not in nearest]
    wanted = "; ".join(" or ".join([name, *columns[name][:3]]) for name in missing)
    raise MissingColumns(f"the table needs a header row with these columns: {wanted}")


def header_columns(text: str, columns: Columns) -> list[str]:
    """Which of the columns the likeliest header of a CSV text has. It looks at the top rows only."""
    rows = (cells for top in _tops(text).values() for _, cells in top)
    headers = (_name_columns(cells, columns) for cells in rows if not any(": " in cell for cell in cells))
    return max(([name for name in names if name in columns] for names in headers), key=len, default=[])


def write_csv(rows: Iterable[Sequence[object] | Mapping[str, object]]) -> str:
    """CSV text. Mappings get a header row of their keys. Text that a spreadsheet would run gets a leading `'`."""
    table = list(rows)
    header = list(dict.fromkeys(key for row in table if isinstance(row, Mapping) for key in row))
    output = io.StringIO()
    writer = csv.writer(output)
    for row in [header, *table] if header else table:
        cells = [row.get(key) for key in header] if isinstance(row, Mapping) else row
        writer.writerow(cell if cell is None or isinstance(cell, int | float) else _inert(str(cell)) for cell in cells)
    return output.getvalue()


def _inert(text: str) -> str:
    # A spreadsheet set to another separator starts a new cell after a semicolon, tab or line break.
    return re.sub(r"(^|[;\t\r\n])(?=[ \"]*[-=+@＝＋－＠])", r"\1'", text)


@lru_cache(maxsize=512)
def _key(heading: str) -> str:
    return re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", normalized("NFKC", heading).casefold())


def _name_columns(header: list[str], columns: Columns) -> list[str]:
    keys = [_key(heading[:200]) for heading in header]
    known: dict[int, str] = {}
    for name, aliases in columns.items():
        places = (keys.index(key) for key in map(_key, (name, *aliases)) if key in keys)
        if (place := next((place for place in places if place not in known), None)) is not None:
            known[place] = name
    return [known.get(place, "" if heading in columns else heading) for place, heading in enumerate(header)]


def _body(rows: Iterable[NumberedRow], header: list[str], names: list[str]) -> list[Row]:
    body = [
        (line, cells)
        for line, cells in rows
        if cells != header and not all(_DECORATION.fullmatch(cell) for cell in cells)
    ]
    if len(body) > 1 and _SUMMARY.fullmatch(next(cell for cell in body[-1][1] if cell)):
        body.pop()
    check_cells(len(body) * sum(map(bool, names)))
    for line, cells in body:
        if any(cells[len(header) :]):
            raise BadInput(f"row {line} has more cells than the header; put quotes around text that holds a separator")
    marks = Counter(match[1] for _, cells in body for cell in cells if (match := _DECIMAL.fullmatch(cell)))
    decimal_comma = marks[","] >= max(marks["."], 1)
    headings = {name: heading for name, heading in zip(names, header, strict=True) if name}
    blank = dict.fromkeys(headings, "")
    return [
        Row(
            line,
            blank | {name: cell for name, cell in zip(names, cells, strict=False) if name},
            headings,
            decimal_comma,
        )
        for line, cells in body
    ]


def _candidates(data: bytes) -> Iterator[tuple[list[NumberedRow], Iterable[NumberedRow]]]:
    """Each way to see the file as a table, as its top rows and all its rows: each sheet, or each separator."""
    if data.startswith((ZIP, OLD_OFFICE)):
        for rows in read_sheets(data):
            yield rows[: MAX_ROWS_ABOVE_HEADER + 1], rows
        return
    text = decode(data)
    tops = _tops(text)
    # A table of one column fits any separator, so those that divide the most rows are tried first.
    for separator in sorted(tops, key=lambda separator: -sum(len(cells) > 1 for _, cells in tops[separator])):
        yield tops[separator], _checked_rows(text, separator)


def _tops(text: str) -> dict[str, list[NumberedRow]]:
    head = text[:100_000]
    return {separator: list(islice(_split(head, separator), MAX_ROWS_ABOVE_HEADER + 1)) for separator in SEPARATORS}


def _split(text: str, separator: str, **dialect: Any) -> Iterator[NumberedRow]:
    line = 0
    try:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, **dialect)
        for line, cells in enumerate(reader, 1):
            yield line, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise BadInput(f"row {line + 1}: a quotation mark is not closed, or text follows it in its cell") from error


def _checked_rows(text: str, separator: str) -> Iterator[NumberedRow]:
    check_lines(text)
    check_cells(text.count(separator))
    try:
        rows = list(_split(text, separator, strict=True))
    except BadInput:
        if separator in ",;":
            raise
        # Programs that separate with tabs or bars often write quotation marks as they are.
        rows = list(_split(text, separator, quoting=csv.QUOTE_NONE))
    yield from rows
