"""A meeting's engine joined to the store. Calls block, and one thread at a time may make them."""

import time
from collections.abc import Sequence
from functools import partial

from monitor.engine import Engine
from monitor.errors import TooLarge
from monitor.events import Event, Utterance
from monitor.rooms.summary import summary_of
from monitor.store import Store
from monitor.store.store import Stored
from monitor.toolkit import Toolkit
from monitor.update import Update
from monitor.workspaces import workspace_of

CHARACTERS_AN_UTTERANCE = 200
REFOLD_BUDGET = 128
"""How many old events are refolded before live ones get their turn."""


class DurableMeeting:
    def __init__(self, id: str, store: Store, stored: Stored | None, toolkit: Toolkit, most_in_workspace: int) -> None:
        self._id = id
        self._store = store
        self._most_in_workspace = most_in_workspace
        self.engine = Engine(toolkit, partial(store.memories, workspace=workspace_of(id), excluding=id))
        self.is_sound = True
        """False once the engine may be ahead of the store. The meeting must then be loaded again."""
        self._clock_set_at = time.time()
        if stored:
            self.engine.restore(stored.records, stored.alerts, stored.bookmark)
            self._clock_set_at = stored.updated

    def clock(self) -> float:
        """The meeting's clock: its latest time, plus the silence since. It starts with the first utterance."""
        return 0 if self.engine.now is None else self.engine.now + max(0, time.time() - self._clock_set_at)

    def due(self) -> float | None:
        """When it needs tending, in Unix time: for a deadline, or at once for a refold."""
        if self.engine.is_stale:
            return time.time()
        deadline = self.engine.deadline()
        return None if deadline is None else time.time() + deadline - self.clock()

    def size_of(self, events: Sequence[Event]) -> int:
        """About how many ordinary utterances' work it is to accept these."""
        characters = sum(len(event.text) for event in events if isinstance(event, Utterance))
        return len(events) + characters // CHARACTERS_AN_UTTERANCE + REFOLD_BUDGET * self.engine.is_stale

    def accept(self, events: Sequence[Event], live: bool = True) -> Update:
        engine, before, arrival = self.engine, self.engine.now, time.time()
        fresh = engine.screen(events)
        if fresh and engine.seq == 0:
            self._check_room_in_workspace()
        self.is_sound = False
        change = engine.accept(fresh, round(self.clock(), 3) if live else None, REFOLD_BUDGET)
        if engine.now != before:
            self._clock_set_at = arrival
        if change.update.seq > change.update.after:
            self._store.commit(self._id, change, engine.bookmark, summary_of(engine), self.due())
        self.is_sound = True
        return change.update

    def _check_room_in_workspace(self) -> None:
        workspace = workspace_of(self._id)
        if workspace and self._store.count(workspace) >= self._most_in_workspace:
            raise TooLarge(f"a workspace can have at most {self._most_in_workspace:,} meetings; delete some")
