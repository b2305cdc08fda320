"""A script written as a document: a heading a step, with its wording beneath."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from monitor.errors import BadInput
from monitor.script.model import slug

_HEADING = re.compile(r"(#{1,7}) ?(.*)")
_BOLD_LINE = re.compile(r"(?:\d+[.)] )?(\*\*|__)[^*_]+\1:?(?: \(.*\))?")
_BULLET = re.compile(r"(?:[-*+•–]|\d+[.)]) (?:\[[ xX]\] )?")
_NUMBER = re.compile(r"(?:step ?\d+[.):]?(?: [-–—])?|\d+[.)]) ", re.IGNORECASE)
_RULE = re.compile(r"[-=*_|: ]{3,}")
_SETTING = re.compile(r"(speaker|deliverer|order|ordered|title) ?: ?(.+)", re.IGNORECASE)
_OR = re.compile(r"or(?::|$) ?", re.IGNORECASE)
_AVOID = re.compile(r"(?:things |what )?(?:(?:do not|don['’]t|never|not to) say|avoid|forbidden)(?: phrases| words)?")
_VARIANT = re.compile(r"variant(?: ?: ?| )(.+)", re.IGNORECASE)
_DUE = re.compile(r"(?:due(?: by| at| within)?|by|within):? (\d.*)", re.IGNORECASE)
_MARKS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_FLAGS = {
    "optional": {"required": False},
    "required": {"required": True},
    "ordered": {"ordered": True},
    "any order": {"ordered": False},
    "any time": {"ordered": False},
    "anytime": {"ordered": False},
}
_LOWEST_LEVEL = 9


@dataclass
class _Section:
    level: int
    heading: str
    lines: list[str] = field(default_factory=list)


def read_outline(text: str) -> dict[str, Any]:
    """The fields of a `Script`."""
    script: dict[str, Any] = {"steps": [], "avoid": [], "synonyms": {}}
    preamble, *sections = _sections(text)
    if _has_title(sections):
        script["title"] = sections[0].heading[:200]
        preamble.lines += sections.pop(0).lines
    loose = [line for line in preamble.lines if not _take_setting(line, script)]
    if not any(map(_is_step, sections)):
        sections = _sections_without_headings(loose) + sections

    variant: _Section | None = None
    for section, following in pairwise([*sections, _Section(0, "")]):
        if variant and section.level < variant.level:
            variant = None
        if _AVOID.fullmatch(section.heading.lower()):
            script["avoid"] += map(_avoided, section.lines)
        elif section.heading.lower() == "synonyms":
            script["synonyms"].update(map(_synonyms, section.lines))
        elif named := _VARIANT.fullmatch(section.heading):
            variant = _Section(min(following.level, section.level + 1), named[1])
        elif section.lines or following.level <= section.level:  # else it only groups the steps beneath it
            script["steps"].append(({"variant": variant.heading} if variant else {}) | _step(section))
    if not script["steps"]:
        raise BadInput("this script has no steps; write a heading for each, with its wording beneath")
    return script


def _sections(text: str) -> list[_Section]:
    sections = [_Section(0, "")]
    lines = [" ".join(line.split()) for line in text.splitlines()]
    marked = sum(line.startswith("#") for line in lines) > 1
    for line, following in pairwise([*lines, ""]):
        if not line or _RULE.fullmatch(line):
            continue
        if heading := _HEADING.fullmatch(line):
            sections.append(_Section(len(heading[1]), _plain(heading[2].rstrip("# ")).rstrip(":")))
        elif re.fullmatch("===+|---+", following) and not marked and not _SETTING.fullmatch(line):
            sections.append(_Section(1 if "=" in following else 2, _plain(line)))
        elif _BOLD_LINE.fullmatch(line) and not marked and not _SETTING.fullmatch(_plain(line)):
            sections.append(_Section(_LOWEST_LEVEL, _plain(line).rstrip(":")))
        else:
            sections[-1].lines.append(_plain(line.removeprefix(">")))
    return sections


def _plain(line: str) -> str:
    return re.sub(r"\*\*|__|`", "", line).strip()


def _is_step(section: _Section) -> bool:
    return not _AVOID.fullmatch(section.heading.lower()) and section.heading.lower() != "synonyms"


def _has_title(sections: list[_Section]) -> bool:
    """The first heading is the title if it stands above all steps, or alone above a list."""
    if not sections or not _is_step(sections[0]) or _VARIANT.fullmatch(sections[0].heading):
        return False
    first, *others = filter(_is_step, sections)
    if not others:
        return len(first.lines) > 1 and any(_BULLET.match(line) or line.startswith("|") for line in first.lines)
    above_all = all(other.level > first.level or _VARIANT.fullmatch(other.heading) for other in others)
    return above_all or any(_SETTING.fullmatch(line) for line in first.lines)


def _take_setting(line: str, script: dict[str, Any]) -> bool:
    setting = _SETTING.fullmatch(_unbulleted(line))
    if not setting:
        return False
    name, value = setting[1].lower(), setting[2]
    if name.startswith("order"):
        script["ordered"] = {"any": False, "free": False, "fixed": True}.get(value.lower(), value)
    else:
        script["title" if name == "title" else "speaker"] = value
    return True


def _sections_without_headings(lines: list[str]) -> list[_Section]:
    """A step for each table row, else each list item, else each line that looks like a title, else each line."""
    if rows := [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]:
        has_header = rows[0][0].lower() in ("step", "steps", "title", "#", "no", "no.")
        rows = [[cell for cell in row if cell and not cell.isdecimal()] for row in rows[has_header:]]
        return [_Section(_LOWEST_LEVEL, row[0], [f"- {cell}" for cell in row[1:]]) for row in rows if row]
    titles = [len(line.split()) <= 6 and line[-1:] not in '.?!"”' for line in lines]
    starts = [bool(_NUMBER.match(line)) for line in lines]
    if not any(starts):
        starts = titles if sum(titles) > 1 and not titles[-1] else [bool(_BULLET.match(line)) for line in lines]
    sections: list[_Section] = []
    for line, start in zip(lines, starts if any(starts) else [True] * len(lines), strict=True):
        if start:
            title, colon, wording = _unbulleted(_unnumbered(line)).partition(": ")
            titled = colon and len(_MARKS.sub("", title).split()) <= 5
            heading, body = (title, [wording]) if titled else (title + colon + wording, [])
            sections.append(_Section(_LOWEST_LEVEL, heading.rstrip(":"), body))
        elif sections:
            sections[-1].lines.append(line)
    return sections


def _unbulleted(line: str) -> str:
    return line[bullet.end() :] if (bullet := _BULLET.match(line)) else line


def _unnumbered(line: str) -> str:
    return line[number.end() :] if (number := _NUMBER.match(line)) else line


def _step(section: _Section) -> dict[str, Any]:
    step: dict[str, Any] = {}

    def take_marks(bracket: re.Match[str]) -> str:
        marks = [_mark(mark.strip()) for mark in re.split("[,;]", bracket[1])]
        for mark in marks:
            step.update(mark)
        return "" if all(marks) else bracket[0]

    title = " ".join(_MARKS.sub(take_marks, _unnumbered(section.heading)).split())
    wordings: list[list[str]] = [[]]
    for line in section.lines:
        if start := _BULLET.match(line) or _OR.match(line):
            wordings.append([line[start.end() :]])
        else:
            wordings[-1].append(line)
    text = [unquoted for lines in wordings if (unquoted := " ".join(lines).strip(' "“”'))] or [title]
    return step | ({"id": slug(title)} if slug(title) else {}) | {"title": title[:200] or None, "text": text}


def _mark(mark: str) -> dict[str, Any]:
    if due := _DUE.fullmatch(mark):
        return {"due": due[1]}
    if variant := _VARIANT.fullmatch(mark):
        return {"variant": variant[1]}
    return _FLAGS.get(mark.lower(), {})


def _avoided(line: str) -> dict[str, str]:
    parts = re.split(r" ?(?:->|→|\(?instead:) ?", _unbulleted(line), maxsplit=1, flags=re.IGNORECASE)
    return dict(zip(("text", "instead"), (part.strip(' "“”)') for part in parts), strict=False))


def _synonyms(line: str) -> tuple[str, list[str]]:
    head, *others = (word.strip() for word in re.split("[:=,;]", _unbulleted(line)))
    if not any(others):
        raise BadInput(f'under Synonyms, write "{head}" as "word: other word, other word"')
    return head, [other for other in others if other]
