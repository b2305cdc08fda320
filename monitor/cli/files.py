"""Writing the files that commands are asked for."""

from pathlib import Path

from monitor.errors import BadInput, naming


def check_html_name(path: Path | None) -> None:
    """Or else `--html a.vtt b.vtt` would overwrite a transcript."""
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"--html {path}: the name must end in .html")


def write_text(path: Path, text: str) -> None:
    with naming(path):
        path.write_text(text, encoding="utf-8")
