"""Live, replayed, restarted and batch runs are one code path, with the real analyzers and model."""

import json
import random
import threading
import time
from contextlib import suppress

import httpx
import pytest

from tests.support import DEMO, Server, eventually, read_events, run


def comparable(result):
    return {name: value for name, value in result.items() if name not in ("source", "seq")}


@pytest.fixture(scope="module")
def analysed():
    paths = sorted(DEMO.glob("*.jsonl"))
    lines = run("analyze", "--json", *paths).stdout.splitlines()
    return {path: comparable(json.loads(line)) for path, line in zip(paths, lines, strict=True)}


def test_live_and_restarted_runs_equal_the_analysis_of_the_file(tmp_path, analysed):
    conversations = {path: [*read_events(path), {"type": "end"}] for path in analysed}
    with Server(tmp_path) as server:
        for path, events in conversations.items():
            for event in events:
                server.send(f"live-{path.stem}", event)
            server.send(f"restarted-{path.stem}", events[: len(events) // 2])
        server.stop(kill=True)
        server.start()
        for path, events in conversations.items():
            server.send(f"restarted-{path.stem}", events)
            assert comparable(server.result(f"live-{path.stem}")) == analysed[path]
            assert comparable(server.result(f"restarted-{path.stem}")) == analysed[path]


def test_a_replay_equals_the_analysis_of_the_file(server, meeting_id, analysed, monkeypatch):
    path = DEMO / "launch-planning.jsonl"
    monkeypatch.setenv("MEETING_MONITOR_TOKEN", server.token)
    output = run("replay", path, "--speed", 500, "--url", server.url, "--meeting", meeting_id).stdout
    assert comparable(server.result(meeting_id)) == analysed[path]
    assert "drift" in output


def test_a_killed_server_loses_and_doubles_nothing_that_it_acknowledged(tmp_path):
    chance, acknowledged = random.Random(1), {f"m{n}": [] for n in range(3)}

    def keep_sending(meeting, ids):
        with suppress(httpx.TransportError), httpx.Client(base_url=server.url, headers=server.headers()) as http:
            while len(ids) < 5000:
                event = {"id": str(len(ids)), "text": f"Item {len(ids)} of the budget"}
                http.post(f"/api/meetings/{meeting}/events", json=event, timeout=60).raise_for_status()
                ids.append(event["id"])

    with Server(tmp_path, "--set", "model=none") as server:
        for round in range(1, 4):
            senders = [threading.Thread(target=keep_sending, args=item) for item in acknowledged.items()]
            for sender in senders:
                sender.start()
            eventually(lambda least=10 * round: all(len(ids) >= least for ids in acknowledged.values()))
            time.sleep(chance.random() / 10)
            server.stop(kill=True)
            for sender in senders:
                sender.join()
            server.start()
            for meeting, ids in acknowledged.items():
                stored = [row["id"] for row in server.result(meeting)["utterances"]]
                assert stored in (ids, [*ids, str(len(ids))])  # one may be committed and not yet acknowledged
