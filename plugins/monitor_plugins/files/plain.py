"""`Name: words` a line, with or without times. Google Meet's transcripts are a case of this."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from monitor.analyzer import Options
from monitor.errors import BadInput
from monitor.plugin import Conversation, InputFile, Reader
from monitor_plugins.files.clocks import TIME, read_time, settle_clock
from monitor_plugins.files.lines import transcript_lines
from monitor_plugins.files.names import split_names
from monitor_plugins.files.turns import Turn, at, conversation

MIN_MARKED_SHARE = 0.1

_TIME_BEFORE = re.compile(rf"[\[(]?({TIME})(?: ?(?:-->|-|–) ?({TIME}))?[\])]?(?::?\s+(?:[-–|]\s+)?|(?<=[\])])|$)")
_TIME_AFTER_NAME = re.compile(rf"([^:]{{1,100}}?)(:)? ?[\[(]({TIME})(?: ?[-–] ?({TIME}))?[\])](?(2)|(?::|$))")
_MEET_STAMP = re.compile(r"\d\d:\d\d:\d\d")
_MEET_TITLE = re.compile(r"(?:^\W*| [-–] )(?![a-z])\w+$")  # `Weekly call - Transcript`


class PlainOptions(Options):
    unnamed: bool = False
    """Read text that has neither names nor times, a line an utterance."""


@dataclass(slots=True)
class _Line:
    number: int
    start: str | None
    end: str | None
    speaker: str | None
    text: str


class PlainReader(Reader[PlainOptions]):
    name = "plain"
    options_class = PlainOptions
    priority = 10

    def recognises(self, file: InputFile) -> bool:
        return bool(file.text.strip())

    def read(self, file: InputFile) -> list[Conversation]:
        lines = _without_meet_notes(_parse(file.text))
        marked = sum(bool(line.speaker or line.start) for line in lines)
        if marked > MIN_MARKED_SHARE * len(lines) or _has_dialogue(lines):
            turns = list(_turns(lines))
        elif self.options.unnamed:
            turns = [Turn(f"line {number}", text) for number, text in transcript_lines(file.text)]
        else:
            raise BadInput(
                "no readable turns were found: this is no known export, and its lines do not begin with `Name: ` or"
                " a time; to read each line as an utterance, set `unnamed = true` under [plain] in the settings"
            )
        settle_clock(turns)
        return [conversation(turns)]


def _has_dialogue(lines: list[_Line]) -> bool:
    """Long speeches wrapped over many lines leave few names, but the same ones again and again."""
    names = [line.speaker for line in lines if line.speaker]
    return bool(names) and (bool(lines[0].speaker) or len(names) >= 2 * len(set(names)))


def _parse(text: str) -> list[_Line]:
    lines = []
    for number, words in transcript_lines(text):
        if timed := _TIME_BEFORE.match(words):
            lines.append(_Line(number, timed[1], timed[2], None, words[timed.end() :]))
        elif ("(" in words or "[" in words) and (timed := _TIME_AFTER_NAME.match(words)):
            lines.append(_Line(number, timed[3], timed[4], None, f"{timed[1]}: {words[timed.end() :]}"))
        else:
            lines.append(_Line(number, None, None, None, words))
    worded = [line for line in lines if line.text]
    for line, (speaker, words) in zip(worded, split_names([line.text for line in worded]), strict=True):
        line.speaker, line.text = speaker, words
    if not any(line.start and (line.speaker or not line.text) for line in lines) and any(
        line.speaker for line in lines
    ):
        _restore_spoken_times(lines, text)
    return lines


def _restore_spoken_times(lines: list[_Line], text: str) -> None:
    """Where no turn has a time, a wrapped line that begins `10:30 suits me` is only speech."""
    written = dict(transcript_lines(text)) if any(line.start for line in lines) else {}
    if 2 * sum(bool(line.start) for line in lines) < len(lines):
        for line in lines:
            if line.start:
                line.start, line.end, line.text = None, None, written[line.number]


def _without_meet_notes(lines: list[_Line]) -> list[_Line]:
    """Meet puts a title, and perhaps a generated summary, ahead of its first lone time, in any language."""
    first = next((i for i, line in enumerate(lines) if not line.text and _MEET_STAMP.fullmatch(line.start or "")), None)
    if first is None:
        return lines
    speakers = {line.speaker for line in lines[first:] if line.speaker}
    if first:
        # Its older layout has no time until the fifth minute, and the talk before that must stay.
        above = lines[first - 1]
        is_title = above.speaker not in speakers and _MEET_TITLE.search(above.text[-200:])
        if not is_title and (above.speaker or any(line.speaker in speakers for line in lines[:first])):
            first = 0
    last = max((i for i, line in enumerate(lines) if line.speaker or line.start), default=0)
    closing = (i for i in range(last + 1, len(lines)) if speakers and _MEET_STAMP.search(lines[i].text))
    return lines[first : next(closing, len(lines))]


def _turns(lines: list[_Line]) -> Iterator[Turn]:
    """A name or a time opens a turn, and other lines continue it. A lone time belongs to the turn after it."""
    blocks: list[tuple[_Line, list[str]]] = []
    for line in lines:
        if blocks and not line.start and not (line.speaker and (blocks[-1][0].speaker or any(blocks[-1][1]))):
            blocks[-1][0].speaker = blocks[-1][0].speaker or line.speaker
            blocks[-1][1].append(line.text)
        elif line.speaker or line.start:
            blocks.append((line, [line.text]))
    for line, words in blocks:
        with at(place := f"line {line.number}"):
            start, end = (read_time(time) if time else None for time in (line.start, line.end))
        yield Turn(place, " ".join(words), line.speaker, start, end)
