"""The three clocks of transcripts: offset from the start, time of day, and date and time."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from monitor.errors import BadInput
from monitor_plugins.files.turns import Turn

CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,9})?(?: ?[AaPp][Mm]\b)?"
TIME = rf"(?:\d{{4}}-\d\d-\d\d[ T])?{CLOCK}(?:Z|(?<=:\d\d:\d\d)\+\d\d:\d\d)?"
DAY = 86_400
HOUR = 3600
FASTEST_WORDS_PER_SECOND = 10
EPOCH_SECONDS = 10**8  # no offset is this large
EPOCH_MILLISECONDS = 10**11

_CLOCK = re.compile(CLOCK)


def is_clock(text: str) -> bool:
    return bool(_CLOCK.fullmatch(text))


def clock_seconds(text: str) -> float:
    """`1:02:03.5`, `2:03` (minutes and seconds) or `2:03 PM`."""
    half = text[-2:].lower() if text[-1] in "mM" else ""
    fields = [float(field) for field in text.rstrip("aApPmM ").replace(",", ".").split(":")]
    if half:
        fields = [fields[0] % 12 + 12 * (half == "pm"), *fields[1:], 0][:3]
    hours, minutes, seconds = [0.0, *fields][-3:]
    return round(hours * HOUR + minutes * 60 + seconds, 6)


def read_time(text: str) -> float | datetime:
    """A clock reading in seconds, or an ISO 8601 date and time."""
    if is_clock(text):
        return clock_seconds(text)
    with suppress(ValueError):
        date = datetime.fromisoformat(text)
        return date if date.tzinfo else date.replace(tzinfo=UTC)
    raise BadInput(f'"{text[:30]}" is not a time; write seconds, 1:02:03 or 2026-03-10 09:30:00')


def read_number(number: float) -> float | datetime:
    """Seconds from the start, or a Unix time in seconds or milliseconds."""
    if not number >= EPOCH_SECONDS:
        return number
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(number / 1000 if number >= EPOCH_MILLISECONDS else number, UTC)
    raise BadInput(f"{number:g} is not a time")


def from_time_of_day(turns: Sequence[Turn]) -> None:
    """Count from the first turn, across midnight."""
    origin = previous = None
    for turn in turns:
        if not isinstance(turn.start, float):
            continue
        if origin is None or previous is None:
            origin = min(t.start for t in turns if isinstance(t.start, float) and abs(t.start - turn.start) < HOUR)
        elif abs(turn.start - previous) > DAY / 2 and (turn.start < previous or turn.start - origin >= DAY):
            origin += DAY if turn.start > previous else -DAY
        previous = turn.start
        if isinstance(turn.end, float):
            turn.end = round(turn.end - origin + (DAY if turn.start - turn.end > DAY / 2 else 0), 6)
        turn.start = round(max(turn.start - origin, 0.0), 6)


def settle_clock(turns: Sequence[Turn]) -> None:
    """For layouts that do not say which clock they use. Readings that begin after 1:00:00 are times of day."""
    starts = [turn.start for turn in turns if isinstance(turn.start, float)]
    if not starts:
        return
    words = sum(turn.text.count(" ") + bool(turn.text) for turn in turns[:-1])
    if 60 <= starts[0] < starts[-1] < 24 * 60 and words > FASTEST_WORDS_PER_SECOND * (starts[-1] - starts[0] + 1):
        # Nobody talks this fast, so `9:30` was hours and minutes.
        for turn in turns:
            turn.start, turn.end = (time * 60 if isinstance(time, float) else time for time in (turn.start, turn.end))
    elif starts[0] < HOUR:
        return
    from_time_of_day(turns)
