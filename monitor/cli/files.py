"""Writing the files that commands are asked for."""

from pathlib import Path

from monitor.errors import BadInput


def check_html_name(path: Path | None) -> None:
    """Or else `--html a.vtt b.vtt` would overwrite a transcript."""
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"--html {path}: the name must end in .html")


def write_text(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
