"""A meeting in your own program, with no server and no store."""

from collections.abc import Iterable
from typing import Any

from monitor.alerts import Alert
from monitor.analysis import Progress
from monitor.analyzer import Json, Turn
from monitor.engine import Engine
from monitor.events import End, Event
from monitor.fold import AnyAnalyzer
from monitor.parsing import parse_events
from monitor.settings import Settings
from monitor.toolkit import Toolkit
from monitor.update import Update


class Meeting:
    """Keyword arguments are the fields of the meeting event: `Meeting(title=..., agenda=[...])`.

    Calls are synchronous, and one thread at a time may make them. Bad input raises `BadInput` and changes nothing.
    """

    def __init__(
        self, *, settings: Settings | None = None, analyzers: Iterable[type[AnyAnalyzer]] | None = None, **info: Any
    ) -> None:
        self._toolkit = Toolkit(settings or Settings(), analyzers)
        self._engine = Engine(self._toolkit)
        self.feed({**info, "type": "meeting"})

    def say(self, text: str, speaker: str | None = None, **fields: Any) -> Update:
        """Feed one utterance. `fields` are its other fields, such as `id`, `start` and `end`."""
        return self.feed({"text": text, "speaker": speaker, **fields})

    def feed(self, event: Event | Json) -> Update:
        return self.feed_all([event])

    def feed_all(self, events: Iterable[Event | Json], progress: Progress | None = None) -> Update:
        """Feed many events as one update, which is faster. `progress` is called with the share done."""
        fresh = self._engine.screen(parse_events(events, self._toolkit.vocabulary))
        return self._engine.accept(fresh, progress=progress).update

    def end(self) -> Update:
        return self.feed(End())

    @property
    def readings(self) -> dict[str, Json | None]:
        """The latest reading of each analyzer. None where it abstains."""
        return self._engine.readings

    @property
    def alerts(self) -> list[Alert]:
        """Every alert so far, with its present status."""
        return [item.alert for item in self._engine.history.by_id.values()]

    @property
    def turns(self) -> list[Turn]:
        """The corrected transcript, as analyzers see it."""
        return self._engine.transcript.turns()

    def result(self, source: str = "") -> Json:
        """The same as `analyze --json` prints."""
        return self._engine.since(0).as_result(source)
