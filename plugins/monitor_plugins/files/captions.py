"""Timed cues: WebVTT (Zoom, Teams, Meet), SRT (Otter and others) and SBV (Meet's chat)."""

import html
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from monitor.analyzer import Options
from monitor.documents import check_lines
from monitor.errors import BadInput
from monitor.plugin import Conversation, InputFile, Reader
from monitor_plugins.files.clocks import clock_seconds
from monitor_plugins.files.names import looks_like_name, split_names
from monitor_plugins.files.turns import Turn, conversation, merge_cues

MIN_NAMED_SHARE = 0.05

_STAMP = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,6})?"
_TIMING = re.compile(rf"^[^\S\n]*({_STAMP})(?:[^\S\n]*(-->)[^\S\n]*|,)({_STAMP})(?(2)(?!\S)|[^\S\n]*$)", re.MULTILINE)
_BROKEN_TIMING = re.compile(r"\S{1,20}:\S{1,20} *-+>.{0,40}|[-\d:.,\s]*-->\s*\d+:.*")
_UNPADDED = re.compile(r":\d(?!\d)")
_NOT_SPEECH = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)$|WEBVTT")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>")
_TAG = re.compile(r"</?(?:[cibuv]|ruby|rt|lang|font)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE)
_BRACKETED_NAME = re.compile(r"^\((.{0,100})\)\n", re.MULTILINE)


@dataclass(slots=True)
class _Cue:
    line: int
    start: str
    end: str
    lines: list[str]


class CaptionsReader(Reader[Options]):
    name = "captions"
    priority = 45

    def recognises(self, file: InputFile) -> bool:
        return _is_webvtt(file.text) or bool(_TIMING.search(file.text, 0, 5000))

    def read(self, file: InputFile) -> list[Conversation]:
        check_lines(file.text)
        cues = _cues(file.text)
        first = _TIMING.search(file.text)
        is_sbv = bool(first and not first[2])
        is_srt = bool(first and "," in first[1] and not _is_webvtt(file.text))
        turns = _timed_turns(cues, _speech(cues, carry_names=is_srt, names_above=not _is_webvtt(file.text)))
        if is_sbv and any(turn.speaker for turn in turns):
            # Meet's chat log: its end times only say how long a message is shown.
            return [conversation(replace(turn, end=None) for turn in turns)]
        return [conversation(merge_cues(turns))]


def _is_webvtt(text: str) -> bool:
    return text[:100].lstrip().startswith("WEBVTT")


def _cues(text: str) -> list[_Cue]:
    cues: list[_Cue] = []
    block: list[str] = []  # the lines since the last blank or timing line
    follows_timing = False
    for number, line in enumerate([*map(str.strip, text.split("\n")), ""], 1):
        timing = _TIMING.match(line)
        if not timing and line:
            if ">" in line and _BROKEN_TIMING.fullmatch(line):
                raise BadInput(f"line {number}: cannot read these times; write 00:01:02.500 --> 00:01:04.000")
            block.append(line)
            continue
        if timing and block and (not follows_timing or block[-1] == str(len(cues) + 1)):
            block.pop()  # the next cue's id
        if cues and block and (follows_timing or not _NOT_SPEECH.match(block[0])):
            cues[-1].lines += block
        if timing:
            cues.append(_Cue(number, timing[1], timing[3], []))
        block, follows_timing = [], bool(timing)
    return cues


def _speech(cues: list[_Cue], carry_names: bool, names_above: bool) -> list[list[tuple[str | None, str]]]:
    """Who says what in each cue, by whichever way of naming speakers the file uses."""
    bodies = ["\n".join(cue.lines) for cue in cues]
    if any(_VOICE.search(body) for body in bodies):
        return [_divide(_VOICE, body) for body in bodies]
    spoken = [cue.lines for cue in cues if cue.lines]
    if 2 * sum(bool(_BRACKETED_NAME.match(body)) for body in bodies) >= len(spoken) > 0:
        return [_divide(_BRACKETED_NAME, body.replace("\n-\n", "\n")) for body in bodies]
    if names_above and all(len(lines) > 1 and ":" not in lines[0] and looks_like_name(lines[0]) for lines in spoken):
        return [[(cue.lines[0], " ".join(cue.lines[1:]))] if cue.lines else [] for cue in cues]
    return _labelled([_plain(body).split("\n") for body in bodies], carry_names)


def _divide(marker: re.Pattern[str], body: str) -> list[tuple[str | None, str]]:
    before, *rest = marker.split(body)
    named = [(_plain(name or "") or None, _plain(text)) for name, text in zip(rest[::2], rest[1::2], strict=True)]
    return [(None, _plain(before)), *named]


def _plain(markup: str) -> str:
    # Only complete entities are read, so that the `&copy` in a spoken address stays as it is.
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), _TAG.sub("", markup)).strip()


def _labelled(cues: list[list[str]], carry_names: bool) -> list[list[tuple[str | None, str]]]:
    openings = split_names([lines[0] for lines in cues])
    names = Counter(name for name, _ in openings if name)
    if openings and not openings[0][0] and names.total() < MIN_NAMED_SHARE * len(cues):
        return [[(None, " ".join(lines))] for lines in cues]
    speech = []
    speaker = None
    for (name, opening), lines, before in zip(openings, cues, [[""], *cues], strict=False):
        mid_sentence = before[-1][-1:].isalpha() or before[-1].endswith(",")
        if carry_names and name and name.islower() and mid_sentence and names[name] == 1 and not str(speaker).islower():
            name, opening = None, lines[0]
        parts = [(name or (speaker if carry_names else None), [opening])]
        for line in lines[1:]:
            label, colon, words = line.removeprefix("- ").partition(": ")
            if colon and label in names:
                parts.append((label, [words]))
            else:
                parts[-1][1].append(line)
        speaker = parts[-1][0]
        speech.append([(name, " ".join(words)) for name, words in parts])
    return speech


def _timed_turns(cues: list[_Cue], speech: list[list[tuple[str | None, str]]]) -> list[Turn]:
    unpadded = any(_UNPADDED.search(cue.start) for cue in cues)
    read = _unpadded_seconds if unpadded else clock_seconds
    turns = []
    for cue, parts in zip(cues, speech, strict=True):
        start, end = read(cue.start), read(cue.end)
        said = [(name, text) for name, text in parts if text]
        # Speakers who share a cue would seem to talk over each other if each got all of its time.
        known_end = end if len(said) == 1 and end >= start else None
        turns += [Turn(f"line {cue.line}", text, name, start, known_end) for name, text in said]
    if unpadded:
        for turn, following in pairwise(turns):
            if (
                isinstance(turn.end, float)
                and isinstance(following.start, float)
                and 0 < turn.end - following.start < 1
            ):
                turn.end = max(following.start, turn.start)  # type: ignore[type-var]
    return turns


def _unpadded_seconds(stamp: str) -> float:
    """Older Teams files write each field as a bare number, so that `0:1:5.20` most likely has 20 ms."""
    clock, _, fraction = stamp.replace(",", ".").partition(".")
    return clock_seconds(f"{clock}.{fraction:0>3}")
