"""The text of a file that a person wrote: plain text, Markdown, Word or PDF."""

import copy
import gzip
import io
import logging
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import accumulate
from typing import Any, Literal

from monitor.errors import BadInput, TooLarge

MAX_UNPACKED_BYTES = 200 * 2**20
MAX_LINES = 1_100_000  # a full sheet of Excel, or five lines for each utterance of the longest meeting
MAX_WORD_TAGS = 3_000_000
MAX_PDF_CONTENT_BYTES = 50 * 2**20
MAX_FOLDER_DEPTH = 32
ZIP = b"PK\x03\x04"
GZIP = b"\x1f\x8b"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"

TERMINAL_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_PIECE = re.compile(r".{1,200}\S{0,300}", re.DOTALL)
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_CHARACTERS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}

log = logging.getLogger(__name__)


def decode(data: bytes) -> str:
    """Text with `\\n` line ends, composed accents and no byte-order mark or terminal colours."""
    text = data.decode(errors="replace")
    if "\0" in text or text.encode() != data:  # valid UTF-8 is never left to a guess
        text = _decode_other(data)
    text = TERMINAL_CODE.sub("", text.removeprefix("\ufeff"))
    return normalized("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def _decode_other(data: bytes) -> str:
    from chardet import EncodingEra, detect

    found = detect(data, encoding_era=EncodingEra.MODERN_WEB, prefer_superset=True, max_bytes=len(data))
    encoding = found["encoding"] or "utf-8"
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := data.decode(encoding)):
            if not encoding.lower().startswith("utf"):
                _tell_of_guess(encoding)
            return text
    cause = "holds a stray NUL byte" if b"\0" in data else "is cut short"
    raise BadInput(f"this is not text in a known encoding, or it {cause}")


@cache  # once, because a file that is followed is read again and again
def _tell_of_guess(encoding: str) -> None:
    """The bytes do not say which code page they are in: the Ł of one is the £ of another."""
    log.warning("Text that is not in UTF-8 was read as %s. If letters look wrong, save the file as UTF-8.", encoding)


def normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Piece by piece, because Python takes quadratic time over a long run of accents."""
    return text if text.isascii() else _PIECE.sub(lambda piece: unicodedata.normalize(form, piece[0]), text)


def check_lines(text: str) -> None:
    """For readers that keep something for each line, which costs far more than a short line does."""
    if text.count("\n") > MAX_LINES:
        raise TooLarge(f"this kind of file can have at most {MAX_LINES:,} lines")


def unpack(data: bytes) -> bytes:
    """The content of a gzip file. Other data is returned as it is."""
    if not data.startswith(GZIP):
        return data
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadInput("this gzip file is damaged or cut short") from error
    _check_unpacked(len(content))
    return content


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TooLarge(f"this file unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB")


def open_zip(data: bytes) -> zipfile.ZipFile:
    """An archive (Word and Excel files are archives too), all of whose members unpack, and within the limit."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_unpacked(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            _check_member(archive, member)
    except BadInput:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError) as error:
        raise BadInput("this archive or Office file is damaged or needs a password") from error
    return archive


def _check_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without bound
        raise BadInput("this archive is packed in an unusual way; unpack it, or zip it with the standard method")
    if member.filename.count("/") > MAX_FOLDER_DEPTH:
        raise TooLarge(f"an archive's folders can be nested at most {MAX_FOLDER_DEPTH} deep")
    # The stated size may be false. zipfile would stop there, but only after unpacking far more.
    probe = copy.copy(member)
    probe.file_size += 1
    with archive.open(probe) as stream:
        if sum(map(len, iter(lambda: stream.read(2**20), b""))) != member.file_size:
            raise zipfile.BadZipFile


def document_text(data: bytes) -> str:
    """The document as Markdown-like text: Word's headings get `#`, its lists `-`, and its table cells `|`."""
    if data.startswith(b"%PDF"):
        return _pdf_text(data)
    if data.startswith(ZIP):
        return _word_text(data)
    if data.startswith(OLD_OFFICE):
        raise BadInput("this is an old or password-protected Office file; save it as .docx or .xlsx")
    return decode(data)


def _pdf_text(data: bytes) -> str:
    from pypdf import PdfReader

    try:
        pages = PdfReader(io.BytesIO(data)).pages
        sizes = (len(content.get_data()) for page in pages if (content := page.get_contents()) is not None)
        if any(size > MAX_PDF_CONTENT_BYTES for size in accumulate(sizes)):
            raise TooLarge(f"a PDF's pages can unpack to at most {MAX_PDF_CONTENT_BYTES // 2**20} MB")
        text = "\n".join(page.extract_text() for page in pages)
    except TooLarge:
        raise
    except Exception as error:  # pypdf raises built-in errors too on damaged files
        raise BadInput("this PDF is damaged or needs a password") from error
    if not text.strip():
        raise BadInput("this PDF holds no text; it may be a scan")
    return text


def _word_text(data: bytes) -> str:
    archive = open_zip(data)
    if not any(name.startswith("word/") for name in archive.namelist()):
        raise BadInput("this archive is not a Word document")
    if sum(archive.read(member).count(b"<") for member in archive.infolist()) > MAX_WORD_TAGS:
        raise TooLarge(f"a Word file can have at most {MAX_WORD_TAGS:,} tags; save it as plain text")
    import docx

    try:
        document = docx.Document(io.BytesIO(data))
        styles = {style.style_id: style.name or "" for style in document.styles}
    except Exception as error:  # python-docx passes on the errors of zipfile and lxml
        raise BadInput("this archive is not a readable Word document") from error
    return normalized("NFC", "\n".join(_word_lines(document.element.body, styles)))


def _word_lines(parent: Any, styles: dict[str, str]) -> Iterator[str]:
    # python-docx's own paragraph objects are far slower, and leave out tracked insertions and content controls.
    for block in parent:
        if block.tag == f"{_W}p":
            text = _paragraph_text(block)
            yield _marker(block, styles) + text if text.strip() else ""
        elif block.tag == f"{_W}tr":
            cells = (" ".join(map(_paragraph_text, cell.iter(f"{_W}p"))) for cell in block.iterchildren(f"{_W}tc"))
            yield "| " + " | ".join(" ".join(cell.split()) for cell in cells) + " |"
        else:
            yield from _word_lines(block, styles)


def _paragraph_text(paragraph: Any) -> str:
    return "".join(
        (part.text or "") if part.tag == f"{_W}t" else _WORD_CHARACTERS.get(part.tag, "")
        for run in paragraph.iter(f"{_W}r")
        for part in run
    )


def _marker(paragraph: Any, styles: dict[str, str]) -> str:
    settings = {part.tag: part.get(f"{_W}val", "") for part in paragraph.iter(f"{_W}pStyle", f"{_W}ilvl")}
    style = styles.get(settings.get(f"{_W}pStyle", ""), "")
    level = int(style[-1]) if style[-1:].isdecimal() else 1
    if style == "Title":
        return "# "
    if style.startswith("Heading"):
        return "#" * (level + 1) + " "
    if (depth := settings.get(f"{_W}ilvl", "")[:1]).isdecimal():
        return "  " * int(depth) + "- "
    return "  " * (level - 1) + "- " if style.startswith("List") else ""
