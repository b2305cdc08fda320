"""One meeting: latency, the cost of each interface beside the bare model, and whether cost grows with length."""

import json
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from monitor import Meeting
from tests.bench.common import (
    arguments,
    bare_embedding_seconds,
    cpu_seconds,
    load_events,
    long_meeting,
    percentile,
    report,
)
from tests.support import Server, run


def wall_seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def command_line(hour, folder):
    path = folder / "hour.jsonl"
    path.write_text("".join(json.dumps(event) + "\n" for event in hour))
    report("--help", statistics.median(wall_seconds(lambda: run("--help")) for _ in range(5)), "s", at_most=0.3)
    seconds = statistics.median(wall_seconds(lambda: run("analyze", "--json", path)) for _ in range(3))
    report(f"analyze, one hour ({len(hour) - 1:,} utterances), with start-up", seconds, "s", at_most=5)


def over_socket(server, events):
    """How long each utterance takes from its sender to another viewer."""
    delays = []
    with server.socket("socket") as sender, server.socket("socket") as viewer:
        viewer.recv()
        for event in events:
            began = time.perf_counter()
            sender.send(json.dumps(event))
            viewer.recv()
            delays.append(time.perf_counter() - began)
            while json.loads(sender.recv())["type"] != "ack":
                pass
    return delays[1:]


def interfaces(events, folder):
    count = len(events) - 1
    bare = bare_embedding_seconds([event["text"] for event in events[1:]])
    report("bare embedding, CPU an utterance", bare * 1000, "ms")
    live, batch = Meeting(), Meeting()
    report(
        "Python API, one at a time, CPU",
        cpu_seconds(lambda: [live.feed(one) for one in events]) / count / bare,
        "x bare",
    )
    report("Python API, in one batch, CPU", cpu_seconds(lambda: batch.feed_all(events)) / count / bare, "x bare")
    with Server(folder / "data") as server:
        process, delays = psutil.Process(server.process.pid), []
        server.send("warm", events[:100])
        ways = {
            "websocket": lambda: delays.extend(over_socket(server, events)),
            "HTTP, one at a time": lambda: [server.send("http", one) for one in events],
            "HTTP, in one list": lambda: server.send("list", events),
        }
        for name, work in ways.items():
            before = sum(process.cpu_times()[:2])
            work()
            report(f"{name}, server's CPU", (sum(process.cpu_times()[:2]) - before) / count / bare, "x bare")
    report("utterance to viewer, median", percentile(delays, 50) * 1000, "ms")
    report("utterance to viewer, p95", percentile(delays, 95) * 1000, "ms", at_most=25)


def flatness(header, *said):
    """The same hour of talk is fed, turn about, to a new meeting and to one that is nine hours old."""
    last = [one for one in said if one["start"] >= 9 * 3600]
    young, old = Meeting(), Meeting()
    young.feed(header)
    old.feed_all([header, *said[: -len(last)]])
    costs = [[cpu_seconds(lambda m=meeting, e=one: m.feed(e)) for meeting in (young, old)] for one in last]
    first, tenth = map(sum, zip(*costs, strict=True))
    report("CPU an utterance, hour ten over hour one", tenth / first, "x", at_most=1.5)


def main():
    data = arguments(__doc__).parse_args().data
    with TemporaryDirectory() as folder:
        command_line(long_meeting(data, 1), Path(folder))
        interfaces(load_events(data / "drift" / "ES2008b.jsonl"), Path(folder))
    flatness(*long_meeting(data, 10))


main()
