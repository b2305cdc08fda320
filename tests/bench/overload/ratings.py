"""`train` on the GAP corpus's own ratings. GAP has no overload question, so nothing is stored."""

from pathlib import Path

from tests.bench.overload.corpus import corpus_files
from tests.support import run

COLUMNS = ("Group_Sat", "Group_TE", "Group_TM")


def main(data: Path) -> None:
    columns = [part for name in COLUMNS for part in ("--column", name)]
    table = data / "meetings" / "gap" / "ratings.csv"
    print(run("train", *corpus_files(data, "gap"), "--ratings", table, *columns).stdout)
