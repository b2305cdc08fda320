"""The ratings of finished meetings, from their events and from a table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import get_args

from monitor.analyzers.overload.model import Question
from monitor.analyzers.ratings import HIGHEST_RATING, LOWEST_RATING, Rating
from monitor.documents import normalized
from monitor.errors import BadInput
from monitor.events import Event
from monitor.tables import Row, read_table

QUESTIONS: tuple[Question, ...] = get_args(Question)
HEADINGS = {
    "meeting": ("source", "file", "meeting id", "id"),
    "overload": ("information overload", "there was too much information", "too much information", "q15"),
    "information_use": ("use of information", "all available information is being used", "q5"),
}


@dataclass
class RatedMeeting:
    name: str
    """A file's path, or a stored meeting's id."""
    events: Sequence[Event]
    answers: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        ratings = {event.id or id(event): event for event in self.events if isinstance(event, Rating)}
        for rating in ratings.values():
            for question in QUESTIONS:
                self.answers[question].append(getattr(rating, question))


def add_table(meetings: Sequence[RatedMeeting], data: bytes, other_columns: Sequence[str] = ()) -> list[str]:
    """Add a table's rows to the meetings' answers. Returns the names in it that match no meeting."""
    columns = HEADINGS | {name: () for name in other_columns if name not in HEADINGS}
    rows = read_table(data, columns, optional=[name for name in QUESTIONS if name not in other_columns])
    targets = other_columns or QUESTIONS
    if not any(row[target] for row in rows for target in targets):
        raise BadInput(f"there are no ratings in a column named {' or '.join(targets)}; name another with --column")
    named = defaultdict(list)
    for meeting in meetings:
        for spelling in _spellings(meeting.name):
            named[spelling].append(meeting)

    unknown: dict[str, None] = {}
    for row in rows:
        if not row["meeting"]:
            raise row.error("the meeting is not named", "meeting")
        matches = named[_folded(row["meeting"])]
        if len(matches) > 1:
            raise row.error(f"this could be {matches[0].name} or {matches[1].name}; give the whole path", "meeting")
        for target in targets:
            if (answer := _answer(row, target)) is not None and matches:
                matches[0].answers[target].append(answer)
        if not matches:
            unknown[row["meeting"]] = None
    return list(unknown)


def _spellings(name: str) -> set[str]:
    path = PurePath(name.removesuffix(".gz"))
    return {_folded(spelling) for spelling in (name, PurePath(name).name, path.stem)}


def _folded(name: str) -> str:
    return normalized("NFKC", name).casefold()  # macOS spells accents in file names apart from their letters


def _answer(row: Row, column: str) -> float | None:
    answer = row.number(column)
    if answer is not None and column in QUESTIONS and not LOWEST_RATING <= answer <= HIGHEST_RATING:
        raise row.error(f"must be from {LOWEST_RATING} to {HIGHEST_RATING}: an answer or a mean, not a sum", column)
    return answer
