from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from monitor.cli import options
from monitor.cli.columns import show_table
from monitor.cli.terminal import show, show_csv, show_json, warn
from monitor.errors import BadInput, TooLarge

if TYPE_CHECKING:
    from monitor.analyzer import Json
    from monitor.reading import Recorded
    from monitor.settings import Settings

MAX_MATRIX_UTTERANCES = 20_000
SHOWN_ROWS = 12

Concepts = Annotated[str | None, typer.Option(help="The most key concepts, or auto.  [default: 100]")]
Document = Annotated[Path | None, typer.Option(help="Take the key concepts from this document.")]
Synonyms = Annotated[Path | None, typer.Option(help="A file of lines such as “zealand: NZ, New Zealand”.")]
Rivals = Annotated[list[str] | None, typer.Option("--rival", help="An option that competes for attention. Repeat it.")]
Include = Annotated[list[str] | None, typer.Option(help="Filter: keep utterances related to any such concept.")]
Exclude = Annotated[list[str] | None, typer.Option(help="Filter: leave out utterances related to any such concept.")]
Csv = Annotated[
    Literal["metrics", "concepts", "rivals", "uptake", "matrix"] | None, typer.Option(help="Print one table as CSV.")
]


def command(
    files: options.Files,
    concepts: Concepts = None,
    document: Document = None,
    synonyms: Synonyms = None,
    rivals: Rivals = None,
    include: Include = None,
    exclude: Exclude = None,
    csv: Csv = None,
    as_json: options.AsJson = False,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Measure conceptual recurrence: how far people talk about the same things. No model is needed."""
    from monitor.analyzers.alignment.tables import table_rows
    from monitor.documents import document_text
    from monitor.language.synonyms import read_synonyms
    from monitor.language.text import NO_MODEL
    from monitor.reading import read_file

    options.check_one_format(csv, as_json)
    flags = {
        "concepts": concepts,
        "document": document and options.read_with(document_text, document),
        "synonyms": synonyms and options.read_with(read_synonyms, synonyms),
        "rivals": rivals,
        "filters": [{"include": include or [], "exclude": exclude or []}] if include or exclude else None,
        "enabled": True,
    }
    settings = options.settings_from(config, overrides, model=NO_MODEL)
    table = settings.table("alignment") | {name: value for name, value in flags.items() if value is not None}
    settings = settings.model_copy(update={"alignment": table})
    conversations = (conversation for file in files for conversation in read_file(file, settings))
    if csv == "matrix":
        _print_matrix(list(conversations), settings)
        return
    rows: list[Json] = []
    for conversation in conversations:
        result = _analysed(conversation, settings)
        reading, reason = result["alignment"], result["analyzers"]["alignment"]["reason"]
        if as_json:
            show_json(
                {"source": conversation.source, "alignment": reading, "reason": reason, "alerts": result["alerts"]}
            )
        elif reading is None:
            warn(f"{conversation.source}: {reason}")
        elif csv:
            rows += [{"source": conversation.source} | row for row in table_rows(reading, csv)]
        else:
            _print_summary(result)
    show_csv(rows)


def _analysed(conversation: "Recorded", settings: "Settings") -> "Json":
    from monitor.analyzers.alignment import Alignment
    from monitor.events import End
    from monitor.meeting import Meeting

    meeting = Meeting(settings=settings, analyzers=[Alignment])
    meeting.feed_all([*conversation.events, End()])
    return meeting.result(conversation.source)


def _print_summary(result: "Json") -> None:
    from monitor.analyzers.alignment.tables import table_rows
    from monitor.cli.summary import alert_line

    reading = result["alignment"]
    show(result["source"])
    show_table("Metrics", table_rows(reading, "metrics"))
    show_table("Rivals", table_rows(reading, "rivals"))
    show_table("Most used concepts", table_rows(reading, "concepts")[:SHOWN_ROWS])
    show_table("Who takes up whose ideas", table_rows(reading, "uptake")[:SHOWN_ROWS])
    for fate in ("recurring", "dropped"):
        show(f"{fate.capitalize()}: {', '.join(reading[fate]) or 'none'}")
    for alert in result["alerts"]:
        show(alert_line(alert))
    show()


def _print_matrix(conversations: "list[Recorded]", settings: "Settings") -> None:
    from monitor.analyzers.alignment import AlignmentOptions
    from monitor.analyzers.alignment.method import Method
    from monitor.analyzers.alignment.plot import Plot
    from monitor.batch import corrected
    from monitor.language import Language

    if len(conversations) > 1:
        raise BadInput("--csv matrix takes one conversation")
    info, turns = corrected(conversations[0].events)
    if len(turns) > MAX_MATRIX_UTTERANCES:
        raise TooLarge(f"--csv matrix takes at most {MAX_MATRIX_UTTERANCES:,} utterances")
    chosen = settings.options("alignment", AlignmentOptions)
    first_filter = chosen.filters[0].model_dump() if chosen.filters else {}
    plot = Plot(turns, Method(chosen, Language(settings.model), info), **first_filter)
    show_csv([["id", "speaker", *(turn.id for turn in turns)]])
    for turn, row in zip(turns, plot.rows(), strict=True):
        show_csv([[turn.id, turn.speaker, *row.round(6).tolist()]])
