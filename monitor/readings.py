"""The latest reading and status of each analyzer, as they are published."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from monitor.analyzer import Abstention, Json
from monitor.fold import Fold

T = TypeVar("T")


class Readings:
    def __init__(self, names: Collection[str], unavailable: Mapping[str, str]) -> None:
        """`unavailable` says why an analyzer has failed outside the fold. Its owner may add to it."""
        self._names = names
        self._unavailable = unavailable
        self.values: dict[str, Json | None] = {}
        self.statuses: dict[str, Json] = {}

    def refresh(self, fold: Fold, kind: str) -> tuple[dict[str, Json | None], dict[str, Json]]:
        """Returns the values and the statuses that have changed."""
        readings = fold.readings()
        failed = {**self._unavailable, **fold.failed}
        values: dict[str, Json | None] = {}
        statuses: dict[str, Json] = {}
        for name in sorted({*self._names, *failed}):
            reading = readings.get(name)
            values[name] = None if isinstance(reading, Abstention) else reading
            if name in failed:
                status, reason = "failed", failed[name]
            elif isinstance(reading, Abstention):
                status, reason = "abstains", reading.reason
            elif name not in readings:
                status = "off"
                reason = f"Not used for the kind {kind}." if name in fold.lineup.classes else "Off in the settings."
            else:
                status, reason = "ok", None
            statuses[name] = {"status": status, "reason": reason}
        changes = _changed(self.values, values), _changed(self.statuses, statuses)
        self.values, self.statuses = values, statuses
        return changes


def _changed(before: Mapping[str, T], after: Mapping[str, T]) -> dict[str, T]:
    return {name: value for name, value in after.items() if name not in before or before[name] != value}
