import asyncio
import subprocess
import threading

import pytest

from monitor import Settings
from monitor.errors import BadInput, Busy, MonitorError
from monitor_plugins.mqtt import connection
from monitor_plugins.mqtt.bridge import Mqtt
from monitor_plugins.mqtt.options import MqttOptions
from tests.plugins.mqtt.broker import Broker, Peer
from tests.plugins.network import monitor_in, until
from tests.support import Server, eventually


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as running:
        yield running


@pytest.fixture
def peer(broker):
    with Peer(broker) as connected:
        yield connected


@pytest.fixture
async def monitor(tmp_path, broker, peer):
    async with monitor_in(tmp_path, mqtt=broker.settings) as running:
        await until(lambda: peer.is_status("online"))
        yield running


def said(numbers):
    return [{"id": str(number), "speaker": "Ana", "text": f"Point {number}.", "start": number} for number in numbers]


def texts(numbers):
    return [event["text"] for event in said(numbers)]


async def test_events_come_in_and_alerts_readings_and_state_go_out(monitor, broker, peer):
    peer.publish("m1", {"type": "meeting", "title": "Budget", "anchor": "confidential"}, said(range(2)))
    await until(lambda: peer.on("meetings/m1/state"))
    peer.publish(
        "m1", {"type": "note", "text": "for the coach alone"}, {"id": "f", "text": "flag drift warning Astray"}
    )

    (alert,) = await until(lambda: peer.on("meetings/m1/alerts"))
    assert (alert["kind"], alert["message"], alert["utterance"]) == ("drift", "Astray", "f")
    await until(lambda: {"0", "1", "f"} <= set(peer.acknowledged("m1")) and peer.on("meetings/m1/state")[-1]["alerts"])
    with Peer(broker, "late") as late:
        (state,) = await until(lambda: late.on("meetings/m1/state"))
        assert (state["title"], state["ended"], state["alerts"]) == ("Budget", False, [alert])
        assert await until(lambda: late.on("meetings/m1/readings/flags")) == [{"count": 3}]
        assert late.is_status("online")
    assert not peer.on("meetings/m1/errors")
    assert not [one for one in peer.messages if b"coach alone" in one.payload or b"confidential" in one.payload]


async def test_a_bad_payload_is_reported_and_spoils_no_other(monitor, peer):
    conflict = {**said([0])[0], "text": "Other words."}
    peer.publish("m1", *said([0]), b"{oops", {"id": "x", "text": 5}, b"\xff", conflict, {"type": "delete"}, *said([1]))
    peer.publish("no such id", *said([0]))

    await monitor.has_texts("m1", texts([0, 1]))
    errors = await until(lambda: peer.on("meetings/m1/errors"), lambda errors: len(errors) == 5)
    assert [error["status"] for error in errors] == [422, 422, 422, 409, 422]
    assert errors[1]["ids"] == ["x"] and errors[1]["detail"].startswith("text:")
    assert "a meeting's id" in (await until(lambda: peer.on("meetings/no such id/errors")))[0]["detail"]
    await until(lambda: peer.acknowledged("m1") == ["0", "1"])


async def test_a_meeting_whose_id_holds_a_wildcard_still_has_topics(monitor, peer):
    await monitor.gateway.submit("c++", [{"text": "flag drift warning Astray"}])
    await until(lambda: peer.on("meetings/c%2B%2B/alerts"))
    peer.publish("c%2B%2B", {"text": "Back."})
    await monitor.has_texts("c++", ["flag drift warning Astray", "Back."])


async def test_a_burst_beyond_the_brokers_queue_is_taken_whole(monitor, peer):
    await asyncio.to_thread(peer.publish, "m1", *said(range(1500)))
    await monitor.has_texts("m1", texts(range(1500)))


async def test_messages_of_qos_0_that_find_no_room_are_reported(monitor, peer, monkeypatch):
    monkeypatch.setattr(connection, "MAX_WAITING_QOS_0", 5)
    await asyncio.to_thread(peer.publish, "m1", *said(range(300)), qos=0)

    def dropped():
        return sum(int(error["detail"].split()[0]) for error in peer.on("meetings/m1/errors"))

    await until(lambda: len(peer.acknowledged("m1")) + dropped() == 300)
    assert dropped() and len(await monitor.texts("m1")) == 300 - dropped()


async def test_a_broker_restart_loses_nothing_and_counts_nothing_twice(monitor, broker, peer):
    peer.publish("m1", {"text": "Retained, with no id.", "start": 0}, retain=True)
    peer.publish("m1", *said(range(1, 200)))
    broker.stop()
    await monitor.problem("mqtt", "127.0.0.1")
    await monitor.gateway.submit("m2", [{"text": "flag drift warning Raised while the broker was down"}])
    broker.start()
    await until(peer.client.is_connected)
    peer.publish("m1", *said(range(150, 300)))

    await monitor.has_texts("m1", ["Retained, with no id.", *texts(range(1, 300))])
    assert len(await until(lambda: peer.on("meetings/m2/alerts"))) == 1
    assert not peer.on("errors")
    assert (await monitor.status("mqtt"))["status"] == "ok"


async def test_a_broker_that_forgot_the_session_is_reported_and_told_the_state_again(monitor, broker, peer):
    peer.publish("m1", *said([0]))
    await until(lambda: peer.on("meetings/m1/state"))
    broker.stop()
    broker.database.unlink()
    broker.start()
    with Peer(broker, "late") as late:
        assert "no longer had" in (await until(lambda: late.on("errors")))[0]["detail"]
        await until(lambda: late.on("meetings/m1/readings/flags"))


@pytest.mark.parametrize("commits", [False, True], ids=["before the commit", "between commit and acknowledgement"])
async def test_a_stop_at_the_worst_moment_keeps_each_yes_once(tmp_path, broker, peer, commits):
    async with monitor_in(tmp_path, mqtt=broker.settings) as first:
        await until(lambda: peer.is_status("online"))
        submit, reached = first.gateway.submit, asyncio.Event()

        async def stall(meeting, events):
            if commits:
                await submit(meeting, events)
            reached.set()
            raise Busy("stalled")

        first.gateway.submit = stall
        peer.publish("m1", {"text": "Yes."}, {"text": "Yes."})
        await reached.wait()
    await until(lambda: peer.is_status("offline"))
    peer.publish("m1", {"text": "Yes."}, {"text": "Done."})
    async with monitor_in(tmp_path, mqtt=broker.settings) as second:
        assert await until(lambda: second.texts("m1"), lambda texts: "Done." in texts) == [*["Yes."] * 3, "Done."]


def test_a_killed_monitor_leaves_its_will_and_goes_on_where_it_was(tmp_path, broker, peer):
    expected = [f"Yes {number % 3}." for number in range(600)]
    with Server(tmp_path / "data", *broker.flags, "--set", "model=none") as server:
        eventually(lambda: peer.is_status("online"))
        peer.publish("m1", *({"text": text} for text in expected[:500]))
        eventually(lambda: peer.acknowledged("m1"))
        server.stop(kill=True)
        eventually(lambda: peer.is_status("offline"))
        peer.publish("m1", *({"text": text} for text in expected[500:]), {"id": "last", "type": "end"})
        server.start()
        eventually(lambda: "last" in peer.acknowledged("m1"))
        assert [row["text"] for row in server.result("m1")["utterances"]] == expected


async def test_deleting_a_meeting_clears_what_the_broker_retains_from_an_earlier_run(tmp_path, broker, peer):
    async with monitor_in(tmp_path, mqtt=broker.settings) as monitor:
        await monitor.gateway.submit("m1", said([0]))
        await until(lambda: peer.on("meetings/m1/state"))
    async with monitor_in(tmp_path, mqtt=broker.settings) as monitor:
        await monitor.http.delete("/api/meetings/m1")
        await until(lambda: peer.on("meetings/m1/state")[-1] == peer.on("meetings/m1/readings/flags")[-1] == "")


async def test_aiomqtt_asks_nothing_of_the_servers_loop_that_windows_lacks(tmp_path, broker, peer, monkeypatch):
    def missing(*arguments):
        raise NotImplementedError

    for method in ("add_reader", "add_writer"):
        monkeypatch.setattr(asyncio.get_running_loop(), method, missing)
    async with monitor_in(tmp_path, mqtt=broker.settings) as monitor:
        await until(lambda: peer.is_status("online"))
        peer.publish("m1", *said([0]))
        await monitor.has_texts("m1", texts([0]))
    await until(lambda: "mqtt" not in [thread.name for thread in threading.enumerate()])


async def test_tls_and_passwords_are_checked(tmp_path):
    key, certificate, passwords = (tmp_path / name for name in ("key.pem", "certificate.pem", "passwords"))
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=broker -addext subjectAltName=IP:127.0.0.1"
    for command in (
        [*request.split(), "-keyout", key, "-out", certificate],
        ["mosquitto_passwd", "-b", "-c", passwords, "ana", "right"],
    ):
        await asyncio.to_thread(subprocess.run, command, check=True, capture_output=True)

    with Broker(tmp_path, f"certfile {certificate}", f"keyfile {key}", f"password_file {passwords}") as broker:
        right = {**broker.settings, "ca_file": certificate, "username": "ana", "password": "right"}
        for change, words in (({"ca_file": None, "tls": True}, "certificate"), ({"password": "wrong"}, "authorized")):
            async with monitor_in(tmp_path, mqtt=right | change) as monitor:
                await monitor.problem("mqtt", words)
        peer = Peer(broker)
        peer.client.tls_set(str(certificate))
        peer.client.username_pw_set("ana", "right")
        with peer:
            async with monitor_in(tmp_path, mqtt=right) as monitor:
                await until(lambda: peer.is_status("online"))
                peer.publish("m1", *said([0]))
                await monitor.has_texts("m1", texts([0]))


def test_the_doctor_tries_the_broker(tmp_path):
    with Broker(tmp_path) as broker:
        (check,) = Mqtt.checks(MqttOptions(**broker.settings), Settings()).values()
        assert check() == "127.0.0.1 accepts the login, without TLS"
    with pytest.raises(MonitorError, match="Check that the broker runs"):
        check()


async def test_settings_without_a_host_are_refused(tmp_path):
    with pytest.raises(BadInput, match="mqtt: host must be set too"):
        async with monitor_in(tmp_path, mqtt={"username": "ana"}):
            pass
