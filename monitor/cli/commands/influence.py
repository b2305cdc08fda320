from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from monitor.cli import options
from monitor.cli.columns import show_table
from monitor.cli.terminal import show, show_csv, show_json

if TYPE_CHECKING:
    from monitor.analyzer import Json

SHOWN_ROWS = 60

File = Annotated[
    Path, typer.Argument(help="CSV or Excel: member, question, prior, posterior; perhaps group, condition and truth.")
]
Compare = Annotated[
    tuple[str, str] | None, typer.Option(metavar="FIRST SECOND", help="Two conditions to test.  [default: every two]")
]
Csv = Annotated[
    Literal["weights", "statistics", "pairs", "pooled", "tests", "decisions", "accuracy"] | None,
    typer.Option(help="Print one table as CSV."),
]


def command(
    file: File,
    compare: Compare = None,
    permutations: Annotated[int, typer.Option(help="For each test; 0 leaves the tests out.")] = 10_000,
    seed: Annotated[int, typer.Option(min=0, help="Of the permutations and the bootstrap.")] = 0,
    csv: Csv = None,
    as_json: options.AsOneJson = False,
) -> None:
    """Estimate who moves whom, from answers given before and after discussion."""
    from monitor.influence import influence_report, read_answers

    options.check_one_format(csv, as_json)
    answers = options.read_with(read_answers, file)
    report = influence_report(answers, permutations if csv in (None, "tests") else 0, compare, seed)
    if as_json:
        show_json({"source": str(file), **report})
    elif csv:
        show_csv(map(_flat, report[csv]))
    else:
        _print_summary(report)


def _flat(row: "Json") -> "Json":
    """A decision's rounds become columns."""
    flat = {name: value for name, value in row.items() if name not in ("before", "after")}
    for stage in ("before", "after"):
        flat |= {f"{name}_{stage}": value for name, value in (row.get(stage) or {}).items() if name != "votes"}
    return flat


def _print_summary(report: "Json") -> None:
    show_table("Pooled weights, with 95% intervals", report["pooled"])
    show_table("Share of decisions that were right", report["accuracy"])
    weights = report["weights"]
    if len(weights) <= SHOWN_ROWS:
        hidden = ("clear", "relative", "reason")
        show_table("Weights", [{name: row[name] for name in row if name not in hidden} for row in weights])
    else:
        show(f"There are {len(weights):,} weights; --csv weights prints them.")
    reasons = list(dict.fromkeys(row["reason"] for row in weights if row["reason"]))
    if reasons:
        show(f"Weights that cannot be identified: {sum(row['weight'] is None for row in weights):,}")
        show("\n".join(f"  {reason}" for reason in reasons[:5]))
    show()
    tests = report["tests"]
    widest = [row for row in tests if row["level"] == "population"] or [row for row in tests if not row["member"]]
    show_table("Changes between conditions, in radians; --csv tests prints every level", widest)
    if report["untested"] and not tests:
        show(f"The conditions were not compared: {report['untested'][0]['reason']}")
