"""The programs of deploy/, run from its own files. Only addresses and folders are changed."""

import os
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support import PATIENCE_SECONDS, eventually

DEPLOY = Path(__file__).parents[2] / "deploy"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def copy_changed(source, target, changes):
    text = source.read_text()
    for old, new in changes.items():
        text = text.replace(old, new)
    target.write_text(text)


def configure(folder, *arguments):
    """Run a copy of configure.sh in `folder`."""
    return subprocess.run([shutil.copy(DEPLOY / "configure.sh", folder), *arguments], capture_output=True, text=True)


def read_environment(file):
    return dict(line.split("=", 1) for line in file.read_text().splitlines())


@contextmanager
def listening(command, port, log, env):
    env = {**os.environ, "PATH": f"{os.environ['PATH']}{os.pathsep}/usr/sbin", **env}
    with log.open("a") as output:
        process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
    try:
        eventually(lambda: process.poll() is not None or answers(port))
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.terminate()
        process.wait(PATIENCE_SECONDS)


class Mosquitto:
    def __init__(self, folder):
        self.port, self.websocket_port = free_port(), free_port()
        self.log, self.command = folder / "log", ["sh", folder / "start.sh"]
        changes = {
            "/tmp/mosquitto": f"{folder}/private",
            "/mosquitto/config": str(folder),
            "/mosquitto/data": str(folder),
            # Started by root, it would become a user who cannot read the folder.
            "listener 1883": f"user root\nlistener {self.port} 127.0.0.1",
            "listener 9001": f"listener {self.websocket_port} 127.0.0.1\nsocket_domain ipv4",
        }
        for name in ("start.sh", "mosquitto.conf", "acl"):
            copy_changed(DEPLOY / "mosquitto" / name, folder / name, changes)

    def running(self, env):
        return listening(self.command, self.websocket_port, self.log, env)


class Caddy:
    def __init__(self, folder):
        self.port, self.log, self._folder = free_port(), folder / "log", folder
        self.url = f"https://localhost:{self.port}"

    @contextmanager
    def running(self, gateway_ports, broker_port):
        folder, root = self._folder, self._folder / "caddy/pki/authorities/local/root.crt"
        local = f"admin off\ndefault_bind 127.0.0.1\nhttps_port {self.port}\nauto_https disable_redirects"
        copy_changed(DEPLOY / "Caddyfile", folder / "Caddyfile", {"admin off": local})
        route = {"mosquitto:9001": f"127.0.0.1:{broker_port}"}
        copy_changed(DEPLOY / "mosquitto/mqtt.route", folder / "mqtt.route", route)
        env = {
            "DOMAIN": "localhost",
            "TLS": "internal",
            "GATEWAYS": " ".join(f"127.0.0.1:{port}" for port in gateway_ports),
            "XDG_DATA_HOME": str(folder),
            "XDG_CONFIG_HOME": str(folder),
        }
        with listening(["caddy", "run", "--config", folder / "Caddyfile"], self.port, self.log, env):
            eventually(root.exists)
            eventually(lambda: self._shakes_hands(root))
            yield self

    def _shakes_hands(self, root):
        try:
            self.trust = ssl.create_default_context(cafile=root)
            with socket.create_connection(("127.0.0.1", self.port)) as plain:
                self.trust.wrap_socket(plain, server_hostname="localhost").close()
        except ssl.SSLError:
            return False
        return True
