"""One server under load from this process: many meetings, many viewers, bad neighbours, memory and start-up."""

import asyncio
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import orjson
import psutil

from monitor import Settings
from monitor.cli.hosting import allow_all_sockets
from monitor.engine import Engine
from monitor.parsing import parse_events
from monitor.rooms.summary import summary_of
from monitor.store import Store
from monitor.toolkit import Toolkit
from tests.bench.common import arguments, bare_embedding_seconds, long_meeting, percentile, report
from tests.bench.load.traffic import begin, open_socket, play, talks
from tests.support import Server


def cpu(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


def megabytes(server):
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def report_delay(name, outcome, at_most=None):
    report(f"{name}, p99", percentile(outcome.delays, 99) * 1000, "ms", at_most=at_most)
    if outcome.missing or outcome.refusals:
        print(f"  not seen in time: {outcome.missing}; refused: {dict(outcome.refusals)}")


def meetings(options, folder):
    with Server(folder) as server:
        chosen = begin(server, talks(options.data, options.meetings, options.past, options.seconds, "m"))
        texts = [utterance["text"] for talk in chosen for _, utterance in talk.live]
        before = cpu(server)
        outcome = asyncio.run(play(server, chosen))
        used = (cpu(server) - before) / len(texts)
        report(f"{options.meetings} meetings, utterances a second", len(texts) / options.seconds)
        report("utterance to viewer, median", percentile(outcome.delays, 50) * 1000, "ms")
        report_delay("utterance to viewer", outcome, at_most=250)
        report("server's CPU an utterance", used * 1000, "ms")
        report("server's CPU an utterance", used / bare_embedding_seconds(texts[::5]), "x bare", at_most=3)
        report("server's memory", megabytes(server), "MB")


def saturation(options, folder):
    """The same meetings four times as fast, which is far more than two cores can take."""
    with Server(folder) as server:
        chosen = begin(server, talks(options.data, options.meetings, 1, 40, "m"))
        began = time.perf_counter()
        outcome = asyncio.run(play(server, chosen, speed=4))
        report("saturated, utterances a second", len(outcome.delays) / (time.perf_counter() - began))
        report_delay("saturated", outcome)
        report("saturated, server's memory", megabytes(server), "MB")


def viewers(options, folder):
    with Server(folder) as server:
        chosen = begin(server, talks(options.data, 1, 120, options.seconds, "m"))
        report_delay("one meeting, 1,000 viewers", asyncio.run(play(server, chosen, viewers=1000)), at_most=250)


def neighbours(options, folder):
    hours = long_meeting(options.data, 4)

    async def flood():
        async with open_socket(server, "flood") as stalled, open_socket(server, "flood") as socket:
            stalled.transport.pause_reading()
            try:
                for event in hours:
                    await socket.send(orjson.dumps(event), text=True)
                    while not (await socket.recv()).startswith('{"type":"ack"'):
                        pass
            finally:
                stalled.transport.abort()

    async def upload():
        async with httpx.AsyncClient(base_url=server.url, headers=server.headers(), timeout=None) as http:
            await http.post("/api/meetings/upload/events", content=orjson.dumps(hours))

    with Server(folder) as server:
        for name, meanwhile in {
            "alone": None,
            "beside a flood and a stalled viewer": flood,
            "beside an upload": upload,
        }.items():
            chosen = begin(server, talks(options.data, 50, 10, 15, name[-5:]))
            report_delay(f"50 meetings, {name}", asyncio.run(play(server, chosen, meanwhile=meanwhile)), at_most=250)


def memory(options, folder):
    hour, count = long_meeting(options.data, 1), options.hour_meetings
    with Server(folder) as server:
        sizes = []
        for number in range(count + 2):  # the first two fill the caches that all meetings share
            for start in range(0, len(hour), 32):
                server.send(f"m{number}", hour[start : start + 32])
            sizes.append(megabytes(server))
    each = (sizes[-1] - sizes[1]) / count
    report(f"memory a meeting after an hour, over {count} meetings", each, "MB")
    report("memory of 500 such meetings, calculated", sizes[1] + 498 * each, "MB", at_most=2500)


def stored(options, folder):
    engine = Engine(Toolkit(Settings()))
    change = engine.accept(engine.screen(parse_events(long_meeting(options.data, 1)[:20])))
    with closing(Store(folder)) as store:
        for number in range(10_000):
            store.commit(f"m{number}", change, engine.bookmark, summary_of(engine))
    began = time.perf_counter()
    with Server(folder) as server:
        server.http.get("/readyz").raise_for_status()
        report("10,000 stored meetings, start to ready", time.perf_counter() - began, "s", at_most=5)
        report("10,000 stored meetings, server's memory", megabytes(server), "MB")


PARTS = {part.__name__: part for part in (meetings, saturation, viewers, neighbours, memory, stored)}


def main():
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--meetings", type=int, default=500)
    parser.add_argument("--past", type=int, default=60, help="seconds of talk that each meeting has behind it")
    parser.add_argument("--seconds", type=int, default=60, help="seconds of talk that are timed")
    parser.add_argument("--hour-meetings", type=int, default=10, help="meetings over which memory is measured")
    options = parser.parse_args()
    allow_all_sockets()
    for name in options.only:
        with TemporaryDirectory() as folder:
            PARTS[name](options, Path(folder))


main()
