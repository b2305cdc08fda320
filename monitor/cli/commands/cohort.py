from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from monitor.cli import options
from monitor.cli.columns import show_table
from monitor.cli.files import check_html_name, write_text
from monitor.cli.terminal import progress_bar, show, show_csv, show_json, warn

if TYPE_CHECKING:
    from monitor.analyzer import Json
    from monitor.cohort import Cohort
    from monitor.settings import Settings

SHOWN_ROWS = 15

Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Transcripts, or folders of them.  [default: the stored calls]"),
]
Calls = Annotated[
    Path | None,
    typer.Option(help="CSV or Excel: file, and coach, site, study or date.  [default: such a CSV in the folder]"),
]
Preprocessing = Annotated[
    Literal["raw", "stop_words", "stems", "tfidf", "lsa"], typer.Option(help="For distributions and replicability.")
]
Coverage = Annotated[
    int | None, typer.Option(min=0, help="How many calls to check step by step.  [default: all up to 100, else 25]")
]
Csv = Annotated[
    Literal["calls", "groups", "agreement", "replicability", "steps", "trend", "sample"] | None,
    typer.Option(help="Print one table as CSV."),
]


def command(
    paths: Paths = None,
    script: options.Script = None,
    calls: Calls = None,
    speaker: Annotated[str | None, typer.Option(help="Who delivers the script, in place of its own name.")] = None,
    preprocessing: Preprocessing = "tfidf",
    coverage: Coverage = None,
    html: Annotated[Path | None, typer.Option(help="Write the whole report to this file.")] = None,
    csv: Csv = None,
    as_json: options.AsOneJson = False,
    data: options.Data = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Compare many scripted calls: adherence, replicability and coverage, by coach, site and study."""
    from monitor.cohort import cohort_report, report_html
    from monitor.cohort.report import table_rows

    options.check_one_format(csv, as_json)
    check_html_name(html)
    settings = options.settings_from(config, overrides, data=data)
    cohort = _gather(paths or [], script, calls, speaker, html, settings)
    with progress_bar("Checking steps") as progress:
        report = cohort_report(cohort, preprocessing, coverage, settings, progress)
    for problem in report["problems"]:
        warn(problem)
    if html:
        write_text(html, report_html(report))
    if as_json:
        show_json(report)
    elif csv:
        show_csv(table_rows(report, csv))
    else:
        _print_summary(report)
        show(f"The whole report is in {html}." if html else "--html report.html writes the whole report.")


def _gather(
    paths: list[Path],
    script_file: Path | None,
    roster_file: Path | None,
    speaker: str | None,
    report_file: Path | None,
    settings: "Settings",
) -> "Cohort":
    from monitor.cohort import read_calls, read_roster, stored_calls
    from monitor.cohort.roster import find_roster
    from monitor.cohort.sources import files_under
    from monitor.script import read_script

    roster_file = roster_file or find_roster(paths)
    script = options.read_with(read_script, script_file) if script_file else None
    roster = options.read_with(read_roster, roster_file) if roster_file else None
    if paths:
        speaker = speaker or settings.table("adherence").get("speaker")
        files = list(files_under(paths, excluding=[path for path in (script_file, roster_file, report_file) if path]))
        with progress_bar("Reading") as progress:
            return read_calls(files, script, roster, speaker, settings, progress)

    with options.open_store(settings) as store:
        return stored_calls(store, script.fingerprint if script else None, roster, speaker)


def _print_summary(report: "Json") -> None:
    shown = ("group", "calls", "raw", "stop_words", "stems", "tfidf", "lsa", "replicability", "low_outliers")
    for by in dict.fromkeys(row["by"] for row in report["groups"]):
        rows = [{name: row[name] for name in shown} for row in report["groups"] if row["by"] == by]
        show_table("Mean adherence" + ("" if by == "all" else f" by {by}, from the lowest"), rows[:SHOWN_ROWS])
    show_table("Agreement between rankings (Spearman)", report["agreement"])
    steps = [row for row in report["steps"] if row["coach"] is None]
    checked = sum(call["covered"] is not None for call in report["calls"])
    title = f"Coverage, in {checked:,} of {len(report['calls']):,} calls (--coverage sets how many)"
    show_table(title, [{name: row[name] for name in ("script", "step", "covered", "share")} for row in steps])
    show_table("To read", [{name: row[name] for name in ("band", "adherence", "call")} for row in report["sample"]])
