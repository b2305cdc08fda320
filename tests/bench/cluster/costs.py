"""The part of the benchmark that runs in a network of its own."""

import asyncio
import json
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.bench.load.traffic import begin, play, talks
from tests.cluster.nodes import nodes
from tests.postgres import postgres
from tests.support import Server

MEETINGS, PAST_SECONDS, SECONDS, SPEED = 100, 30, 100, 2.5


def cpu_by_part(server):
    """Of every process in this namespace but the one that makes the load."""
    used = Counter()
    for process in psutil.process_iter():
        with suppress(psutil.NoSuchProcess):
            command = " ".join(process.cmdline())
            parts = {
                "gateway": process.pid == server.process.pid,
                "shards": "ray::Shard" in command,
                "PostgreSQL": "postgres" in command,
            }
            if process != psutil.Process():
                used[next((name for name in parts if parts[name]), "Ray and the steward")] += sum(
                    process.cpu_times()[:2]
                )
    return used


def cost(server, data):
    chosen = begin(server, talks(data, MEETINGS, PAST_SECONDS, SECONDS, "m"))
    before = cpu_by_part(server)
    outcome = asyncio.run(play(server, chosen, speed=SPEED))
    assert not outcome.missing
    return {part: seconds / len(outcome.delays) for part, seconds in (cpu_by_part(server) - before).items()}


def main(data):
    with TemporaryDirectory() as folder, Server(folder) as server:
        single = sum(cost(server, data).values())
    with postgres() as database, nodes(database.new_database()) as cluster:
        for _ in range(2):
            cluster.add_worker()
        with cluster.gateway() as gateway:
            print(json.dumps({"single": single, "cluster": cost(gateway, data)}))


main(Path(sys.argv[1]))
