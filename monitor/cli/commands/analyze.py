from pathlib import Path
from typing import Annotated

import typer

from monitor.cli import options
from monitor.cli.files import check_html_name, write_text
from monitor.cli.terminal import progress_bar, show, show_json, warn
from monitor.errors import BadInput


def command(
    files: options.Files,
    as_json: options.AsJson = False,
    html: Annotated[Path | None, typer.Option(help="Write a printable report on all the files.")] = None,
    title: options.Title = None,
    kind: options.Kind = None,
    agenda: options.Agenda = None,
    anchor: options.Anchor = None,
    script: options.Script = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Analyse transcripts or recordings. A bad file is reported, and the others are still analysed."""
    from monitor.batch import analyze_file
    from monitor.cli.summary import summarise

    check_html_name(html)
    settings = options.settings_from(config, overrides)
    info = options.info_from(title, kind, agenda, anchor, script)
    failures, reported = 0, []
    for file in files:
        try:
            with progress_bar(file) as progress:
                results = analyze_file(file, settings, info, progress)
        except BadInput as error:
            warn(f"Error: {error}")
            failures += 1
            continue
        reported += results if html else []
        for result in results:
            if as_json:
                show_json(result)
            else:
                show("\n".join(summarise(result)))
    if html and reported:
        from monitor.report.document import report_html

        write_text(html, report_html(reported))
    raise typer.Exit(1 if failures else 0)
