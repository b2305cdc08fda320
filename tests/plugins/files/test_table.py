import io
from datetime import datetime, time

import openpyxl
import pytest

from monitor.errors import BadInput
from tests.plugins.files.support import read, said, starts, utterances


def table(heading: str, first: str, second: str) -> str:
    return f"Speaker Name;{heading};Message\nAna;{first};Hi, all\nBo;{second};Yes\n"


@pytest.mark.parametrize(
    ("heading", "first", "second", "times"),
    [
        ("Start", "1,5", "61", [1.5, 61]),
        ("Start", "1.205,5", "1 206,5", [1205.5, 1206.5]),
        ("start_ms", "1500", "61000", [1.5, 61]),
        ("Start (min)", "0.5", "2", [30, 120]),
        ("Start Time", "0:01.5", "00:01:01", [1.5, 61]),
        ("Start", "n/a", "2", [None, 2]),
        ("Time", "9:30:00 AM", "09:30:07", [0, 7]),
        ("Timestamp", "1773135000", "1773135007", [0, 7]),
        ("Timestamp", "1773135000000", "1773135007000", [0, 7]),
        ("Timestamp", "2026-03-10T09:30:00+01:00", "2026-03-10 08:30:07", [0, 7]),
        ("Timestamp", "10/03/2026 09:30", "10/03/2026 09:31", [0, 60]),
        ("Timestamp", "1/31/2026 11:59:59 PM", "2/1/2026 12:00:06 AM", [0, 7]),
        ("Timestamp", "46091.5", "46091.50008102", [0, 7]),
        ("Timestamp", "46091.3958333333", "46092.3958333333", [0, 86_400]),
        ("Start", "34200.5", "３４２０７", [34200.5, 34207]),
        ("Date", "31.01.2026", "01.02.2026", [0, 86_400]),
        ("Date", "31 Jan 2026", "1 Feb 2026", [0, 86_400]),
        ("Date;Time", "31.01.2026;23:59:59", "01.02.2026;00:00:06", [0, 7]),
    ],
)
def test_times(heading: str, first: str, second: str, times: list[float | None]) -> None:
    text = table(heading, first, second)
    assert (said(text), starts(text)) == ([("Ana", "Hi, all"), ("Bo", "Yes")], times)


def test_whispers_tsv_counts_milliseconds_and_leaves_quotes_bare() -> None:
    first, second = utterances('start\tend\ttext\n0\t4500\t"Hello," she said.\n4500\t6000\tYes.\n')
    assert (first.text, first.end, second.start) == ('"Hello," she said.', 4.5, 4.5)


def test_a_meeting_column_divides_the_file() -> None:
    first, second = read("meeting_id,id,text,reply_to\nm1,a,Hi,\nm2,a,Ho,\nm1,b,Yes,a\n")
    assert [(u.id, u.reply_to) for u in first.utterances] == [("a", None), ("b", "a")]
    assert second.source.endswith("#m2")


@pytest.mark.parametrize(
    "cells", [(time(9, 30), time(9, 30, 7)), (datetime(2026, 3, 1), datetime(2026, 3, 1, 0, 0, 7))]
)
def test_excel(cells: tuple[object, object]) -> None:
    book = openpyxl.Workbook()
    for row in [
        ["Weekly call"],
        [],
        ["Time", "Who", "Text", "Duration"],
        [cells[0], "Ana", "Hi", 2],
        [cells[1], 7, 42],
    ]:
        book.worksheets[0].append(row)
    book.save(file := io.BytesIO())
    assert (said(file.getvalue()), starts(file.getvalue())) == ([("Ana", "Hi"), ("7", "42")], [0, 7])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("Start", "1", "soon"), 'row 3, column Start: "soon" is not a time'),
        (table("Start", "1", "-4"), "row 3: start"),
        (table("Date", "01/02/2026", "02/02/2026"), "row 2, column Date: 01/02/2026 may have the day or the month"),
        ("speaker,start,remarks\nAna,1,Hi\n", "these columns: text or utterance"),
        ("speaker,text\n", "no readable turns"),
    ],
)
def test_errors(text: str, message: str) -> None:
    with pytest.raises(BadInput, match=message):
        read(text)
