import gzip
import io
import unicodedata

import docx
import pytest
from docx.oxml import OxmlElement
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, NameObject

from monitor import documents
from monitor.documents import decode, document_text, unpack
from monitor.errors import BadInput, TooLarge


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_decodes(encoding: str) -> None:
    assert decode("Tomás: I’ll wait\r\nin the café.\r".encode(encoding)) == "Tomás: I’ll wait\nin the café.\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Paweł: Zacznijmy od budżetu na przyszły rok, bo mamy mało czasu.", "cp1250"),
        ("Jiří: Začněme rozpočtem na příští rok, protože máme málo času.", "cp1250"),
        ("Иван: Привет, как дела у тебя сегодня?", "cp1251"),
        ("Søren: It costs £5, or ½ of what Hélène paid.", "cp1252"),
        ("Ana: Shall we begin with the budget?\n" * 20_000 + "Søren: It costs £5.", "cp1252"),
    ],
    ids=["Polish", "Czech", "Russian", "signs", "late signs"],
)
def test_code_pages_are_told_apart(text: str, encoding: str) -> None:
    assert decode(text.encode(encoding)) == text


def test_a_guessed_code_page_is_named_once(caplog: pytest.LogCaptureFixture) -> None:
    documents._tell_of_guess.cache_clear()
    for encoding in ("utf-8", "utf-16"):
        decode("Łukasz: Shall we begin with the budget?".encode(encoding))
    assert caplog.messages == []
    for _ in range(2):
        decode("Łukasz: Shall we begin with the budget?".encode("cp1250"))
    [message] = caplog.messages
    assert "was read as Windows-125" in message


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1b\ufeff")))
def test_valid_utf_8_is_never_taken_for_something_else(text: str) -> None:
    assert decode(text.encode()) == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (bytes(range(256)) * 4, "not text"),
        (b"Ana: a stray\0 byte.\n", "not text"),
        ("Tomás: I’ll wait in the café".encode()[:-1], "cut short"),
        (b"%PDF-1.7 cut short", "PDF is damaged"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", "save it as .docx"),
    ],
    ids=["binary", "nul", "cut", "pdf", "zip", "doc"],
)
def test_refuses_with_the_cause(data: bytes, message: str) -> None:
    with pytest.raises(BadInput, match=message):
        document_text(data)


def test_a_pdf_without_text_may_be_a_scan() -> None:
    writer = PdfWriter()
    writer.add_blank_page(100, 100)
    writer.write(file := io.BytesIO())
    with pytest.raises(BadInput, match="scan"):
        document_text(file.getvalue())


def test_word_keeps_its_structure_and_tracked_insertions() -> None:
    document = docx.Document()
    document.add_heading("Plan", 0)
    document.add_heading("Hours", 1)
    document.add_paragraph("Lamps", "List Bullet 2")
    paragraph = document.add_paragraph("One\ntwo\t")
    paragraph.paragraph_format.tab_stops.add_tab_stop(100)
    paragraph._p.append(insertion := OxmlElement("w:ins"))
    insertion.append(paragraph.add_run("three")._r)
    row = document.add_table(1, 2).rows[0]
    row.cells[0].text, row.cells[1].text = "a\nb", "c"
    document.save(file := io.BytesIO())
    assert document_text(file.getvalue()) == "# Plan\n## Hours\n  - Lamps\nOne\ntwo\tthree\n| a b | c |"


def test_unpacks_gzip_up_to_the_limit(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(documents, "MAX_UNPACKED_BYTES", 10)
    assert unpack(gzip.compress(b"0123456789")) == unpack(b"0123456789") == b"0123456789"
    with pytest.raises(TooLarge):
        unpack(gzip.compress(b"0123456789!"))
    with pytest.raises(BadInput, match="cut short"):
        unpack(gzip.compress(b"012")[:-4])


def test_colours_copied_from_a_terminal_are_left_out() -> None:
    assert document_text(b"\x1b[32m1. Budget\x1b[0m") == "1. Budget"


def test_a_pdf_whose_pages_unpack_past_the_limit_is_refused() -> None:
    writer = PdfWriter()
    content = DecodedStreamObject()
    content.set_data(b" " * 2**20)
    packed = content.flate_encode()
    for _ in range(51):
        writer.add_blank_page(100, 100)[NameObject("/Contents")] = packed
    writer.write(file := io.BytesIO())
    with pytest.raises(TooLarge, match="50 MB"):
        document_text(file.getvalue())
