"""The cells of Excel and OpenDocument files, as text."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import lru_cache
from xml.parsers import expat

from monitor.documents import ZIP, normalized, open_zip
from monitor.errors import BadInput, TooLarge

MAX_CELLS = 5_000_000
MAX_CHARACTERS = 200_000_000

NumberedRow = tuple[int, list[str]]

_UNREADABLE = "this is not a readable workbook ({}); save it as .xlsx or CSV"


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise TooLarge(f"a table can have at most {MAX_CELLS:,} cells, counting the empty ones before its last")


def read_sheets(data: bytes) -> Iterator[list[NumberedRow]]:
    from python_calamine import CalamineError, CalamineWorkbook, CellError

    if data.startswith(ZIP):
        _measure(open_zip(data))
    cells_read = 0
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            check_cells(cells_read := cells_read + sheet.height * sheet.width)
            rows: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
            first_line = sheet.start[0] + 1 if sheet.start else 1
            yield [
                (line, [cell.value if isinstance(cell, CellError) else _cell_text(cell) for cell in cells])
                for line, cells in enumerate(rows, first_line)
            ]
    except CalamineError as error:
        raise BadInput(_UNREADABLE.format(error)) from error


def _cell_text(value: object) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return f"{value:.15g}" if isinstance(value, float) else normalized("NFC", str(value)).strip()


def _measure(archive: zipfile.ZipFile) -> None:
    """Calamine builds a sheet's whole grid, with a copy of each repeated text, before it tells us the size."""
    if any(name.lower().endswith("workbook.bin") for name in archive.namelist()):
        raise BadInput(_UNREADABLE.format("it is .xlsb"))
    size = _Size()
    for member in sorted(archive.infolist(), key=lambda member: not _holds_shared_texts(member)):
        markup = archive.read(member)
        if _holds_shared_texts(member) or b"sheetData" in markup or b"table-row" in markup:
            parser = expat.ParserCreate()
            parser.buffer_text = True
            parser.StartElementHandler, parser.EndElementHandler = size.opened, size.closed
            parser.CharacterDataHandler = size.text
            try:
                parser.Parse(markup, True)
            except TooLarge:
                raise
            except (expat.ExpatError, ValueError, LookupError) as error:
                raise BadInput(_UNREADABLE.format("a sheet is damaged")) from error


def _holds_shared_texts(member: zipfile.ZipInfo) -> bool:
    return member.filename.lower().endswith("sharedstrings.xml")


class _Size:
    """Follows the markup of either format. Cells that are formatted but empty cost nothing, and do not count."""

    def __init__(self) -> None:
        self._shared_lengths: list[int] = []
        self._earlier_cells = self._characters = self._height = self._width = 0
        self._row = self._column = self._length = 0
        self._row_repeats = self._repeats = 1
        self._is_shared = self._is_filled = False
        self._last_text = ""

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "sheetData" | "table":
                self._earlier_cells += self._height * self._width
                self._height = self._width = self._row = 0
            case "row" | "table-row":
                self._row_repeats = _count(attributes, "table:number-rows-repeated")
                self._row, self._column = int(attributes.get("r", self._row + self._row_repeats)), 0
            case "c" | "si" | "table-cell" | "covered-table-cell":
                self._open_cell(attributes)
            case "s":  # a run of spaces
                self._length += _count(attributes, "text:c")
            case _:
                self._is_filled = True

    def text(self, text: str) -> None:
        self._length += len(text)
        self._last_text = text.strip() or self._last_text

    def closed(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        if name == "si":
            self._shared_lengths.append(self._length)
            check_cells(len(self._shared_lengths))
        elif name in ("c", "table-cell", "covered-table-cell") and (self._is_filled or self._length):
            self._height, self._width = max(self._height, self._row), max(self._width, self._column)
            check_cells(self._earlier_cells + self._height * self._width)
            if self._is_shared and self._last_text:
                self._length = self._shared_lengths[int(self._last_text)]
            self._characters += self._length * self._repeats * self._row_repeats
            if self._characters > MAX_CHARACTERS:
                raise TooLarge(f"a workbook can have at most {MAX_CHARACTERS:,} characters")

    def _open_cell(self, attributes: dict[str, str]) -> None:
        self._repeats = _count(attributes, "table:number-columns-repeated")
        self._column += self._repeats
        if place := attributes.get("r"):
            letters = place.rstrip("0123456789")
            self._row, self._column = int(place[len(letters) :]), _column_number(letters)
        self._is_shared, self._is_filled = attributes.get("t") == "s", "office:value-type" in attributes
        self._length, self._last_text = len(attributes.get("office:string-value", "")), ""


def _count(attributes: dict[str, str], name: str) -> int:
    return max(int(attributes.get(name, 1)), 1)


@lru_cache(maxsize=256)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1][:8].upper()))
