"""What the scenario's cluster talks to: a forum, a broker, a receiver of notifications, and a microphone."""

import json
from contextlib import contextmanager

import psutil
from websockets.sync.client import connect

from tests.cluster.nodes import actors
from tests.plugins.forums.forum import Forum
from tests.plugins.mqtt.broker import Broker, Peer
from tests.plugins.network import WebServer
from tests.plugins.speech.support import BUDGET, spoken, words
from tests.support import PATIENCE_SECONDS, eventually

TOPIC = 7


def clients_of(port):
    """The other processes that have a connection to it."""
    open_now = psutil.net_connections("tcp")
    return {one.pid for one in open_now if one.raddr and one.raddr.port == port} - {None, psutil.Process().pid}


class WatchedForum(Forum):
    def __init__(self):
        super().__init__()
        self.readers = set()

    def answer(self, request):
        self.readers |= clients_of(int(self.host.partition(":")[2]))
        return super().answer(request)


class Outside:
    def __init__(self, folder, stack):
        self._receiver, self._forum = stack.enter_context(WebServer()), stack.enter_context(WatchedForum())
        self._broker = stack.enter_context(Broker(folder))
        self._peer = stack.enter_context(Peer(self._broker))
        self._texts, self._stewards = [], []
        self._forum.start(TOPIC, "How long should dough rest?")
        webhook = {"url": self._receiver.url, "secret": "whsec_" + "A" * 32, "kinds": ["drift"]}
        settings = {
            "notify.webhooks": [webhook],
            "forums.watch": [f"{self._forum.url}/t/{TOPIC}"],
            "forums.poll_seconds": 0.5,
            "forums.requests_per_minute": 10**4,
        }
        self.flags = [*self._broker.flags, *(f"--set={name}={json.dumps(value)}" for name, value in settings.items())]

    def check_sources_run_once(self, gateway):
        """A new post and a new message arrive, and only the steward has asked for them. Call it once a steward."""
        (steward,) = eventually(lambda: actors("Steward"))
        self._stewards.append(steward.pid)
        eventually(lambda: self._peer.on("status").count("online") >= len(self._stewards))
        self._texts.append(f"Let the dough rest for {len(self._texts) + 2} hours.")
        self._forum.reply(TOPIC, self._texts[-1])
        self._peer.publish("by-mqtt", {"id": str(len(self._texts)), "text": self._texts[-1]})

        eventually(lambda: texts_of(gateway, self._forum.meeting(TOPIC))[1:] == self._texts)
        eventually(lambda: len(self._peer.acknowledged("by-mqtt")) >= len(self._texts))
        assert texts_of(gateway, "by-mqtt") == self._texts
        assert self._peer.acknowledged("by-mqtt") == [str(number + 1) for number in range(len(self._texts))]
        assert self._forum.readers == set(self._stewards)
        assert clients_of(self._broker.port) == {steward.pid}
        assert self._peer.on("status").count("online") == len(self._stewards)

    def check_notified_once(self, alerts):
        eventually(lambda: len(self._receiver.requests) >= alerts)
        ids = [request.headers["webhook-id"] for request in self._receiver.requests]
        assert len(ids) == len(set(ids)) == alerts > 0


def texts_of(gateway, meeting):
    response = gateway.http.get(f"/api/meetings/{meeting}")
    return [row["text"] for row in response.json()["utterances"]] if response.is_success else []


@contextmanager
def microphone(gateway, meeting):
    """Yields a function that speaks a sentence, which the pool must have recognised once the block is left."""
    gateway.send(meeting, {"type": "meeting"})
    url = f"ws://127.0.0.1:{gateway.port}/ws/meetings/{meeting}/audio"
    with connect(url, additional_headers=gateway.headers()) as socket:
        yield lambda: socket.send(spoken(BUDGET))
        socket.send(b"")
        answers = [json.loads(socket.recv(PATIENCE_SECONDS)) for _ in range(2)]
    assert [answer["type"] for answer in answers] == ["ready", "done"], answers
    assert words(*texts_of(gateway, meeting)) == words(BUDGET)
    (member,) = actors("Member")
    assert any("ctranslate2" in mapped.path for mapped in member.memory_maps()), "the pool has loaded the model"
