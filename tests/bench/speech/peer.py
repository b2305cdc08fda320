"""Plays audio to RealtimeSTT in real time. Run by `tests.bench.speech` with the peer's own Python."""

import json
import sys
import threading
import time
from pathlib import Path

import psutil

PIECE_BYTES = 1024
BYTES_A_SECOND = 32_000
SETTLE_SECONDS = 5
IDLE_PERCENT = 4
MAX_SETTLING = 60


def cpu_seconds() -> float:
    me = psutil.Process()
    return sum(sum(process.cpu_times()[:2]) for process in (me, *me.children(recursive=True)))


def main(model: str, audio: Path, report: Path) -> None:
    from RealtimeSTT import AudioToTextRecorder  # type: ignore[import-not-found]

    recorder = AudioToTextRecorder(
        model, language="en", device="cpu", compute_type="int8", use_microphone=False, spinner=False, no_log_file=True
    )
    pcm = audio.read_bytes()
    texts: list[tuple[float, str]] = []
    began, cpu = time.monotonic(), cpu_seconds()

    def collect() -> None:
        while recorder.is_running:
            recorder.text(lambda text: texts.append((time.monotonic() - began, text)))

    threading.Thread(target=collect, daemon=True).start()
    for at in range(0, len(pcm), PIECE_BYTES):
        time.sleep(max(0, began + (at + PIECE_BYTES) / BYTES_A_SECOND - time.monotonic()))
        recorder.feed_audio(pcm[at : at + PIECE_BYTES])
    # It transcribes only after a pause, so after unbroken talk it has much left to do.
    for _ in range(MAX_SETTLING):
        if psutil.Process().cpu_percent(SETTLE_SECONDS) < IDLE_PERCENT:
            break
    megabytes = psutil.Process().memory_info().rss / 1e6
    report.write_text(json.dumps({"texts": texts, "cpu": cpu_seconds() - cpu, "megabytes": megabytes}))
    recorder.shutdown()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
