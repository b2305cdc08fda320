import typer

from monitor.cli import options
from monitor.cli.terminal import progress_bar, show, show_json
from monitor.errors import BadInput


def command(
    files: options.Files,
    as_json: options.AsJson = False,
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

    settings = options.settings_from(config, overrides)
    info = options.info_from(title, kind, agenda, anchor, script)
    failures = 0
    for file in files:
        try:
            with progress_bar(file) as progress:
                results = analyze_file(file, settings, info, progress)
        except BadInput as error:
            typer.echo(f"Error: {error}", err=True)
            failures += 1
            continue
        for result in results:
            if as_json:
                show_json(result)
            else:
                show("\n".join(summarise(result)))
    raise typer.Exit(1 if failures else 0)
