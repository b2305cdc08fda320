"""Synthesised speech, and a private PulseAudio that makes a real input device of it."""

import io
import os
import re
import subprocess
import tempfile
import wave
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import av
import numpy as np

from monitor_plugins.speech.audio import BYTES_A_SECOND, RATE, Resampler
from tests.support import COMMAND, PATIENCE_SECONDS, eventually

MAN, WOMAN = "en-us", "en-us+f3"
BUDGET = "We need to talk about the budget for next year."
WEATHER = "The weather was very good on the weekend."


@cache
def spoken(text, voice=MAN):
    """16 kHz PCM, followed by a pause."""
    sound = subprocess.run(["espeak-ng", "-v", voice, "-s", "160", "--stdout", text], capture_output=True, check=True)
    with wave.open(io.BytesIO(sound.stdout)) as file:
        return Resampler().convert_pcm(file.readframes(file.getnframes()), file.getframerate()) + silence(0.6)


def silence(seconds):
    return bytes(2 * int(seconds * RATE))


def seconds_of(pcm):
    return len(pcm) / BYTES_A_SECOND


def words(*texts):
    return re.findall(r"[\w']+", " ".join(texts).lower())


def save(path, pcm, codec="pcm_s16le", rate=RATE, layout="mono"):
    frame = av.AudioFrame.from_ndarray(np.frombuffer(pcm, "<i2")[None], "s16", "mono")
    frame.sample_rate = RATE
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=rate, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


class Pulse:
    """Whatever is played to the sink `room` or `call` can be captured from `room.monitor` or `call.monitor`."""

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()  # a socket's path must be short
        self._socket = Path(self._folder.name, "socket")
        self.env = {**os.environ, "PULSE_SERVER": f"unix:{self._socket}", "PULSE_SOURCE": "room.monitor"}
        return self.start()

    def __exit__(self, *error):
        self.stop()
        self._folder.cleanup()

    def start(self):
        modules = [
            f"module-native-protocol-unix socket={self._socket} auth-anonymous=1",
            "module-null-sink sink_name=room norewinds=1",
            "module-null-sink sink_name=call norewinds=1",
        ]
        self._process = subprocess.Popen(
            ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", *(f"--load={one}" for one in modules)],
            env={"PATH": os.environ["PATH"], "HOME": self._folder.name, "XDG_RUNTIME_DIR": self._folder.name},
            stderr=subprocess.DEVNULL,
        )
        eventually(lambda: b"call" in self._list("sinks"))
        return self

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def play(self, pcm, sink="room"):
        command = ["paplay", "--raw", f"--rate={RATE}", "--channels=1", "--format=s16le", f"--device={sink}"]
        subprocess.run(command, input=pcm, env=self.env, check=True)

    def is_captured(self):
        return bool(self._list("source-outputs"))

    def _list(self, what):
        return subprocess.run(["pactl", "list", "short", what], env=self.env, capture_output=True).stdout


class Listening:
    """`meeting-monitor listen`, with its output in files."""

    def __init__(self, process, folder):
        self.process, self._folder = process, folder
        self.link = eventually(lambda: re.search(r"Dashboard: (\S+)\n", self.output) or self._is_dead())[1]

    @property
    def output(self):
        return (self._folder / "output").read_text()

    @property
    def errors(self):
        return (self._folder / "errors").read_text()

    def _is_dead(self):
        assert self.process.poll() is None, self.errors


@contextmanager
def listening(folder, *arguments, env):
    with (folder / "output").open("w") as output, (folder / "errors").open("w") as errors:
        command = [*COMMAND, "listen", "--data", folder / "data", "--meeting", "m", *arguments]
        process = subprocess.Popen(command, env=env, stdout=output, stderr=errors)
    try:
        running = Listening(process, folder)
        yield running
    finally:
        process.terminate()
        process.wait(PATIENCE_SECONDS)
    assert process.returncode == 0 and "Traceback" not in running.errors, running.errors
