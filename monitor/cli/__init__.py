"""The `meeting-monitor` command."""

import pkgutil
import sys
from importlib import import_module

import typer

from monitor import registry
from monitor.cli import commands
from monitor.cli.memory import tune_memory
from monitor.cli.terminal import warn
from monitor.errors import MonitorError


def build_app() -> typer.Typer:
    """Each module of `commands`, and each plugin command, is one function. They import what is heavy when run."""
    app = typer.Typer(
        help="Watch conversations for topic drift, overload and script adherence.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(import_module(f"{commands.__name__}.{module.name}").command)
    plugins = registry.load("commands")
    for name, command in plugins.found.items():
        app.command(name)(command)
    for name, reason in plugins.failed.items():
        warn(f"The command {name} failed to load: {reason}")
    return app


def main() -> None:
    tune_memory()
    try:
        build_app()()
    except MonitorError as error:
        warn(f"Error: {error}")
        sys.exit(1)
