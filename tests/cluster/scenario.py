"""Two gateways, two workers and PostgreSQL: a worker and then a gateway are killed in the middle of meetings."""

import json
import re
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import psycopg
import pytest
from websockets.exceptions import ConnectionClosed, WebSocketException

from tests.cluster.network import in_own_network
from tests.cluster.nodes import nodes
from tests.cluster.outside import Outside, microphone
from tests.plugins.speech.support import BUDGET, save, spoken
from tests.support import DEMO, comparable, eventually, read_events, run

MEETINGS = [f"meeting-{number}" for number in range(4)]
TRANSCRIPT = DEMO / "launch-planning.jsonl"
EVENTS = read_events(TRANSCRIPT)


class Watcher(threading.Thread):
    """A viewer that goes on to the next gateway when its own is gone."""

    def __init__(self, meeting, gateways):
        super().__init__(daemon=True)
        self.meeting, self.gateways = meeting, gateways
        self.seq, self.utterances, self.alerts = 0, {}, []
        self.start()

    def run(self):
        for gateway in self.gateways:
            with suppress(WebSocketException, OSError), gateway.socket(self.meeting, self.seq) as socket:
                for update in map(json.loads, socket):
                    assert update["after"] == self.seq, "a gap or a repeat"
                    self.utterances |= {row["id"]: row["text"] for row in update["utterances"]}
                    self.alerts += [alert["id"] for alert in update["alerts"]]
                    self.seq = update["seq"]


def send(gateways, events, meetings=MEETINGS):
    """As a client would: an event that is not acknowledged is sent again, to whichever gateway answers."""

    def is_acknowledged(meeting, event):
        for gateway in gateways:
            with suppress(httpx.TransportError):
                response = gateway.post(meeting, event)
                assert response.status_code in (200, 503), response.text
                return response.is_success
        return False

    for event in events:
        for meeting in meetings:
            eventually(lambda meeting=meeting, event=event: is_acknowledged(meeting, event))


def shards_in_use(database):
    with psycopg.connect(database) as connection:
        return {shard for (shard,) in connection.execute("SELECT shard FROM placements")}


def check_routes_that_cross_processes(one, other):
    path = f"/api/meetings/{MEETINGS[0]}"
    for rest in ("/graphs/turns.graphml", "/recurrence", "/alignment.csv", "/export/report.html", "/moments"):
        assert one.http.get(path + rest).is_success, rest
    for route in ("/api/plugins", "/api/forums", "/api/meetings", "/api/board", "/api/queue", "/api/series"):
        assert one.http.get(route).is_success, route
    assert httpx.get(f"{one.url}/api/plugins").status_code == 401
    assert one.post(MEETINGS[0], {**EVENTS[1], "text": "Something else"}).status_code == 409

    with other.socket(MEETINGS[0], token=one.link(MEETINGS[0], "view")) as socket:
        socket.recv(60)
        one.http.delete(f"{path}/links/{one.http.get(f'{path}/links').json()[0]['link']}").raise_for_status()
        with pytest.raises(ConnectionClosed, match="revoked"):
            socket.recv(60)


def check_alerts_are_counted_once(one, other):
    with one.socket("counted") as near, other.socket("counted") as far:
        for socket in (near, far):
            socket.recv(60)
        one.send("counted", EVENTS)
        for socket in (near, far):
            socket.recv(60)
    pages = "".join(gateway.http.get("/metrics").text for gateway in (one, other))
    counted = sum(map(float, re.findall(r"^meeting_monitor_alerts_total\S+ (.+)", pages, re.MULTILINE)))
    assert counted == sum(row["alerts"] for row in one.http.get("/api/meetings").json()) > 0


def play(database, folder):
    """Runs `main` in a network of its own. Returns how many seconds viewers took to resume."""
    speech = save(folder / "speech.wav", spoken(BUDGET))  # for its model, which cannot be downloaded in there
    (folder / "expected.json").write_text(run("analyze", "--json", TRANSCRIPT, speech).stdout.splitlines()[0])
    command = in_own_network("-m", "tests.cluster.scenario", database, folder)
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-8000:]
    return float(done.stdout.splitlines()[-1])


def main(database, folder):
    expected = json.loads((folder / "expected.json").read_text())
    drifts = sum(alert["kind"] == "drift" for alert in expected["alerts"])
    with nodes(database) as cluster, ExitStack() as stack:
        assert "does not accept this gateway's token" in cluster.refusal_of_gateway(RAY_AUTH_TOKEN="wrong")
        outside = Outside(folder, stack)
        doomed = cluster.add_worker()
        first = stack.enter_context(cluster.gateway(*outside.flags))
        with microphone(first, "before") as speak:  # so the steward, a shard and the speech pool start on that worker
            speak()
        send([first], EVENTS[:10], MEETINGS[:2])
        cluster.add_worker()
        second = stack.enter_context(cluster.gateway(*outside.flags))
        send([second], EVENTS[:10], MEETINGS[2:])
        assert shards_in_use(database) == {0, 1}, "added capacity is used"
        check_alerts_are_counted_once(first, second)
        outside.check_notified_once(drifts)

        watchers = [Watcher(meeting, gateways) for meeting in MEETINGS for gateways in ([first, second], [second])]
        send([first], EVENTS[10:30])
        check_routes_that_cross_processes(first, second)
        outside.check_sources_run_once(second)

        with microphone(second, "during") as speak:
            threading.Timer(0.1, lambda: (cluster.kill(doomed), speak())).start()
            killed_at = time.monotonic()
            send([first], EVENTS[30:45])
            eventually(lambda: all(EVENTS[44]["id"] in watcher.utterances for watcher in watchers))
            resumed_seconds = time.monotonic() - killed_at
        outside.check_sources_run_once(second)

        threading.Timer(0.1, first.process.kill).start()
        send([first, second], EVENTS[45:])
        assert first.process.wait(60) != 0

        for watcher in watchers:
            result = second.result(watcher.meeting)
            assert comparable(result) == comparable(expected)
            eventually(lambda watcher=watcher, result=result: watcher.seq == result["seq"])
            assert watcher.utterances == {row["id"]: row["text"] for row in result["utterances"]}
            assert watcher.alerts == [alert["id"] for alert in result["alerts"]]
        outside.check_notified_once(drifts * (1 + len(MEETINGS)))
    print(resumed_seconds)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
