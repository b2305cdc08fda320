"""The lines of a text transcript, without Markdown and without what the exporting program adds."""

import re

from monitor.documents import check_lines
from monitor_plugins.files.names import looks_like_name

Line = tuple[int, str]
"""A line's number and its text."""

_MARKDOWN = re.compile(r"\*\*|^#{1,6} |\{#[^{}\n]*\}|\\(?=[-!-/:-@\[-`{-~])|<!-- image -->|^```.*", re.MULTILINE)
_INVISIBLE = re.compile(r"[\u200b\u200e\u200f\ufeff]")
_TEAMS_NOTICE = re.compile(r"([^:]{2,100}) (?:(?:started|stopped) transcription|(?:joined|left) the meeting)")
_BOILERPLATE = re.compile(
    r"[*_]?(?:Transcribed by https://otter\.ai"
    r"|This (?:editable )?transcript was computer generated.*"
    r"|(?:Transcription|Meeting|Session) ended after \d.*"
    r"|[-_*=]{3,})"
)


def transcript_lines(text: str) -> list[Line]:
    """Those that are not blank, trimmed."""
    check_lines(text)
    plain = _MARKDOWN.sub("", _INVISIBLE.sub("", text)).replace("\xa0", " ").replace("\u202f", " ")
    lines = ((number, line.strip()) for number, line in enumerate(plain.split("\n"), 1))
    return [(number, line) for number, line in lines if line and not _is_boilerplate(line)]


def _is_boilerplate(line: str) -> bool:
    if line.endswith(("transcription", "meeting")) and (notice := _TEAMS_NOTICE.fullmatch(line)):
        return line.endswith("transcription") or looks_like_name(notice[1])
    return bool(_BOILERPLATE.fullmatch(line))
