import csv
import io
from datetime import datetime, timedelta

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.errors import BadInput
from monitor.tables import MissingColumns, parse_number, read_table, write_csv

COLUMNS = {"member": ["name", "participant"], "score": ["rating"]}


def scores(data: bytes) -> list[tuple[str, float | None]]:
    return [(row["member"], row.number("score")) for row in read_table(data, COLUMNS)]


def saved(book: openpyxl.Workbook) -> bytes:
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "member,score\nTomás,1.5\nBo,2\n",
        "sep=;\r\nName ;RATING (1-7)\r\nTomás;1,5\r\n;\r\nBo;2\r\n;\r\n",
        'Scores, March\n\nscore\tnote\tmember\t\n1.5\t"a" b\tTomás\t\n2\t\tBo',
        'member, score\n"Tomás", "1,5"\nmember, score\nBo, 2\nTotal, 3.5\n',
        "```\n| member | score |\n|---|---|\n| Tomás | 1.5 |\n| Bo | 2 |\n```\n",
    ],
)
def test_reads_tables_as_people_save_them(text: str, encoding: str) -> None:
    assert scores(text.encode(encoding)) == [("Tomás", 1.5), ("Bo", 2)]


def test_finds_the_sheet_and_reads_cells_as_text() -> None:
    book = openpyxl.Workbook()
    book.worksheets[0].append(["Read me"])
    sheet = book.create_sheet()
    sheet.append(["Scores"])
    sheet.append([])
    sheet.append(["Name", "Score", "When", "After"])
    sheet.append([7, 0.75, datetime(2026, 3, 10, 9, 30), timedelta(seconds=61.5), None, "a note"])
    sheet["B4"].number_format = "0%"
    [row] = read_table(saved(book), COLUMNS)
    assert row.line == 4
    assert row.cells == {"member": "7", "score": "0.75", "When": "2026-03-10 09:30:00", "After": "00:01:01.500"}


def test_a_spreadsheet_error_is_not_taken_for_an_empty_cell() -> None:
    book = openpyxl.Workbook()
    for cell, value in {"B2": "member", "C2": "score", "B3": "Ana", "C3": "#DIV/0!"}.items():
        book.worksheets[0][cell] = value
    with pytest.raises(BadInput, match='row 3, column score: "#DIV/0!" is not a number'):
        scores(saved(book))


def test_a_columns_own_name_wins_over_an_alias() -> None:
    [row] = read_table(b"name,member\nx,Ana\n", COLUMNS, optional=["score"])
    assert (row["member"], row["name"], row.number("score")) == ("Ana", "x", None)


def test_names_the_missing_column() -> None:
    with pytest.raises(MissingColumns, match=r"columns: score or rating$"):
        scores(b"member,points\nAna,1\n")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"Title\nmember,Rating\n\nAna,high\n", 'row 4, column Rating: "high" is not a number'),
        (b"member,score\nAna,1,5\n", "row 2 has more cells"),
        (b'member,score\nAna,1\n"Bo,2\nCy,3\n', "row 3: a quotation mark"),
        (b'member,score\nAna,"1,234"\n', "1,234 is ambiguous; write 1234 or 1.234"),
        (b"member;score\nAna;1.234\nBo;0,5\n", "1.234 is ambiguous; write 1234 or 1,234"),
        (b"member,score\nAna,NaN\n", "not a number"),
        (b"\xd0\xcf\x11\xe0....", "save it as .xlsx"),
        (b"PK\x03\x04....", "damaged"),
    ],
)
def test_errors_name_the_cause(data: bytes, message: str) -> None:
    with pytest.raises(BadInput, match=message):
        scores(data)


def test_other_cells_show_that_a_comma_is_decimal() -> None:
    assert scores(b"member;score\nAna;1,234\nBo;2,5\n") == [("Ana", 1.234), ("Bo", 2.5)]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("12,5", 12.5),
        ("0,125", 0.125),
        ("1.234", 1.234),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\xa0234,5", 1234.5),
        ("1,234,567", 1234567),
        ("75 %", 0.75),
        ("−１２", -12),
        ("1e3", 1000),
    ],
)
def test_reads_numbers(text: str, number: float) -> None:
    assert parse_number(text) == number


def test_writes_mappings_under_a_header_and_leaves_numbers_alone() -> None:
    assert write_csv([{"a": -1, "b": "=1+1"}, {"c": None}]) == "a,b,c\r\n-1,'=1+1,\r\n,,\r\n"


@given(st.lists(st.text('=+-@;,"\t\r\n a'), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_no_cell_becomes_a_formula_whatever_the_separator(cells: list[str], separator: str) -> None:
    rows = csv.reader(io.StringIO(write_csv([cells]), newline=""), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]
