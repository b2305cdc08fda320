"""Real meetings replayed at their own pace, each timed from when an utterance was due to when a viewer had it."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

import orjson
from websockets.asyncio.client import connect

from tests.bench.common import load_events

GRACE_SECONDS = 30


@dataclass
class Talk:
    id: str
    past: list
    """The header, and what is said before the measurement."""
    live: list
    """Pairs of when it is due, and the utterance."""


@dataclass
class Outcome:
    delays: list = field(default_factory=list)
    refusals: Counter = field(default_factory=Counter)
    missing: int = 0


def talks(data, count, past_seconds, live_seconds, prefix):
    """Distinct stretches: once the corpus's meetings run out, each is used again from a later minute."""
    paths = sorted((data / "meetings").glob("*/*.jsonl.gz"))
    meetings = [load_events(path) for path in paths if path.parent.name != "gap"]
    found, offset = [], 120
    while len(found) < count:
        usable = [said for said in meetings if said[-1]["end"] > offset + past_seconds + live_seconds]
        assert usable, "the corpus is too small for so much talk"
        for said in usable[: count - len(found)]:
            begins = offset + past_seconds
            events = [
                {"id": str(number), **{name: one[name] for name in ("speaker", "text", "start", "end")}}
                for number, one in enumerate(said)
                if offset <= one["start"] and one["end"] < begins + live_seconds
            ]
            agenda = list(dict.fromkeys(one["topic"] for one in said if one.get("topic") and not one.get("functional")))
            past = [{"type": "meeting", "agenda": agenda[:12]}, *(one for one in events if one["end"] < begins)]
            # In the order spoken, each once it and those before it have ended.
            live, due = [], 0
            for one in events:
                if one["end"] >= begins:
                    due = max(due, one["end"] - begins)
                    live.append((due, one))
            found.append(Talk(f"{prefix}{len(found)}", past, live))
        offset += past_seconds + live_seconds
    return found


def begin(server, chosen):
    for talk in chosen:
        server.send(talk.id, talk.past)
    return chosen


def open_socket(server, meeting):
    url = server.socket_url(meeting)
    return connect(url, additional_headers=server.headers(), max_size=None, ping_interval=None, open_timeout=120)


async def play(server, talks, viewers=1, speed=1, meanwhile=None):
    """`meanwhile` is a coroutine function that runs beside the talk, and is cancelled after it."""
    loop, outcome = asyncio.get_running_loop(), Outcome()

    async def send(socket, talk, began):
        for due, utterance in talk.live:
            await asyncio.sleep(began + due / speed - loop.time())
            await socket.send(orjson.dumps(utterance), text=True)

    async def note_refusals(socket):
        async for message in socket:
            if message.startswith('{"type":"error"'):
                outcome.refusals[orjson.loads(message)["status"]] += 1

    async def watch(socket, talk, began):
        due = {utterance["id"]: began + time / speed for time, utterance in talk.live}
        try:
            while due:
                for row in orjson.loads(await socket.recv()).get("utterances", ()):
                    if row["id"] in due:
                        outcome.delays.append(loop.time() - due.pop(row["id"]))
        finally:
            outcome.missing += len(due)

    async with AsyncExitStack() as stack:
        sockets = {
            talk.id: [await stack.enter_async_context(open_socket(server, talk.id)) for _ in range(viewers + 1)]
            for talk in talks
        }
        for socket in (socket for group in sockets.values() for socket in group):
            await socket.recv()
        began, background, watching = loop.time() + 0.5, [meanwhile()] if meanwhile else [], []
        for talk in talks:
            sender, *others = sockets[talk.id]
            background += [send(sender, talk, began), note_refusals(sender)]
            watching += [watch(socket, talk, began) for socket in others]
        watching, background = ([asyncio.create_task(job) for job in jobs] for jobs in (watching, background))
        length = max(due for talk in talks for due, _ in talk.live) / speed
        await asyncio.wait(watching, timeout=length + GRACE_SECONDS)
        for task in (*watching, *background):
            task.cancel()
        for ending in await asyncio.gather(*watching, *background, return_exceptions=True):
            if isinstance(ending, Exception):
                raise ending
        for socket in (socket for group in sockets.values() for socket in group):
            socket.transport.abort()
    return outcome
