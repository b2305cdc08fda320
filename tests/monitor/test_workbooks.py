import io

import openpyxl
import pytest

from monitor.errors import BadInput, TooLarge
from monitor.workbooks import read_sheets
from tests.archives import unzipped, zipped

CELL = """<table:table-cell office:value-type="string" table:number-columns-repeated="{}">
<text:p>{}</text:p></table:table-cell>"""
PADDING = '<table:table-cell table:number-columns-repeated="16000"/>'


def excel(rows, shared=""):
    openpyxl.Workbook().save(file := io.BytesIO())
    sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    parts = {"xl/worksheets/sheet1.xml": sheet, "xl/sharedStrings.xml": f"<sst><si><t>{shared}</t></si></sst>"}
    return zipped(unzipped(file.getvalue()) | parts)


def open_document(*rows):
    table = "".join(f'<table:table-row table:number-rows-repeated="{n}">{cells}</table:table-row>' for n, cells in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<document><table:table table:name="a">{table}</table:table></document>',
        }
    )


@pytest.mark.parametrize(
    "data",
    [
        excel('<row><c r="A1"><v>1</v></c></row><row><c r="CQ1000000"><v>1</v></c></row>'),
        excel('<row><c><v>1</v></c></row><row r="1000000">' + "<c/>" * 90 + "<c><v>1</v></c></row>"),
        excel("<row>" + '<c t="s"><v>0</v></c>' * 10_000 + "</row>", shared="x" * 30_000),
        open_document((90_000, CELL.format(1000, "x"))),
        open_document((1000, CELL.format(1000, "x" * 1000))),
    ],
    ids=["far cell", "far row", "shared text", "repeated cells", "repeated text"],
)
def test_a_small_file_that_stands_for_a_huge_grid_is_refused_unloaded(data, monkeypatch):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    with pytest.raises(TooLarge, match="at most"):
        list(read_sheets(data))


@pytest.mark.parametrize(
    "data",
    [
        excel('<row><c r="A1" t="s"><v>0</v></c></row><row><c r="XFD1048576" s="0"/></row>', shared="x"),
        open_document((1, CELL.format(1, "x") + PADDING), (1_000_000, PADDING)),
    ],
    ids=["xlsx", "ods"],
)
def test_far_cells_that_are_only_formatted_do_not_count(data):
    assert list(read_sheets(data)) == [[(1, ["x"])]]


@pytest.mark.parametrize("rows", ["<row>", '<row r="x"/>', '<row><c t="s"><v>7</v></c></row>'])
def test_a_damaged_sheet_is_named(rows):
    with pytest.raises(BadInput, match="damaged"):
        list(read_sheets(excel(rows)))
