"""Live, replayed, restarted and batch runs are one code path, with the real analyzers and model."""

import json

import pytest

from tests.kills import survive_kills
from tests.support import DEMO, Server, comparable, read_events, run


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
    with Server(tmp_path, "--set", "model=none") as server:
        acknowledged, _ = survive_kills(server, read_events(DEMO / "launch-planning.jsonl")[:-1], kills=3)
    assert acknowledged >= 9
