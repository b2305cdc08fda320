import json
import os
import pty
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import pytest
from websockets.sync.client import connect

from monitor.events import End
from monitor.store import Store
from monitor_plugins.speech.display import meter
from tests.plugins.speech.support import BUDGET, WEATHER, Pulse, listening, spoken, words
from tests.support import COMMAND, eventually, run


@pytest.fixture
def pulse():
    with Pulse() as running:
        yield running


@contextmanager
def watching(listener):
    """Yields a function that waits until an input's status meets a condition."""
    link = urlsplit(listener.link)
    headers = {"Authorization": f"Bearer {parse_qs(link.fragment)['token'][0]}"}
    with connect(f"ws://{link.netloc}/ws/meetings/m", additional_headers=headers, max_queue=None) as socket:

        def until(name, condition):
            def is_met():
                status = json.loads(socket.recv(60)).get("status")
                return status and status["name"] == name and condition(status) and status

            return eventually(is_met)

        yield until


def test_devices_are_listed(pulse):
    assert "pulse, ALSA" in run("listen", "--list", env=pulse.env).stdout


def test_the_doctor_tries_the_model_and_the_inputs(pulse, tmp_path):
    report = run("doctor", "--data", tmp_path, env=pulse.env, check=False).stdout
    assert "base runs on cpu" in report and re.search(r"audio inputs\W+\d+ found", report)


def test_two_named_inputs_at_once_survive_an_unplugging(pulse, tmp_path):
    inputs = ["--input", "Ana=pulse", "--input", "Ben=pulse:call.monitor"]
    with listening(tmp_path, *inputs, env=pulse.env) as listener, watching(listener) as until:
        for name in ("Ana", "Ben"):
            until(name, lambda status: status["state"] == "listening")
        pulse.stop()
        for name in ("Ana", "Ben"):
            assert "Plug it in" in until(name, lambda status: status["problem"])["problem"]
        pulse.start()
        for name in ("Ana", "Ben"):
            until(name, lambda status: not status["problem"])
        with ThreadPoolExecutor() as players:
            list(players.map(pulse.play, [spoken(BUDGET), spoken(WEATHER)], ["room", "call"]))
        until("Ana", lambda status: status["level"] > -40)
    said = dict(line.split(": ") for line in listener.output.splitlines() if line.startswith(("Ana:", "Ben:")))
    assert "budget" in words(said["Ana"]) and "weekend" in words(said["Ben"])
    assert "Plug it in" in listener.errors
    assert isinstance(list(Store(tmp_path / "data").events("m"))[-1], End)


def test_a_terminal_shows_the_meter_and_the_transcript_until_ctrl_c(pulse, tmp_path):
    screen, terminal = pty.openpty()
    command = [
        *COMMAND,
        "listen",
        "--data",
        tmp_path,
        "--set",
        "model=none",
        "--input",
        "[b]Ana=pulse:@DEFAULT_MONITOR@",
    ]
    env = pulse.env | {"BROWSER": "true", "TERM": "xterm"}
    process = subprocess.Popen(command, env=env, stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = bytearray()

    def until(text):
        eventually(lambda: shown.extend(os.read(screen, 4096)) or text in shown)

    try:
        eventually(pulse.is_captured)
        pulse.play(spoken(BUDGET))
        until(b"[b]Ana: We need to talk")
        assert re.search(rb"\[#+ +\] \[b\]Ana", shown)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(screen)


def test_without_portaudio_the_meeting_goes_on_and_says_what_to_install(tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    env = {**os.environ, "PYTHONPATH": str(tmp_path)}
    assert "apt install libportaudio2" in run("listen", "--list", env=env, check=False).stderr
    with listening(tmp_path, env=env) as listener, watching(listener) as until:
        assert "apt install libportaudio2" in until("Microphone", lambda status: status["problem"])["problem"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--input", "Headset"], "write it as NAME=DEVICE"),
        (["--input", "Ana=1", "--shared", "Ana=2"], "a name of its own"),
        (["--input", f"{'A' * 300}=1"], "at most 150 characters"),
    ],
)
def test_mistakes_in_the_command_are_named(tmp_path, arguments, message):
    done = run("listen", "--data", tmp_path, *arguments, check=False)
    assert done.returncode == 1 and message in done.stderr


def test_the_terminal_meter_shows_level_lag_and_loss():
    status = {"name": "Ana", "level": -30, "lag": 12.2, "lost": 4.0, "dropouts": 0}
    assert meter(status) == "[######      ] Ana, 12 s behind, 4 s of audio lost"
