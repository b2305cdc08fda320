"""Finds plugins through entry points. The built-in ones take the same route as a third party's."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal, get_args

Group = Literal["analyzers", "readers", "sources", "sinks", "commands"]
GROUPS: tuple[Group, ...] = get_args(Group)


@dataclass(frozen=True)
class Plugins:
    found: dict[str, Any]
    failed: dict[str, str]
    """Why each of the others could not be imported."""


@cache
def declared(group: Group) -> dict[str, EntryPoint]:
    """Sorted by name, so that results do not depend on the order of installation."""
    return {point.name: point for point in sorted(entry_points(group=f"meeting_monitor.{group}"), key=lambda p: p.name)}


def declared_names() -> set[str]:
    return {name for group in GROUPS for name in declared(group)}


@cache
def load(group: Group) -> Plugins:
    plugins = Plugins({}, {})
    for name, point in declared(group).items():
        try:
            plugins.found[name] = point.load()
        except Exception as error:
            plugins.failed[name] = describe_failure(error)
    return plugins


def describe_failure(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:300]
