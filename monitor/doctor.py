"""Tries each thing that the monitor depends on."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from monitor import registry
from monitor.errors import MonitorError
from monitor.settings import Settings
from monitor.store import Store
from monitor.toolkit import Toolkit


def examine(settings: Settings) -> Iterator[tuple[str, bool, str]]:
    """The name of each check, whether it passed, and what it found."""
    checks: dict[str, Callable[[], str]] = {
        "plugins": _check_plugins,
        "language model": partial(_check_model, settings),
        "store": partial(_check_store, settings),
    }
    for name, service in (registry.load("sources").found | registry.load("sinks").found).items():
        options = settings.options(name, service.options_class)
        checks |= service.checks(options, settings) if options.enabled else {}
    for name, check in checks.items():
        try:
            yield name, True, check()
        except Exception as error:
            yield name, False, str(error) if isinstance(error, MonitorError) else registry.describe_failure(error)


def _check_plugins() -> str:
    groups = [registry.load(group) for group in registry.GROUPS]
    if failed := [f"{name} ({reason})" for group in groups for name, reason in group.failed.items()]:
        raise MonitorError(f"these did not load: {', '.join(failed)}")
    return f"{sum(len(group.found) for group in groups)} loaded"


def _check_model(settings: Settings) -> str:
    vector = Toolkit(settings).new_language().read("Is this working?").vector
    return "none is used" if vector is None else f"{settings.model} gives {len(vector)} dimensions"


def _check_store(settings: Settings) -> str:
    with closing(Store(settings.store)) as store:
        store.check_integrity()
        holds = f"holds {store.count():,} meetings"
    if settings.database:
        return f"PostgreSQL {holds}"
    return f"{settings.data} is whole, {holds} and has {shutil.disk_usage(settings.data).free / 2**30:.1f} GB free"
