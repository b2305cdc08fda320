from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import options
from monitor.cli.columns import show_table
from monitor.cli.terminal import progress_bar, show_csv, show_json, warn
from monitor.errors import BadInput, naming

if TYPE_CHECKING:
    from monitor.analyzer import Json
    from monitor.reading import Recorded

AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV, one row a meeting.")]
Live = Annotated[bool, typer.Option("--live", help="Use the live analyzer's bounded horizon.")]
Split = Annotated[
    bool | None,
    typer.Option("--split/--no-split", help="Cut utterances into sentences.  [default: if the file has long turns]"),
]
Graphml = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Also write each meeting's two graphs here.")]

TOO_LITTLE = "Needs named speakers for at least two thirds of the talk and, with --live, 20 sentences."


def command(
    files: options.Files,
    as_json: options.AsJson = False,
    as_csv: AsCsv = False,
    live: Live = False,
    split: Split = None,
    graphml: Graphml = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Compute the 27 turn-taking and language graph features. A bad file is reported, and the others still done."""
    from monitor.analyzers.overload import FEATURES
    from monitor.reading import read_file

    options.check_one_format(as_csv, as_json)
    if live and split is not None:
        raise BadInput("--live always splits, as the analyzer does")
    settings = options.settings_from(config, overrides)
    rows, failed = [], False
    written: set[str] = set()
    for file in files:
        try:
            for conversation in read_file(file, settings):
                row = _measure(conversation, live, split, graphml and graphml / _unused_name(conversation, written))
                if as_json:
                    show_json(row)
                elif row["features"] is None:
                    warn(f"{row['source']}: {row['reason']}")
                elif not as_csv:
                    _print_table(row)
                rows.append({"source": row["source"], **(row["features"] or dict.fromkeys(FEATURES))})
        except BadInput as error:
            warn(f"Error: {error}")
            failed = True
    if as_csv:
        show_csv(rows)
    raise typer.Exit(failed)


def _measure(conversation: "Recorded", live: bool, split: bool | None, graph_stem: Path | None) -> "Json":
    from monitor.analyzers.overload import meeting_features, meeting_graphml
    from monitor.batch import corrected

    source = conversation.source
    with naming(source):
        _, turns = corrected(conversation.events)
        with progress_bar(source) as progress:
            features = meeting_features(turns, live=live, split=split, progress=progress)
    if graph_stem and features:
        with naming(graph_stem):
            graph_stem.parent.mkdir(parents=True, exist_ok=True)
            for name in ("turns", "language"):
                Path(f"{graph_stem}.{name}.graphml").write_bytes(meeting_graphml(turns, name, split))
    return {"source": source, "features": features} | ({} if features else {"reason": TOO_LITTLE})


def _unused_name(conversation: "Recorded", used: set[str]) -> str:
    name = stem = Path(conversation.source).stem
    number = 1
    while name.casefold() in used:
        number += 1
        name = f"{stem}-{number}"
    used.add(name.casefold())
    return name


def _print_table(row: "Json") -> None:
    table: dict[str, Json] = {}
    for name, value in row["features"].items():
        statistic, _, measure = name.partition("_")
        table.setdefault(measure, {"measure": measure})[statistic] = "-" if value is None else f"{value:.4g}"
    show_table(row["source"], list(table.values()))
