"""Readings and alerts in words, the same in the terminal and in the report."""

from collections.abc import Iterator

from monitor import registry
from monitor.analyzer import Json


def reading_lines(result: Json) -> Iterator[tuple[str, str]]:
    """Each analyzer's name, with its reading in a line or the reason why it has none."""
    analyzers = registry.load("analyzers").found
    for name, state in result["analyzers"].items():
        if state["status"] == "ok":
            line = analyzers[name].describe(result[name])
        else:
            line = {"abstains": state["reason"], "failed": f"Failed: {state['reason']}"}.get(state["status"])
        if line:
            yield name, line


def alert_text(alert: Json) -> str:
    about = f" About: {', '.join(alert['keywords'])}." if alert["keywords"] else ""
    return f"{alert['message']}{about}"
