"""A gateway's end of its line to one shard."""

import asyncio
import itertools
import logging
from contextlib import closing
from typing import Any

from monitor.cluster.actors import RESTARTING, own_errors
from monitor.cluster.line import Line, dial
from monitor.cluster.messages import Announce, Answer, Caller, Loaded, Submit, Told
from monitor.errors import Busy
from monitor.rooms.meetings import Batch, Fate, Tell
from monitor.update import Update

RETRY_SECONDS = 0.5

log = logging.getLogger(__name__)


class Link:
    def __init__(self, actor: Any, caller: Caller, tell: Tell) -> None:
        self.actor = actor
        self.loaded = 0
        self.followed: set[str] = set()
        self._caller = caller
        self._tell = tell
        self._line: Line | None = None
        self._attempt_ended = asyncio.Event()
        self._numbers = itertools.count()
        self._waiting: dict[int, asyncio.Future[Update | Exception]] = {}

    async def submit(self, meeting: str, batch: Batch) -> Update:
        if self._line is None:
            await self._attempt_ended.wait()
        if self._line is None:
            raise Busy(RESTARTING)
        number = next(self._numbers)
        self._line.send(Submit(number, meeting, batch))
        answer = self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            outcome: Update | Exception = await answer
        finally:
            del self._waiting[number]
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def announce(self, meeting: str, text: str) -> None:
        """A status passes, so it does not wait for a line."""
        if self._line:
            self._line.send(Announce(meeting, text))

    async def keep_open(self) -> None:
        while True:
            try:
                await self._converse()
            except* Busy:
                pass
            except* Exception:
                log.exception("The line to a shard failed")
            finally:
                self._settle(None)
                for number in self._waiting:
                    self._hear(Answer(number, Busy(RESTARTING)))
            await asyncio.sleep(RETRY_SECONDS)

    async def _converse(self) -> None:
        with own_errors():
            address = await self.actor.address.remote()
        try:
            line = await dial(address)
        except OSError as error:
            log.warning("The shard at %s, port %s, cannot be reached: %r", address.host, address.port, error)
            return
        with closing(line):
            line.send(self._caller)
            messages = line.messages()
            if (first := await anext(messages, None)) is None:
                return
            self._hear(first)
            self._settle(line)
            for meeting in list(self.followed):
                self._tell(meeting, Fate.MISSED)
            async with asyncio.TaskGroup() as tasks:
                watching = tasks.create_task(self._watch(line))
                async for message in messages:
                    self._hear(message)
                watching.cancel()

    async def _watch(self, line: Line) -> None:
        """A machine that dies closes no connection. Ray notices, and fails the call."""
        with closing(line), own_errors():
            await self.actor.outlast.remote(self._caller.name)

    def _settle(self, line: Line | None) -> None:
        self._line = line
        self._attempt_ended.set()
        self._attempt_ended.clear()

    def _hear(self, message: object) -> None:
        match message:
            case Told(meeting, news):
                self._tell(meeting, news)
            case Answer(number, outcome) if (answer := self._waiting.get(number)) and not answer.done():
                answer.set_result(outcome)
            case Loaded(meetings):
                self.loaded = meetings
