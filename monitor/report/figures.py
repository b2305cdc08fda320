"""The few numbers, each from 0 to 1, by which one meeting is set beside another."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from monitor.analyzer import Json


class Figure(NamedTuple):
    label: str
    analyzer: str
    field: str
    meaning: str


FIGURES = {
    "on_topic": Figure("On topic", "drift", "on_topic_share", "The share of the talk that kept to the subject."),
    "adherence": Figure("On script", "adherence", "score", "Adherence: talk on script, less missing steps."),
    "balance": Figure("Even talk", "participation", "balance", "Normalised entropy of talk shares. 100% is even."),
    "overload": Figure("Overload", "overload", "mean_risk", "The mean risk indicator. It is not a probability."),
}


def figures_of(readings: Mapping[str, Any]) -> Json:
    """None where the analyzer abstains."""
    return {name: (readings.get(figure.analyzer) or {}).get(figure.field) for name, figure in FIGURES.items()}
