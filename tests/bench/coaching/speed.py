"""The cost of following a call, and of the `cohort` command on 1,000 and 10,000 five-minute transcripts."""

import os
import random
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from monitor import Meeting
from monitor.analyzers.adherence import Adherence
from monitor.language import Language
from monitor.settings import Settings
from monitor.tables import write_csv
from tests.bench.coaching import scripted_calls as scripted
from tests.bench.common import cpu_seconds, report
from tests.support import COMMAND

COACH_WORDS = 700  # the paper's calls average 681


def write_cohort(folder, size, talk):
    """Each call is one of the written ones, with lines dropped at random and other talk added up to full length."""
    rng = random.Random(0)
    models = [call for call in scripted.coaching_calls() if call.family == "redirection"]
    rows = []
    for number in range(size):
        lines = [(line.speaker, line.text) for line in rng.choice(models).lines if rng.random() < 0.9]
        while sum(len(text.split()) for speaker, text in lines if speaker == "Coach") < COACH_WORDS:
            lines.insert(rng.randrange(len(lines)), ("Coach", " ".join(rng.sample(rng.choice(talk), 2))))
        (folder / f"{number}.txt").write_text("".join(f"{who}: {text}\n" for who, text in lines), encoding="utf-8")
        groups = {"coach": f"Coach {number % 12}", "site": f"Site {number % 4}", "study": f"Study {number % 5}"}
        rows.append({"file": f"{number}.txt", **groups, "date": f"2026-{1 + number % 12:02}-{1 + number % 28:02}"})
    (folder / "calls.csv").write_text(write_csv(rows), encoding="utf-8")


def run_cohort(folder, *flags):
    """Wall seconds, and peak memory in GB."""
    began = time.perf_counter()
    arguments = ["cohort", folder, "--script", scripted.COACHING / "redirection.md", "--html", folder / "report.html"]
    process = subprocess.Popen([*COMMAND, *arguments, *flags], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss / 2**20


def live_cost():
    calls = scripted.coaching_calls() + scripted.coaching_calls(scripted.COACHING / "held_out")
    meetings = [Meeting(analyzers=[Adherence], script=call.script) for call in calls]
    embedder = Language(Settings().model).embedder
    texts = [line.text for call in calls for line in call.lines]
    bare = cpu_seconds(lambda: [embedder.embed(text) for text in texts])
    pairs = list(zip(meetings, calls, strict=True))
    live = cpu_seconds(lambda: [meeting.say(line.text, line.speaker) for meeting, call in pairs for line in call.lines])
    report("adherence: CPU an utterance, with embedding and engine", 1000 * live / len(texts), "ms")
    report("adherence: the same, against embedding each utterance", live / bare, "x")


def main(data):
    live_cost()
    talk = scripted.unrelated_talk(data)
    for size in (1000, 10_000):
        with TemporaryDirectory() as name:
            write_cohort(Path(name), size, talk)
            if size == 1000:
                seconds, _ = run_cohort(Path(name), "--coverage", "0")
                report("cohort of 1,000: the paper's measures and the report", seconds, "s", at_most=15)
            seconds, memory = run_cohort(Path(name))
            report(f"cohort of {size:,}: with the default coverage sample", seconds, "s")
            report(f"cohort of {size:,}: peak memory", memory, "GB", at_most=2)
