"""Plays audio to a real server over its websocket, and to RealtimeSTT, and notes when each text comes."""

import asyncio
import json
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from websockets.asyncio.client import connect

from monitor_plugins.speech.audio import BYTES_A_SECOND
from monitor_plugins.speech.models import model_folder
from tests.support import Server

PIECE_BYTES = BYTES_A_SECOND // 25
WARM_UP_SECONDS = 4
AHEAD_SECONDS = 30


@dataclass
class Played:
    texts: list = field(default_factory=list)
    """(seconds from the start, final text)"""
    statuses: list = field(default_factory=list)
    cpu: float = 0
    megabytes: float = 0


@contextmanager
def warm_server(clip, *settings):
    overrides = [part for setting in settings for part in ("--set", f"speech.{setting}")]
    with tempfile.TemporaryDirectory() as data, Server(data, *overrides) as server:
        asyncio.run(play(server, "warm-up", clip.pcm[: WARM_UP_SECONDS * BYTES_A_SECOND], paced=False))
        yield server


async def play(server, meeting, pcm, paced=True):
    """Unpaced, it keeps a little ahead of recognition. CPU and memory are those of the whole server."""
    played, process = Played(), psutil.Process(server.process.pid)
    server.send(meeting, {"type": "meeting"})

    async def watch(viewer):
        async for message in viewer:
            update = json.loads(message)
            played.texts += [(time.monotonic() - began, row["text"]) for row in update.get("utterances", ())]
            if "status" in update:
                played.statuses.append(update["status"] | {"megabytes": process.memory_info().rss / 1e6})
                if update["status"]["state"] == "off":
                    return

    url, headers = server.socket_url(meeting), server.headers()
    async with (
        connect(url, additional_headers=headers) as viewer,
        connect(url.replace("?", "/audio?"), additional_headers=headers) as audio,
    ):
        began, cpu = time.monotonic(), sum(process.cpu_times()[:2])
        watching = asyncio.create_task(watch(viewer))
        for at in range(0, len(pcm), PIECE_BYTES):
            if paced:
                await asyncio.sleep(began + (at + PIECE_BYTES) / BYTES_A_SECOND - time.monotonic())
            elif at % (AHEAD_SECONDS * BYTES_A_SECOND) == 0:
                await _until_little_waits(played)
            await audio.send(pcm[at : at + PIECE_BYTES])
        await audio.send(b"")
        await watching
    played.cpu = sum(process.cpu_times()[:2]) - cpu
    played.megabytes = max(status["megabytes"] for status in played.statuses)
    return played


async def _until_little_waits(played):
    while True:
        await asyncio.sleep(0.5)
        if played.statuses and played.statuses[-1]["lag"] < AHEAD_SECONDS:
            return


def play_to_peer(python, pcm):
    with tempfile.TemporaryDirectory() as folder:
        audio, report = Path(folder, "audio.pcm"), Path(folder, "report.json")
        audio.write_bytes(pcm)
        script = Path(__file__).with_name("peer.py")
        subprocess.run([python, script, model_folder("base"), audio, report], check=True, stdout=subprocess.DEVNULL)
        return Played(**json.loads(report.read_text()))
