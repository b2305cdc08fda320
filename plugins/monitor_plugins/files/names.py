"""Telling `Name: words` from speech that merely holds a colon."""

import re
from collections import Counter
from collections.abc import Sequence

MAX_NAME_WORDS = 5

_LABEL = re.compile(r"(?:[-•*] |>> ?)?((?:[^:：(]|\([^()]{0,40}\)){1,100}?)\s?(?:：|:(?![\d/]))\s*")
_ASIDE = re.compile(r"\([^()]*\)")
_PARTICLES = frozenset({"al", "bin", "da", "de", "del", "den", "der", "di", "dos", "du", "la", "le", "van", "von"})
_PROSE = re.compile(
    r"[?!“\"]|[a-z]{4}\. |\b(?:I|[Ww]e|you|[Ii]t|[Tt]h(?:e|is|at|ere)|a|is|are|was|to|and|one|[Tt]wo|things?|said)\b"
)
_HEADING = re.compile(
    r"(?:meeting )?(?:action items?|agenda|attendees|caution|date|duration|example|fyi|https?|location|next steps?"
    r"|notes?|participants|present|ps|re|reminder|speakers|subject|summary|time|title|todo|topic|transcript"
    r"|update|warning)|meeting",
    re.IGNORECASE,
)


def looks_like_name(label: str) -> bool:
    """A few words with capitals, or in a script that has none: `Ana de Vries (she/her)`, `Speaker 2`."""
    words = _ASIDE.sub("", label).split(maxsplit=MAX_NAME_WORDS)
    return (
        0 < len(words) <= MAX_NAME_WORDS
        and all(word in _PARTICLES or not word.islower() for word in words)
        and not label.endswith(("?", "!", ","))
        and not _HEADING.fullmatch(label)
    )


def split_names(lines: Sequence[str]) -> list[tuple[str | None, str]]:
    """Each line's speaker, if it begins with one, and its words. A label is judged by the whole file."""
    matches = [_LABEL.match(line) if ":" in line or "：" in line else None for line in lines]
    counts = Counter(match[1] for match in matches if match)
    mostly_labelled = 2 * counts.total() >= len(lines)
    names = {label for label, count in counts.items() if _is_name(label, count, mostly_labelled)}
    return [
        (_bare(match[1]), line[match.end() :]) if match and match[1] in names else (None, line)
        for line, match in zip(lines, matches, strict=True)
    ]


def _is_name(label: str, count: int, mostly_labelled: bool) -> bool:
    if _HEADING.fullmatch(label) or not any(character.isalnum() for character in label):
        return False
    prose = _PROSE.search(_ASIDE.sub("", label)) or len(label.split()) > 2 * MAX_NAME_WORDS
    return looks_like_name(label) or mostly_labelled + (count > 2 if prose else count > 1) + (not prose) >= 2


def _bare(name: str) -> str:
    name = name.strip()
    return name[1:-1] if name.startswith("[") and name.endswith("]") else name
