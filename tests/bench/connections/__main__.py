"""Events a second over MQTT, the websocket and the Python client, and the cost of reading a forum thread.

python -m tests.bench.connections --data PATH
"""

import asyncio
import json
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Condition

from websockets.asyncio.client import connect

from monitor.client import Client
from tests.bench.common import arguments, long_meeting, report
from tests.plugins.forums.forum import Forum
from tests.plugins.mqtt.broker import PREFIX, Broker, Peer
from tests.support import Server, eventually

ROUNDS = 3
EVENTS = 400


async def over_websocket(server, meeting, bursts):
    async with connect(server.socket_url(meeting), additional_headers=server.headers(), max_size=None) as socket:

        async def hear_acks(number):
            while number:
                kind = json.loads(await socket.recv())["type"]
                assert kind != "error"
                number -= kind == "ack"

        for burst in bursts:
            hearing = asyncio.create_task(hear_acks(len(burst)))
            for event in burst:
                await socket.send(json.dumps(event))
            await hearing


async def through_client(server, meeting, bursts):
    async with Client(server.url, meeting, server.token) as client:
        for burst in bursts:
            await client.send(*burst)


def over_mqtt(publisher, peer, meeting, bursts):
    acknowledged, news, sent = [], Condition(), 0

    def on_ack(client, data, message):
        with news:
            acknowledged.extend(json.loads(message.payload)["ids"])
            news.notify()

    peer.client.message_callback_add(f"{PREFIX}/meetings/{meeting}/acks", on_ack)
    for burst in bursts:
        for event in burst:
            publisher.publish(f"{PREFIX}/meetings/{meeting}/events", json.dumps(event), qos=1)
        sent += len(burst)
        with news:
            assert news.wait_for(lambda sent=sent: len(acknowledged) == sent, 120)


def compare(folder, header, said):
    """The websocket is measured on a server without MQTT, so that it pays nothing for publishing."""
    with (
        Broker(folder) as broker,
        Peer(broker, topics=["status", "meetings/+/acks"]) as peer,
        Peer(broker, "publisher", topics=["status"]) as publisher,
        Server(folder / "plain") as plain,
        Server(folder / "bridged", *broker.flags) as bridged,
    ):
        eventually(lambda: peer.is_status("online"))
        ways = {
            "websocket": (plain, lambda *job: asyncio.run(over_websocket(plain, *job))),
            "MQTT": (bridged, lambda *job: over_mqtt(publisher.client, peer, *job)),
            "client": (plain, lambda *job: asyncio.run(through_client(plain, *job))),
        }
        for number, (pace, bursts) in enumerate({"all at once": [said], "one by one": [[one] for one in said]}.items()):
            rates = {name: [] for name in ways}
            for turn in range(ROUNDS):
                for name, (server, send) in ways.items():
                    server.send(meeting := f"{name}-{number}-{turn}", header)
                    began = time.perf_counter()
                    send(meeting, bursts)
                    rates[name].append(len(said) / (time.perf_counter() - began))
                    assert len(server.result(meeting)["utterances"]) == len(said)
            for name, rate in rates.items():
                report(f"{pace}: {name}", median(rate), "/s")
            report(f"{pace}: MQTT to websocket", median(rates["MQTT"]) / median(rates["websocket"]), at_least=0.8)


def read_threads(folder, said):
    with Forum() as forum:
        flags = ["--set", f'forums.hosts=["{forum.host}"]', "--set", "forums.requests_per_minute=1000000"]
        with Server(folder / "forums", *flags) as server:
            for topic, posts in enumerate((20, 200, 2000), 2):
                forum.start(topic, *(said[number % len(said)]["text"] for number in range(posts)))
                forum.requests.clear()
                began = time.perf_counter()
                server.http.post("/api/forums", json={"url": f"{forum.url}/t/{topic}"}).raise_for_status()
                eventually(
                    lambda posts=posts: posts in [row["utterances"] for row in server.http.get("/api/meetings").json()]
                )
                if posts > 20:  # the first only warms up
                    report(f"a thread of {posts:,} posts, each", 1000 * (time.perf_counter() - began) / posts, "ms")
                    report(f"a thread of {posts:,} posts, requests", len(forum.requests))


if __name__ == "__main__":
    header, *said = long_meeting(arguments(__doc__).parse_args().data, 1)
    with TemporaryDirectory() as folder:
        compare(Path(folder), header, said[:EVENTS])
        read_threads(Path(folder), said)
