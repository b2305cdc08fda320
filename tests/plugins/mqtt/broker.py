"""A real Mosquitto on a free port of loopback, and a client that watches it."""

import getpass
import json
import os
import shutil
import socket
import subprocess
from threading import Event

import paho.mqtt.client as paho

from tests.support import PATIENCE_SECONDS, eventually

PREFIX = "meeting-monitor"
OUT = ("status", "errors", *(f"meetings/+/{name}" for name in ("acks", "errors", "alerts", "state", "readings/+")))


class Broker:
    def __init__(self, folder, *lines):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.database = folder / "mosquitto.db"
        self._config = folder / "mosquitto.conf"
        common = [f"listener {self.port} 127.0.0.1", f"user {getpass.getuser()}", "log_dest none", "persistence true"]
        own = lines or ["allow_anonymous true"]
        self._config.write_text("\n".join([*common, f"persistence_location {folder}/", *own, ""]))

    @property
    def settings(self):
        return {"host": "127.0.0.1", "port": self.port}

    @property
    def flags(self):
        return ["--set", "mqtt.host=127.0.0.1", "--set", f"mqtt.port={self.port}"]

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    def start(self):
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        self._process = subprocess.Popen([program, "-c", self._config])
        eventually(self._answers)
        return self

    def stop(self):
        self._process.terminate()
        self._process.wait(PATIENCE_SECONDS)

    def _answers(self):
        assert self._process.poll() is None, "Mosquitto did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Peer:
    """Publishes events, and collects all that the monitor publishes. It keeps its session across restarts."""

    def __init__(self, broker, name="peer", topics=OUT):
        self.messages, self._subscribed = [], Event()
        self.client = paho.Client(paho.CallbackAPIVersion.VERSION2, name, clean_session=False)
        self.client.reconnect_delay_set(0.05, 0.2)
        self.client.on_message = lambda client, data, message: self.messages.append(message)
        self.client.on_connect = lambda client, *rest: client.subscribe([(f"{PREFIX}/{topic}", 1) for topic in topics])
        self.client.on_subscribe = lambda *rest: self._subscribed.set()
        self.client.on_socket_open = lambda client, data, own: own.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._port = broker.port

    def __enter__(self):
        self.client.connect("127.0.0.1", self._port)
        self.client.loop_start()
        assert self._subscribed.wait(PATIENCE_SECONDS)
        return self

    def __exit__(self, *error):
        self.client.disconnect()
        self.client.loop_stop()

    def publish(self, meeting, *payloads, qos=1, retain=False):
        """Returns once the broker has them all."""
        encoded = [payload if isinstance(payload, bytes) else json.dumps(payload) for payload in payloads]
        for sent in [self.client.publish(f"{PREFIX}/meetings/{meeting}/events", one, qos, retain) for one in encoded]:
            sent.wait_for_publish(PATIENCE_SECONDS)

    def on(self, topic):
        payloads = [message.payload for message in list(self.messages) if message.topic == f"{PREFIX}/{topic}"]
        return [json.loads(payload) if payload.startswith(b"{") else payload.decode() for payload in payloads]

    def is_status(self, status):
        return self.on("status")[-1:] == [status]

    def acknowledged(self, meeting):
        return [id for ack in self.on(f"meetings/{meeting}/acks") for id in ack["ids"]]
