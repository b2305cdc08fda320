from dataclasses import asdict
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import options
from monitor.cli.columns import show_table
from monitor.cli.files import write_text
from monitor.cli.terminal import progress_bar, show, show_json, warn
from monitor.errors import BadInput

if TYPE_CHECKING:
    from monitor.analyzers.overload.features import Features
    from monitor.analyzers.overload.model import Predictor, Question
    from monitor.analyzers.overload.recorded import RatedMeeting
    from monitor.analyzers.overload.training import Comparison
    from monitor.settings import Settings

Files = Annotated[
    list[str] | None, typer.Argument(metavar="[FILE...]", help="Transcripts. Without any, the data folder's meetings.")
]
Table = Annotated[Path | None, typer.Option(help="CSV or Excel, with the columns meeting, overload, information_use.")]
Columns = Annotated[list[str] | None, typer.Option("--column", help="Predict this column instead. Repeat it.")]
Group = Annotated[str | None, typer.Option(help="Only the stored meetings of this group.")]
Workspace = Annotated[str | None, typer.Option(help="Only the stored meetings of this workspace.")]
Out = Annotated[Path, typer.Option(help="Where to write a model that beats the baselines.")]

SHOWN_FEATURES = 10


def command(
    files: Files = None,
    ratings: Table = None,
    columns: Columns = None,
    group: Group = None,
    workspace: Workspace = None,
    out: Out = Path("overload-model.json"),
    as_json: options.AsJson = False,
    data: options.Data = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Learn overload and use of information from your own rated meetings, if a model beats the baselines."""
    from monitor.analyzers.overload.recorded import QUESTIONS, RatedMeeting, add_table
    from monitor.analyzers.overload.training import compare, fit_predictor
    from monitor.reading import read_file

    if files and (group or workspace or data):
        raise BadInput("--data, --group and --workspace choose stored meetings; leave out either them or the files")
    if not out.parent.is_dir() or out.is_dir():
        raise BadInput(f"--out {out}: name a file in a folder that exists")
    settings = options.settings_from(config, overrides, data=data)
    read = [
        RatedMeeting(one.source, one.events) for file in dict.fromkeys(files or ()) for one in read_file(file, settings)
    ]
    meetings = read or _stored_meetings(settings, group, workspace)
    if ratings and (unknown := options.read_with(partial(add_table, meetings, other_columns=columns or ()), ratings)):
        warn(f"Left out, because no meeting has the name: {', '.join(map(repr, unknown))}")
    measured = _measure([meeting for meeting in meetings if meeting.answers])
    targets = [name for name in columns or QUESTIONS if any(meeting.answers[name] for meeting, _ in measured)]
    if not targets:
        raise BadInput("no meeting has ratings; collect them with a vote link, or give a table with --ratings")

    predictors: dict[Question, Predictor] = {}
    failed = False
    for target in targets:
        features = [features for meeting, features in measured if meeting.answers[target]]
        means = [fmean(meeting.answers[target]) for meeting, _ in measured if meeting.answers[target]]
        try:
            with progress_bar(target) as progress:
                comparison = compare(features, means, progress)
        except BadInput as error:
            warn(f"Error: {target}: {error}")
            failed = True
            continue
        if as_json:
            show_json({"target": target, **asdict(comparison)})
        else:
            _print_comparison(target, comparison)
        if comparison.beats_baselines and target in QUESTIONS:
            predictors[target] = fit_predictor(comparison.best, features, means)
    _save(predictors, out)
    raise typer.Exit(failed)


def _stored_meetings(settings: "Settings", group: str | None, workspace: str | None) -> "list[RatedMeeting]":
    from monitor.analyzers.overload.recorded import RatedMeeting
    from monitor.store.overview import Scope

    with options.open_store(settings) as store:
        listed = store.overview.meetings(Scope(workspace), ended=True)
        chosen = sorted(row["id"] for row in listed if group in (None, row["group"]))
        return [RatedMeeting(name, store.events(name)) for name in chosen]


def _measure(meetings: "list[RatedMeeting]") -> "list[tuple[RatedMeeting, Features]]":
    from monitor.analyzers.overload import meeting_features
    from monitor.batch import corrected

    measured = []
    with progress_bar("Features") as progress:
        for count, meeting in enumerate(meetings, 1):
            if features := meeting_features(corrected(meeting.events)[1], live=True):
                measured.append((meeting, features))
            else:
                warn(f"Left out, because it has fewer than 20 sentences by named speakers: {meeting.name}")
            progress(count / len(meetings))
    return measured


def _print_comparison(target: str, comparison: "Comparison") -> None:
    scores = {score.method: score for score in comparison.scores}
    scores |= {f"{label} ({score.method})": score for label, score in comparison.ablations.items()}
    rows = [
        {"model": name, "MSE": f"{score.mse:.3f}", "p against the best model": f"{score.p:.3f}" if score.p else "-"}
        for name, score in scores.items()
    ]
    show_table(f"{target}: leave-one-out on {comparison.meetings} meetings", rows)
    top = list(comparison.importances.items())[:SHOWN_FEATURES]
    show_table("Random forest importances", [{"feature": name, "share": f"{share:.3f}"} for name, share in top])
    verdict = "beats" if comparison.beats_baselines else "does not significantly beat"
    show(f"The best model, {comparison.best}, {verdict} both baselines.\n")


def _save(predictors: "dict[Question, Predictor]", out: Path) -> None:
    from monitor.analyzers.overload.model import TrainedModel

    if not predictors:
        warn("No model was written." + (f" {out} is from an earlier run, and is unchanged." if out.exists() else ""))
        return
    write_text(out, TrainedModel(predictors=predictors).model_dump_json(exclude_none=True))
    warn(f"Wrote a model of {' and '.join(predictors)}. To use it: --set overload.model={out.resolve()}")
