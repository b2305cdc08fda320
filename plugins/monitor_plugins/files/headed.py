"""Turns under a line of their own with the name and time: Otter, Teams' Word file, and Zoom's saved captions."""

import math
import re

from monitor.analyzer import Options
from monitor.plugin import Conversation, InputFile, Reader
from monitor_plugins.files.clocks import CLOCK, clock_seconds, from_time_of_day, is_clock, settle_clock
from monitor_plugins.files.lines import Line, transcript_lines
from monitor_plugins.files.names import looks_like_name
from monitor_plugins.files.turns import Turn, conversation, merge_cues

SAMPLED_CHARACTERS = 30_000
MAX_LINE_OF_LAYOUT = 240  # characters of a heading or a notice

_SPELLED = r"(?=\d)(?:(\d+) hours? ?)?(?:(\d+) minutes? ?)?(?:(\d+) seconds?)?"
_ZOOM = re.compile(rf"\[(?P<name>.{{0,200}})\] (?P<time>{CLOCK})")
_SPACED = re.compile(rf"(?P<name>[^\t]{{0,199}}?\S)(?: {{2,9}}| ?\t)(?P<time>{CLOCK}|{_SPELLED})")
# Copying and converting squeeze the gap to one space, and then speech that ends in a time looks much the same.
_SQUEEZED = re.compile(rf"(?P<name>[^:]{{1,60}}?) (?:[-–|] )?(?P<time>{CLOCK}|{_SPELLED})")
_DATE = re.compile(r"\b(?:19|20)\d\d\b")


class HeadedReader(Reader[Options]):
    name = "headed"
    priority = 30

    def recognises(self, file: InputFile) -> bool:
        # Whole lines only: one that is cut short could pass for a heading.
        lines = transcript_lines(file.text[: file.text.rfind("\n", 0, SAMPLED_CHARACTERS) + 1])
        headings = [index for index, heading in _headings(lines).items() if heading["name"] or heading.re is _ZOOM]
        labelled = sum(bool(re.match(r"[^:]{1,40}: ", text)) for _, text in lines)
        return bool(headings) and 2 * len(headings) > labelled

    def read(self, file: InputFile) -> list[Conversation]:
        lines = transcript_lines(file.text)
        headings = _headings(lines)
        names = {heading["name"] for heading in headings.values()}
        blocks = _blocks(lines, headings)
        _drop_closing_notice(lines, min(headings), blocks[-1][1], names)
        turns = [turn for turn, _ in blocks]
        for turn, words in blocks:
            turn.text = " ".join(words)
        if next(iter(headings.values())).re is _ZOOM:
            from_time_of_day(turns)
            return [conversation(merge_cues(turns))]
        settle_clock(turns)
        return [conversation(turns)]


def _blocks(lines: list[Line], headings: dict[int, re.Match[str]]) -> list[tuple[Turn, list[str]]]:
    blocks: list[tuple[Turn, list[str]]] = []
    times = iter([*(_seconds(heading["time"]) for heading in headings.values()), math.inf])
    latest, coming = 0.0, next(times)
    for index, (number, text) in enumerate(lines):
        if heading := headings.get(index):
            latest, coming = coming, next(times)
            blocks.append((Turn(f"line {number}", "", heading["name"] or None, latest), []))
        elif is_clock(text) and latest <= clock_seconds(text) <= coming and (not blocks or blocks[-1][1]):
            # Otter heads a turn with the time alone if it does not know who spoke.
            blocks.append((Turn(f"line {number}", "", None, clock_seconds(text)), []))
        elif blocks:
            blocks[-1][1].append(text)
    return blocks


def _headings(lines: list[Line]) -> dict[int, re.Match[str]]:
    """The lines that open turns, by position, in the layout that most of the file follows."""
    candidates = [
        (index, text)
        for index, (_, text) in enumerate(lines)
        if len(text) < MAX_LINE_OF_LAYOUT and _may_end_in_time(text)
    ]
    zoom, spaced, squeezed = (
        {index: match for index, text in candidates if (match := layout.fullmatch(text))}
        for layout in (_ZOOM, _SPACED, _SQUEEZED)
    )
    squeezed = {
        i: match for i, match in squeezed.items() if looks_like_name(match["name"]) and not _DATE.search(match[0])
    }
    return zoom or (spaced if 2 * len(spaced) >= len(squeezed.keys() - spaced.keys()) else squeezed)


def _may_end_in_time(text: str) -> bool:
    return text[-1].isdigit() or text.endswith(("m", "M", "second", "seconds", "minute", "minutes", "hour", "hours"))


def _seconds(time: str) -> float:
    if spelled := re.fullmatch(_SPELLED, time):
        return float(sum(int(count or 0) * unit for count, unit in zip(spelled.groups(), (3600, 60, 1), strict=True)))
    return clock_seconds(time)


def _drop_closing_notice(lines: list[Line], first_heading: int, last_words: list[str], names: set[str]) -> None:
    """In any language, Teams' notices before and after the talk have the same shape: a name and the same few words."""
    if first_heading and len(last_words) > 1:
        opening, closing = lines[first_heading - 1][1], last_words[-1]
        if max(len(opening), len(closing)) > MAX_LINE_OF_LAYOUT:
            return
        shared = set(opening.split()) & set(closing.split())
        if any(name in closing for name in names if name) and len(shared) >= max(3, len(closing.split()) - 2):
            last_words.pop()
