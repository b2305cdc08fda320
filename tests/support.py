"""The real program, as tests and benchmarks run it."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlencode

import httpx
from websockets.sync.client import connect

COMMAND = [sys.executable, "-m", "monitor"]
DEMO = Path(__file__).parents[1] / "monitor" / "demo"
PATIENCE_SECONDS = 120


def run(*arguments, check=True, **options):
    """Run `meeting-monitor` to its end."""
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done


def read_events(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def comparable(result):
    """A result without what depends on how its events came in."""
    return {name: value for name, value in result.items() if name not in ("source", "seq")}


def eventually(condition):
    """Wait for `condition()` to be true, and return it."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


class Server:
    """`meeting-monitor serve` in a process of its own, on a free port of loopback."""

    token = "test-token"

    def __init__(self, data, *arguments, env=None):
        self.data, self.port = data, 0
        self._arguments, self._env = arguments, env or {}

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    def start(self):
        """Started again, it has the same port and data."""
        self.process = subprocess.Popen(
            [*COMMAND, "serve", "--port", str(self.port), "--data", str(self.data), *map(str, self._arguments)],
            env={**os.environ, "MEETING_MONITOR_TOKEN": self.token, **self._env},
            stdout=subprocess.PIPE,
            text=True,
        )
        link = re.search(r"http://127.0.0.1:(\d+)", self.process.stdout.readline())
        assert link, "the server did not start"
        self.url, self.port = link[0], int(link[1])
        self.http = httpx.Client(base_url=self.url, headers=self.headers(), timeout=PATIENCE_SECONDS)
        self.http.get("/healthz").raise_for_status()
        return self

    def stop(self, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.communicate(timeout=PATIENCE_SECONDS)
        self.http.close()

    def headers(self, token=None):
        return {"Authorization": f"Bearer {token or self.token}"}

    def post(self, meeting, events, token=None):
        return self.http.post(f"/api/meetings/{meeting}/events", json=events, headers=self.headers(token))

    def send(self, meeting, events, token=None):
        response = self.post(meeting, events, token)
        assert response.is_success, response.text
        return response.json()

    def result(self, meeting, token=None):
        return self.http.get(f"/api/meetings/{meeting}", headers=self.headers(token)).raise_for_status().json()

    def link(self, meeting, role, name=None):
        """The token of a new link."""
        response = self.http.post(f"/api/meetings/{meeting}/links", json={"role": role, "name": name})
        return response.raise_for_status().json()["token"]

    def socket_url(self, meeting, after=0):
        return f"ws://127.0.0.1:{self.port}/ws/meetings/{meeting}?after={after}"

    def socket(self, meeting, after=0, token=None):
        return connect(self.socket_url(meeting, after), additional_headers=self.headers(token), max_size=None)

    def page_url(self, token=None, **fields):
        """`page_url(meeting="m1", page="vote", token=link)`"""
        return f"{self.url}/#{urlencode({**fields, 'token': token or self.token})}"
