"""The AMI, ICSI and GAP meetings, for the overload benchmarks."""

from pathlib import Path

from monitor.analyzer import Json, Turn
from monitor.batch import corrected
from monitor.parsing import parse_events
from tests.bench.common import load_events


def read_meeting(path: Path) -> list[Json]:
    utterances = [{key: row[key] for key in ("speaker", "text", "start", "end")} for row in load_events(path)]
    return sorted(utterances, key=lambda row: row["start"])


def turns_of(utterances: list[Json]) -> list[Turn]:
    return corrected(parse_events(utterances))[1]


def corpus_files(data: Path, corpus: str) -> list[Path]:
    return sorted((data / "meetings" / corpus).glob("*.jsonl.gz"))


def split_corpora(data: Path) -> tuple[list[Path], list[Path]]:
    """The meetings for calibration, and those held out. An AMI series or an ICSI research group is never divided."""
    ami, icsi = corpus_files(data, "ami"), corpus_files(data, "icsi")
    fitted = {*sorted({path.name[:6] for path in ami})[::2], "Bmr"}
    calibration = [path for path in ami + icsi if path.name.startswith(tuple(fitted))]
    return calibration, [path for path in ami + icsi if path not in calibration]
