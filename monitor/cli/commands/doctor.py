import typer

from monitor.cli import options
from monitor.cli.terminal import show


def command(data: options.Data = None, config: options.Config = None, overrides: options.Overrides = None) -> None:
    """Check the models, the store, audio, the broker and every plugin."""
    from monitor.doctor import examine

    failures = 0
    for name, is_well, detail in examine(options.settings_from(config, overrides, data=data)):
        show(f"{'ok' if is_well else 'FAILED':<8}{name}: {detail}")
        failures += not is_well
    raise typer.Exit(1 if failures else 0)
