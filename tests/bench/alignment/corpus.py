"""Real meetings, and ones stitched from speakers who never met."""

import random
from collections import Counter
from pathlib import Path

from monitor.analyzer import Json, Turn
from monitor.analyzers.alignment import Alignment, AlignmentOptions
from monitor.events import MeetingInfo
from monitor.language import Language
from tests.bench.common import load_events

CORPORA = ("ami", "icsi")
LANGUAGE = Language("none")
Meetings = dict[str, list[Json]]


def read_corpus(data: Path, corpus: str) -> Meetings:
    paths = sorted((data / "meetings" / corpus).glob("*.jsonl.gz"))
    return {path.name.split(".")[0]: load_events(path) for path in paths}


def series(name: str) -> int:
    """The number that AMI's meetings a to d share, or an ICSI meeting's own."""
    return int("".join(filter(str.isdigit, name)))


def stitched(name: str, meetings: Meetings, seed: int = 0) -> list[Json]:
    """The meeting's busiest speaker, the second busiest of another, and so on, each at their own times."""
    chance = random.Random(f"{name} {seed}")
    speakers = len({row["speaker"] for row in meetings[name]})
    others = [other for other in meetings if series(other) != series(name)]
    sources = [meetings[each] for each in (name, *chance.sample(others, speakers - 1))]
    rows = []
    for rank, source in enumerate(sources):
        ranked = [speaker for speaker, _ in Counter(row["speaker"] for row in source).most_common()]
        chosen = ranked[min(rank, len(ranked) - 1)]
        rows += [row | {"speaker": str(rank)} for row in source if row["speaker"] == chosen]
    end = min(source[-1]["start"] for source in sources)
    return sorted((row for row in rows if row["start"] <= end), key=lambda row: row["start"])


def turns_of(rows: list[Json]) -> list[Turn]:
    return [
        Turn(str(at), row["speaker"], LANGUAGE.read(row["text"]), None, None, row["end"], row["end"] - row["start"])
        for at, row in enumerate(rows)
    ]


def new_analyzer(**options: object) -> Alignment:
    analyzer = Alignment(AlignmentOptions.model_validate(options), LANGUAGE)
    analyzer.configure(MeetingInfo(), None)
    return analyzer
