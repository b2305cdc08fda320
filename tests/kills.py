"""Kills a server at random moments while senders keep it busy, and checks what each restart finds."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

import orjson
from websockets.exceptions import ConnectionClosed, InvalidHandshake

from tests.support import eventually

FIXED_ALERT_FIELDS = ("id", "kind", "message", "utterance", "time", "evidence")


@dataclass
class Sender:
    """Sends one conversation again and again, each time as a new meeting."""

    name: str
    events: list
    sent: int = 0
    alerts: dict = field(default_factory=dict)
    """Those seen so far, by meeting."""
    unchecked: set = field(default_factory=set)

    def keep_sending(self, server):
        with suppress(ConnectionClosed, OSError, InvalidHandshake):
            while True:
                round, position = divmod(self.sent, len(self.events))
                self.unchecked.add(round)
                with server.socket(f"{self.name}-{round}") as socket:
                    for event in self.events[position:]:
                        socket.send(orjson.dumps(event), text=True)
                        self._await_ack(socket, round)
                        self.sent += 1

    def check(self, server):
        for round in self.unchecked:
            acknowledged = min(len(self.events), self.sent - round * len(self.events))
            if not acknowledged:
                continue
            result = server.result(f"{self.name}-{round}")
            stored = [row["id"] for row in result["utterances"]]
            # One more may have been committed, with the kill before its acknowledgement.
            assert stored in ([one["id"] for one in self.events[1 : acknowledged + more]] for more in (0, 1))
            seen = self.alerts.get(round, {})
            assert [_fixed(alert) for alert in result["alerts"]][: len(seen)] == list(seen.values())
            assert not [alert for alert in result["alerts"] if alert["status"] == "withdrawn"]
        self.unchecked.clear()

    def _await_ack(self, socket, round):
        while (message := orjson.loads(socket.recv(120)))["type"] != "ack":
            for alert in message["alerts"]:
                assert self.alerts.setdefault(round, {}).setdefault(alert["id"], _fixed(alert)) == _fixed(alert)


def _fixed(alert):
    return [alert[name] for name in FIXED_ALERT_FIELDS]


def survive_kills(server, events, kills):
    """`events` are a header and utterances with ids. Returns how many events were acknowledged and alerts seen."""
    chance, senders = random.Random(1), [Sender(f"m{number}", events) for number in range(3)]
    with ThreadPoolExecutor(len(senders)) as pool:
        for _ in range(kills):
            before = [sender.sent for sender in senders]
            running = [pool.submit(sender.keep_sending, server) for sender in senders]
            try:
                eventually(
                    lambda before=before: all(one.sent > sent for one, sent in zip(senders, before, strict=True))
                )
                time.sleep(chance.random() / 2)
            finally:
                server.stop(kill=True)
            for future in running:
                future.result()
            server.start()
            for sender in senders:
                sender.check(server)
    alerts = sum(len(seen) for sender in senders for seen in sender.alerts.values())
    return sum(sender.sent for sender in senders), alerts
