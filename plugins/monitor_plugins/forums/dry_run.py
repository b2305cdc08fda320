"""The `dry-run` command."""

from typing import Annotated

import typer

from monitor.cli import options


def command(
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="Discourse topics or categories, or feeds.")],
    threads: Annotated[int, typer.Option(min=1, help="How many of a category's latest threads to read.")] = 20,
    as_json: options.AsJson = False,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Show what would have been flagged in a forum's past threads. Nothing is stored, sent or posted."""
    import asyncio

    from monitor.cli.terminal import show, show_json, warn
    from monitor_plugins.forums.rehearsal import Rehearsal, describe, total

    rehearsal = Rehearsal(options.settings_from(config, overrides))
    problems = asyncio.run(rehearsal.read(urls, threads))
    results = rehearsal.results()
    for result in results:
        if as_json:
            show_json(result)
        else:
            show("\n".join(describe(result)))
    if results and not as_json:
        show(total(results))
    for problem in problems:
        warn(f"Error: {problem}")
    raise typer.Exit(1 if problems else 0)
