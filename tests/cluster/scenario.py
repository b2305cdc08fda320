"""Two gateways, two workers and PostgreSQL: a worker and then a gateway are killed in the middle of meetings."""

import json
import sys
import threading
import time
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import psycopg
import pytest
from websockets.exceptions import ConnectionClosed, WebSocketException

from tests.cluster.nodes import nodes
from tests.support import DEMO, comparable, eventually, read_events

MEETINGS = [f"meeting-{number}" for number in range(4)]
EVENTS = read_events(DEMO / "launch-planning.jsonl")


class Receiver(BaseHTTPRequestHandler):
    deliveries = []  # noqa: RUF012

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.deliveries.append(self.headers["webhook-id"])
        self.send_response(204)
        self.end_headers()

    def log_message(self, *arguments):
        pass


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


def main(database, expected):
    receiver = ThreadingHTTPServer(("127.0.0.1", 0), Receiver)
    threading.Thread(target=receiver.serve_forever, daemon=True).start()
    webhook = {"url": f"http://127.0.0.1:{receiver.server_port}/", "secret": "whsec_" + "A" * 32, "kinds": ["drift"]}
    notify = ("--set", f"notify.webhooks={json.dumps([webhook])}")
    with nodes(database) as cluster, ExitStack() as stack:
        doomed = cluster.add_worker()
        first = stack.enter_context(cluster.gateway(*notify))  # so the steward and a shard start on that worker
        send([first], EVENTS[:10], MEETINGS[:2])
        cluster.add_worker()
        second = stack.enter_context(cluster.gateway(*notify))
        send([second], EVENTS[:10], MEETINGS[2:])
        assert shards_in_use(database) == {0, 1}, "added capacity is used"

        watchers = [Watcher(meeting, gateways) for meeting in MEETINGS for gateways in ([first, second], [second])]
        send([first], EVENTS[10:30])
        check_routes_that_cross_processes(first, second)

        killer = threading.Timer(0.1, cluster.kill, [doomed])
        killer.start()
        killed_at = time.monotonic()
        send([first], EVENTS[30:45])
        eventually(lambda: all(EVENTS[44]["id"] in watcher.utterances for watcher in watchers))
        resumed_seconds = time.monotonic() - killed_at

        threading.Timer(0.1, first.process.kill).start()
        send([first, second], EVENTS[45:])
        assert first.process.wait(60) != 0

        for watcher in watchers:
            result = second.result(watcher.meeting)
            assert comparable(result) == comparable(expected)
            eventually(lambda watcher=watcher, result=result: watcher.seq == result["seq"])
            assert watcher.utterances == {row["id"]: row["text"] for row in result["utterances"]}
            assert watcher.alerts == [alert["id"] for alert in result["alerts"]]
        drifts = len(MEETINGS) * sum(alert["kind"] == "drift" for alert in expected["alerts"])
        eventually(lambda: len(Receiver.deliveries) >= drifts)
        assert len(Receiver.deliveries) == len(set(Receiver.deliveries)) == drifts > 0
    print(json.dumps({"resumed_seconds": resumed_seconds}))


if __name__ == "__main__":
    main(sys.argv[1], json.loads(Path(sys.argv[2]).read_text()))
