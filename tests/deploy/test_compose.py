"""The three services of compose.yaml as plain processes, with the environment that it gives them."""

import json
import re
import stat
import subprocess
from contextlib import ExitStack, contextmanager
from queue import Queue
from socket import socket
from types import SimpleNamespace

import httpx
import paho.mqtt.client as paho
import pytest
import yaml
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.deploy.stack import DEPLOY, Caddy, Mosquitto, configure, free_port, listening, read_environment
from tests.support import COMMAND, PATIENCE_SECONDS, eventually

SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
HELLO = {"id": "u1", "speaker": "Ana", "text": "Hello, everyone."}


def environment_of(service, secrets):
    variables = SERVICES[service]["environment"].items()
    return {name: re.sub(r"\$\{(\w+):\?.*\}", lambda found: secrets[found[1]], value) for name, value in variables}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("monitor"), free_port()
    configure(folder, "localhost").check_returncode()
    secrets = read_environment(folder / ".env")
    broker, proxy = Mosquitto(tmp_path_factory.mktemp("broker")), Caddy(tmp_path_factory.mktemp("proxy"))
    env = environment_of("monitor", secrets) | {
        "MEETING_MONITOR_PUBLIC_URL": proxy.url,
        "MEETING_MONITOR_MQTT__HOST": "127.0.0.1",
        "MEETING_MONITOR_MQTT__PORT": str(broker.port),
        "MEETING_MONITOR_MODEL": "none",
    }
    with ExitStack() as running:
        running.enter_context(broker.running(environment_of("mosquitto", secrets)))
        command = [*COMMAND, "serve", "--port", str(port), "--data", folder / "data"]
        running.enter_context(listening(command, port, folder / "log", env))
        token = secrets["MEETING_MONITOR_TOKEN"]
        httpx.get(f"http://127.0.0.1:{port}/healthz", timeout=PATIENCE_SECONDS).raise_for_status()
        running.enter_context(proxy.running([port], broker.websocket_port))
        http = running.enter_context(client_of(proxy, token))
        yield SimpleNamespace(secrets=secrets, token=token, port=port, broker=broker, proxy=proxy, http=http)


@pytest.fixture
def closed_port():
    with socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def client_of(proxy, token):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=proxy.url, verify=proxy.trust, headers=headers, timeout=PATIENCE_SECONDS)


def browser_socket(proxy, path, token):
    address, protocols = f"wss://localhost:{proxy.port}{path}", ["meeting-monitor", f"bearer.{token}"]
    return connect(address, ssl=proxy.trust, origin=proxy.url, subprotocols=protocols, proxy=None)


@contextmanager
def mqtt_client(stack, username, password):
    """Through the proxy. It has subscribed to everything, if `verdict` let it in."""
    client = paho.Client(paho.CallbackAPIVersion.VERSION2, protocol=paho.MQTTv5, transport="websockets")
    verdicts, client.messages = Queue(), {}
    client.on_connect = lambda client, data, flags, verdict, properties: verdicts.put(verdict)
    client.on_message = lambda client, data, message: client.messages.update({message.topic: message.payload})
    client.username_pw_set(username, password)
    client.tls_set_context(stack.proxy.trust)
    client.connect("localhost", stack.proxy.port)
    client.loop_start()
    try:
        client.verdict = verdicts.get(timeout=PATIENCE_SECONDS)
        client.subscribe("#", qos=1)
        yield client
    finally:
        client.disconnect()
        client.loop_stop()


def test_the_dashboard_and_the_api_answer_over_tls(stack):
    assert "<html" in stack.http.get("/").raise_for_status().text
    assert stack.http.get("/api/meetings").status_code == 200
    assert stack.http.get("/api/meetings", headers={"Authorization": ""}).status_code == 401


def test_a_browser_gets_updates_through_the_proxy(stack, meeting_id):
    events = f"/api/meetings/{meeting_id}/events"
    stack.http.post(events, json=[HELLO]).raise_for_status()
    with browser_socket(stack.proxy, f"/ws/meetings/{meeting_id}", stack.token) as viewer:
        assert HELLO["text"] in viewer.recv(PATIENCE_SECONDS)
        stack.http.post(events, json=[{"speaker": "Ben", "text": "Good morning."}]).raise_for_status()
        eventually(lambda: "Good morning." in viewer.recv(PATIENCE_SECONDS))


def test_requests_pass_over_a_gateway_that_is_down(stack, tmp_path, meeting_id, closed_port):
    ports = [closed_port, stack.port]
    with Caddy(tmp_path).running(ports, stack.broker.websocket_port) as proxy, client_of(proxy, stack.token) as http:
        for number in range(4):
            http.post(f"/api/meetings/{meeting_id}/events", json=[{**HELLO, "id": f"u{number}"}]).raise_for_status()


def test_the_proxy_logs_a_failure_without_its_token(stack, tmp_path, closed_port):
    with (
        Caddy(tmp_path).running([stack.port], broker_port=closed_port) as proxy,
        pytest.raises(InvalidStatus, match="502"),
        browser_socket(proxy, "/mqtt", stack.token),
    ):
        pass
    assert '"status":502' in proxy.log.read_text()
    assert stack.token not in proxy.log.read_text()


def test_an_mqtt_client_is_acknowledged_and_can_neither_see_events_nor_raise_alerts(stack, meeting_id):
    topic, password = f"meeting-monitor/meetings/{meeting_id}", stack.secrets["MQTT_CLIENT_PASSWORD"]
    with mqtt_client(stack, "client", password) as client:
        eventually(lambda: client.messages.get("meeting-monitor/status") == b"online")
        with mqtt_client(stack, "client", password) as other:
            other.publish(f"{topic}/alerts", "not from the monitor", qos=1).wait_for_publish(PATIENCE_SECONDS)
        client.publish(f"{topic}/events", json.dumps(HELLO), qos=1)
        eventually(lambda: {f"{topic}/{name}" for name in ("acks", "state")} <= set(client.messages))
        eventually(lambda: any(name.startswith(f"{topic}/readings/") for name in list(client.messages)))
    assert json.loads(client.messages[f"{topic}/acks"])["ids"] == ["u1"]
    assert not {f"{topic}/events", f"{topic}/alerts"} & set(client.messages)


@pytest.mark.parametrize(("username", "password"), [(None, None), ("client", ""), ("monitor", "wrong")])
def test_the_broker_needs_a_password(stack, username, password):
    with mqtt_client(stack, username, password) as client:
        assert client.verdict == "Not authorized"


def test_the_broker_does_not_start_with_an_empty_password(tmp_path):
    env = {"MQTT_MONITOR_PASSWORD": "chosen", "MQTT_CLIENT_PASSWORD": ""}
    done = subprocess.run(Mosquitto(tmp_path).command, env=env, capture_output=True, timeout=PATIENCE_SECONDS)
    assert done.returncode != 0
    assert b"MQTT_CLIENT_PASSWORD" in done.stderr


def test_only_the_proxy_is_published_beyond_this_machine():
    ports = [(name, port) for name, service in SERVICES.items() for port in service.get("ports", ())]
    assert {name for name, port in ports if not port.startswith("127.0.0.1:")} == {"proxy"}


def test_secrets_are_new_private_and_never_overwritten(stack, tmp_path):
    configure(tmp_path, "Monitor.example.org", "ops@example.org").check_returncode()
    written = read_environment(tmp_path / ".env")
    assert (written["DOMAIN"], written["TLS"]) == ("monitor.example.org", "ops@example.org")
    assert len({*written.values(), *stack.secrets.values()}) == 2 * len(written)
    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600
    assert "exists" in configure(tmp_path, "other.example.org").stderr
    assert read_environment(tmp_path / ".env") == written


@pytest.mark.parametrize("arguments", [(), ("https://example.org",), ("example.org:8443",), ("example.org", "ops")])
def test_configure_refuses_what_the_proxy_could_not_use(tmp_path, arguments):
    assert configure(tmp_path, *arguments).returncode == 2
    assert not (tmp_path / ".env").exists()
