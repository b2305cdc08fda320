"""What all the readers share: turns of talk, and their way to becoming events."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from monitor.documents import TERMINAL_CODE
from monitor.errors import BadInput, TooLarge, explain
from monitor.events import MAX_TEXT_CHARACTERS, MAX_UTTERANCES, Event, MeetingInfo, Utterance
from monitor.plugin import Conversation

MAX_GAP_SECONDS = 2
MAX_MERGED_SECONDS = 30  # a long speech stays in pieces, so that an alert need not wait for its end
MAX_MERGED_CHARACTERS = 2000
SECONDS_PER_WORD = 0.4


@dataclass(slots=True)
class Turn:
    place: str
    """Where it is in the file, for errors: `line 12`."""
    text: str
    speaker: str | None = None
    start: float | datetime | None = None
    end: float | datetime | None = None
    id: str | None = None
    reply_to: str | None = None


@contextmanager
def at(place: str) -> Iterator[None]:
    """Name the place in any error about what is read there."""
    try:
        yield
    except ValidationError as error:
        raise BadInput(f"{place}: {explain(error)}") from error
    except BadInput as error:
        raise type(error)(f"{place}: {error}") from error


def tidy(text: str) -> str:
    if len(text) > 10 * MAX_TEXT_CHARACTERS:  # too long even without its padding, and costly to split
        raise TooLarge(f"a turn can have at most {MAX_TEXT_CHARACTERS:,} characters")
    return " ".join(TERMINAL_CODE.sub("", text).split())


def in_time_order(turns: Iterable[Turn]) -> list[Turn]:
    """Sorted stably if all have a time on the same clock, and otherwise as they are."""
    ordered: list[Any] = list(turns)
    if {type(turn.start) for turn in ordered} in ({float}, {datetime}):
        ordered.sort(key=lambda turn: turn.start)
    return ordered


def merge_cues(cues: Iterable[Turn]) -> list[Turn]:
    """Join the pieces into which captions cut one speaker's talk. Nameless pieces may be anyone's, and stay apart."""
    turns: list[Turn] = []
    joinable_until = 0.0
    for cue in in_time_order(cue for cue in cues if cue.text.strip()):
        if not (isinstance(cue.start, float) and cue.speaker):
            turns.append(cue)
            continue
        last = turns[-1] if turns else None
        end = cue.end if isinstance(cue.end, float) else cue.start + SECONDS_PER_WORD * len(tidy(cue.text).split())
        if (
            last
            and last.speaker == cue.speaker
            and isinstance(last.start, float)
            and cue.start <= joinable_until
            and end - last.start <= MAX_MERGED_SECONDS
            and len(last.text) < MAX_MERGED_CHARACTERS
        ):
            last.text += " " + cue.text
            last.end = max(last.end, cue.end) if isinstance(last.end, float) and isinstance(cue.end, float) else cue.end
        else:
            turns.append(cue)
        joinable_until = end + MAX_GAP_SECONDS
    return turns


def conversation(turns: Iterable[Turn], info: MeetingInfo | None = None, name: str | None = None) -> Conversation:
    """The turns that hold words, numbered from 1 unless they have ids."""
    worded = [turn for turn in turns if turn.text]
    if len(worded) > MAX_UTTERANCES:
        raise TooLarge(f"a conversation can have at most {MAX_UTTERANCES:,} turns")
    said: list[Event] = []
    for turn in worded:
        with at(turn.place):
            if text := tidy(turn.text):
                fields = {
                    "id": turn.id or str(len(said) + 1),
                    "speaker": turn.speaker and tidy(turn.speaker),
                    "text": text,
                    "start": turn.start,
                    "end": turn.end,
                    "reply_to": turn.reply_to,
                }
                said.append(
                    Utterance.model_validate({key: value for key, value in fields.items() if value is not None})
                )
    return Conversation([info, *said] if info else said, name)
