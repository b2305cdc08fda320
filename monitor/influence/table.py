"""Answers from a CSV or Excel file."""

import re
from dataclasses import replace

from monitor.documents import normalized
from monitor.errors import BadInput
from monitor.influence.answers import Answer
from monitor.tables import Row, read_table

COLUMNS = {
    "member": ["participant", "person", "voter", "name", "subject"],
    "question": ["trial", "item", "poll"],
    "prior": ["before", "pre"],
    "posterior": ["after", "post"],
    "group": ["team", "pair"],
    "condition": [],
    "truth": ["correct answer"],
}
OPTIONAL = ("group", "condition", "truth")
_BLANK = re.compile(r"|[-–—.?]|#?n/?a|nan|null|none", re.IGNORECASE)
_TRUTHS = {"1": True, "1.0": True, "true": True, "yes": True, "0": False, "0.0": False, "false": False, "no": False}


def read_answers(data: bytes) -> list[Answer]:
    rows = read_table(data, COLUMNS, OPTIONAL)
    if not rows:
        raise BadInput("the table has no answers under its header")
    priors, posteriors = _probabilities(rows)
    names = _Names(rows)
    answers: dict[tuple[str | None, ...], tuple[Row, Answer]] = {}
    for row, prior, posterior in zip(rows, priors, posteriors, strict=True):
        group, condition = names.optional(row, "group"), names.optional(row, "condition")
        answer = Answer(names.of(row, "member"), names.of(row, "question"), prior, posterior, group, condition)
        answer = replace(answer, truth=_truth(row))
        first, earlier = answers.setdefault((group, condition, answer.question, answer.member), (row, answer))
        if earlier != answer:
            raise row.error(f"this member has another answer to this question in row {first.line}")
    return [answer for _, answer in answers.values()]


class _Names:
    """Spells a name as it first stood, whatever its case and spacing later."""

    def __init__(self, rows: list[Row]) -> None:
        self._used = {column for column in COLUMNS if any(row[column] for row in rows)}
        self._spellings: dict[tuple[str, str], str] = {}

    def of(self, row: Row, column: str) -> str:
        if not row[column]:
            raise row.error("this cell is empty", column)
        name = " ".join(normalized("NFKC", row[column]).split())
        return self._spellings.setdefault((column, name.casefold().rstrip(".")), name)

    def optional(self, row: Row, column: str) -> str | None:
        return self.of(row, column) if column in self._used else None


def _probabilities(rows: list[Row]) -> list[list[float | None]]:
    """Numbers without a % sign are percentages if any of them is above 1."""
    columns = {
        column: [None if _BLANK.fullmatch(row[column]) else row.number(column) for row in rows]
        for column in ("prior", "posterior")
    }
    cells = [
        (row, column, number)
        for column, numbers in columns.items()
        for row, number in zip(rows, numbers, strict=True)
        if number is not None
    ]
    bare = [cell for cell in cells if not cell[0][cell[1]].endswith("%")]
    above_one = [cell for cell in bare if cell[2] > 1]
    fractions = [cell for cell in bare if 0 < cell[2] < 1]
    # One slip, such as 7 for 0.7, must not change the scale of the whole file.
    if above_one and len(fractions) > len(above_one) / 10:
        row, column, _ = min(above_one, fractions, key=len)[0]
        raise row.error("the file mixes probabilities (0 to 1) with percentages (0 to 100)", column)

    def scaled(row: Row, column: str, number: float) -> float:
        probability = number / 100 if above_one and not row[column].endswith("%") else number
        if not 0 <= probability <= 1:
            raise row.error(f"{row[column]} is neither a probability nor a percentage", column)
        return round(probability, 12)

    return [
        [None if number is None else scaled(row, column, number) for row, number in zip(rows, numbers, strict=True)]
        for column, numbers in columns.items()
    ]


def _truth(row: Row) -> bool | None:
    text = row["truth"].lower().replace(",", ".")
    if text not in _TRUTHS and not _BLANK.fullmatch(text):
        raise row.error("must be 1 or 0, or empty", "truth")
    return _TRUTHS.get(text)
