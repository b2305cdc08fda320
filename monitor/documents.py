"""The text of a file that a person wrote: plain text, Markdown, Word or PDF."""

import io
import unicodedata
import zipfile
from typing import TYPE_CHECKING

from monitor.errors import BadInput, TooLarge

if TYPE_CHECKING:
    from docx.text.paragraph import Paragraph

MAX_UNPACKED_BYTES = 200 * 2**20
ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# Left to choose among all encodings, the detector takes short Western files for Central European ones.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes) -> str:
    """Text with `\\n` line ends, composed accents and no byte-order mark."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=0.5, preemptive_behaviour=False).best()
    if match is None or "\0" in (text := str(match)):
        raise BadInput("this is not text in UTF-8, UTF-16 or Windows-1252")
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def open_zip(data: bytes) -> zipfile.ZipFile:
    """An archive (Word and Excel files are archives too), refused if it unpacks past the limit."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise BadInput("this archive or Office file is damaged") from error
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise TooLarge(f"this file unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB")
    return archive


def document_text(data: bytes) -> str:
    """The document as Markdown-like text: Word's headings get `#`, its lists `-`, and its table cells `|`."""
    if data.startswith(b"%PDF"):
        return _pdf_text(data)
    if data.startswith(ZIP):
        return _word_text(data)
    return decode(data)


def _pdf_text(data: bytes) -> str:
    from pypdf import PdfReader

    try:
        text = "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)
    except Exception as error:  # pypdf raises built-in errors too on damaged files
        raise BadInput("this PDF is damaged or needs a password") from error
    if not text.strip():
        raise BadInput("this PDF holds no text; it may be a scan")
    return text


def _word_text(data: bytes) -> str:
    import docx
    from docx.table import Table

    open_zip(data)
    try:
        document = docx.Document(io.BytesIO(data))
    except Exception as error:  # python-docx passes on the errors of zipfile and lxml
        raise BadInput("this archive is not a readable Word document") from error
    lines: list[str] = []
    for block in document.iter_inner_content():
        if isinstance(block, Table):
            lines += ["| " + " | ".join(" ".join(cell.text.split()) for cell in row.cells) + " |" for row in block.rows]
        else:
            lines.append(_marker(block) + block.text if block.text.strip() else "")
    return "\n".join(lines)


def _marker(paragraph: "Paragraph") -> str:
    style = (paragraph.style.name if paragraph.style else None) or ""
    level = int(style[-1]) if style[-1:].isdecimal() else 1
    if style == "Title":
        return "# "
    if style.startswith("Heading"):
        return "#" * (level + 1) + " "
    if depth := paragraph._p.xpath("./w:pPr/w:numPr/w:ilvl/@w:val"):
        return "  " * int(depth[0][:1]) + "- "
    return "  " * (level - 1) + "- " if style.startswith("List") else ""
