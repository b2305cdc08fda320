"""A shard's end of its lines: it takes each gateway's events, and tells each the news that it follows."""

import asyncio
import logging
import time
from dataclasses import dataclass, field

from monitor.cluster.line import Line
from monitor.cluster.messages import Announce, Answer, Caller, Loaded, Submit, Told
from monitor.errors import MonitorError
from monitor.rooms.meetings import Meetings, News, Tally
from monitor.update import Update

REPORT_SECONDS = 2

log = logging.getLogger(__name__)


@dataclass
class _Follower:
    caller: Caller
    line: Line
    watched: set[str] = field(default_factory=set)
    submitting: dict[int, str] = field(default_factory=dict)
    heard_at: float = field(default_factory=time.monotonic)
    has_left: asyncio.Event = field(default_factory=asyncio.Event)

    def follows(self, meeting: str) -> bool:
        return self.caller.follows_all or meeting in self.watched or meeting in self.submitting.values()


class Followers:
    def __init__(self) -> None:
        self._by_name: dict[str, _Follower] = {}

    async def serve(self, line: Line, meetings: Meetings) -> None:
        messages = line.messages()
        if not isinstance(caller := await anext(messages, None), Caller):
            return
        if earlier := self._by_name.get(caller.name):
            earlier.line.close()
        follower = self._by_name[caller.name] = _Follower(caller, line)
        async with asyncio.TaskGroup() as tasks:
            reporting = tasks.create_task(_keep_reporting(line, meetings))
            try:
                async for message in messages:
                    if isinstance(message, Submit):
                        tasks.create_task(_answer(follower, message, meetings))
                    elif isinstance(message, Announce):
                        meetings.announce(message.meeting, message.text)
            finally:
                reporting.cancel()
                follower.has_left.set()
                if self._by_name.get(caller.name) is follower:
                    del self._by_name[caller.name]

    async def outlast(self, gateway: str) -> None:
        """Returns when its line has closed."""
        if follower := self._by_name.get(gateway):
            await follower.has_left.wait()

    def follow(self, gateway: str, meeting: str) -> None:
        """A gateway that has no line asks again once it has one."""
        if follower := self._by_name.get(gateway):
            follower.watched.add(meeting)

    def unfollow(self, gateway: str, meeting: str) -> None:
        if follower := self._by_name.get(gateway):
            follower.watched.discard(meeting)

    def tell(self, meeting: str, news: News) -> None:
        followers = self._by_name.values()
        if isinstance(news, Tally):  # for just one, and the last to be heard is the likeliest to be alive
            counting = [follower for follower in followers if follower.caller.serves_metrics]
            told = sorted(counting, key=lambda follower: follower.heard_at)[-1:]
        else:
            told = [follower for follower in followers if follower.follows(meeting)]
        for follower in told:
            follower.line.send_soon(Told(meeting, news))


async def _answer(follower: _Follower, submit: Submit, meetings: Meetings) -> None:
    follower.heard_at = time.monotonic()
    follower.submitting[submit.number] = submit.meeting
    outcome: Update | Exception
    try:
        outcome = await meetings.submit(submit.meeting, submit.batch)
    except MonitorError as error:
        # A subclass from elsewhere may take other arguments, and then cannot be unpickled.
        outcome = next(kind for kind in type(error).__mro__ if kind.__module__ == MonitorError.__module__)(str(error))
    except Exception:
        log.exception("Meeting %s could not take its events", submit.meeting)
        outcome = RuntimeError("a shard failed; see its log")
    del follower.submitting[submit.number]
    follower.line.send(Answer(submit.number, outcome))


async def _keep_reporting(line: Line, meetings: Meetings) -> None:
    """Writing also lets TCP notice a gateway whose machine has gone."""
    while True:
        line.send(Loaded(meetings.count_loaded()))
        await asyncio.sleep(REPORT_SECONDS)
