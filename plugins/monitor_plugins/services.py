"""What the network plugins share."""

import logging
from collections.abc import Sequence
from typing import Any, ClassVar, Protocol

from pydantic import model_validator

from monitor.analyzer import Json, Options
from monitor.backoff import patiently
from monitor.events import Event
from monitor.plugin import Gateway
from monitor.update import Update

log = logging.getLogger(__name__)


class Keeper(Protocol):
    """The part of the gateway that a watcher needs."""

    async def submit(self, meeting: str, events: Sequence[Event | Json]) -> Update: ...

    async def load(self, key: str) -> Any: ...

    async def save(self, key: str, value: Any) -> None: ...


class OffUnlessSet(Options):
    """The settings of a plugin that is off until its table has something in it."""

    needs: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _on_when_set(cls, table: Json) -> Json:
        missing = [name for name in cls.needs if not table.get(name)]
        if table and missing and "enabled" not in table:
            raise ValueError(f"{' and '.join(missing)} must be set too")
        return {**table, "enabled": table.get("enabled", True) if table and not missing else False}


class Problems:
    """The problems of a plugin's parts, shown as its status, and logged when they begin."""

    def __init__(self, plugin: str, gateway: Gateway) -> None:
        self.by_part: dict[str, str] = {}
        self._plugin = plugin
        self._gateway = gateway

    def note(self, part: str, problem: object) -> None:
        """None says that the part is well."""
        if problem is None:
            self.by_part.pop(part, None)
        elif (text := str(problem) or type(problem).__name__) != self.by_part.get(part):
            log.warning("%s: %s: %s", self._plugin, part, text)
            self.by_part[part] = text
        self._gateway.report(self._plugin, "; ".join(map(": ".join, self.by_part.items())) or None)


async def submit_patiently(keeper: Keeper, meeting: str, events: Sequence[Event | Json]) -> Update:
    """Waits while the meeting or the store is busy."""
    return await patiently(lambda: keeper.submit(meeting, events), f"Meeting {meeting}")
