"""Hands out a recorded conversation's events at the pace at which they were said."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from datetime import datetime

from monitor.events import End, Event, Utterance
from monitor.fold import WORDS_PER_SECOND

LONGEST_WAIT_SECONDS = 30
"""In the conversation's own time. Forum posts can be days apart."""


async def paced(events: Iterable[Event], speed: float) -> AsyncIterator[Event]:
    """Each utterance comes when it was finished, and `End` comes last. Speed 0 means no waiting."""
    loop = asyncio.get_running_loop()
    due, latest = loop.time(), None
    for event in events:
        if isinstance(event, Utterance) and speed:
            said = event.start if event.end is None else event.end
            if said is None:
                wait = len(event.text.split()) / WORDS_PER_SECOND
            else:
                time = said.timestamp() if isinstance(said, datetime) else said
                wait = 0 if latest is None else max(0, time - latest)
                latest = time if latest is None else max(time, latest)
            due += min(wait, LONGEST_WAIT_SECONDS) / speed
            await asyncio.sleep(due - loop.time())
        yield event
    yield End()
