"""How often the overload alert fires on meetings left out of calibration, and whether it finds spliced monologues."""

import random
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path
from statistics import fmean, median

import numpy as np

from monitor import Meeting, Settings
from monitor.analyzer import Json
from monitor.analyzers.overload import Overload
from monitor.analyzers.participation import Participation
from tests.bench.common import report
from tests.bench.overload.corpus import corpus_files, read_meeting, split_corpora
from tests.monitor.analyzers.overload.talk import briefing, spoken

MONOLOGUE_WORDS = 450


def analyse(utterances: list[Json]) -> Json:
    meeting = Meeting(settings=Settings(model="none"), analyzers=[Overload, Participation])
    meeting.feed_all(utterances)
    return meeting.result()


def report_alerts(name: str, results: list[Json]) -> None:
    hours = sum(result["utterances"][-1]["end"] - result["utterances"][0]["start"] for result in results) / 3600
    kinds = Counter(alert["kind"] for result in results for alert in result["alerts"])
    rates = ", ".join(f"{kind} {count / hours:.2f}" for kind, count in sorted(kinds.items()))
    report(f"{name}: overload alerts in {len(results)} meetings, {hours:.1f} h", kinds["overload"] / hours, "/h", 1)
    print(f"  all alerts an hour: {rates}")


def report_confounds(results: list[Json]) -> None:
    """The share of the risk's variance that elapsed time and group size explain, with a mean for each cell."""
    cells = defaultdict(list)
    for result in results:
        size = len({row["speaker"] for row in result["utterances"]})
        for row in result["utterances"]:
            if row["overload_risk"] is not None:
                for cell in (("time", row["start"] // 300), ("size", size), ("both", row["start"] // 300, size)):
                    cells[cell].append(row["overload_risk"])
    for factor in ("time", "size", "both"):
        groups = [risks for cell, risks in cells.items() if cell[0] == factor]
        within = sum(np.var(risks) * len(risks) for risks in groups) / sum(map(len, groups))
        print(f"Variance explained by {factor}: {1 - within / np.var(np.concatenate(groups)):.1%}")


def longest_run(utterances: list[Json]) -> list[str]:
    """The start of the longest run of one speaker's talk, leaving out short responses."""
    substantial = [row for row in utterances if len(row["text"].split()) > 3]
    runs = [[row["text"] for row in run] for _, run in groupby(substantial, key=lambda row: row["speaker"])]
    run = max(runs, key=lambda texts: len(" ".join(texts).split()))
    counts = np.cumsum([len(text.split()) for text in run])
    return run[: np.searchsorted(counts, MONOLOGUE_WORDS) + 1] if counts[-1] >= MONOLOGUE_WORDS else []


def splice_delay(host: list[Json], at: float, texts: list[str]) -> float | None:
    """Seconds into the monologue at which an alert fires."""
    before = [row for row in host if row["start"] < at]
    begins = max(row["end"] for row in before)
    result = analyse(before + spoken([(before[-1]["speaker"], text) for text in texts], begins))
    times = [alert["time"] for alert in result["alerts"] if alert["kind"] == "overload" and alert["time"] > begins]
    return times[0] - begins if times else None


def report_splices(name: str, delays: list[float | None]) -> None:
    caught = [delay for delay in delays if delay is not None]
    print(f"{name}: {len(caught)} of {len(delays)} caught, after a median of {median(caught):.0f} s")


def main(data: Path) -> None:
    held_out: dict[str, list[Path]] = {"gap": corpus_files(data, "gap")}
    for path in split_corpora(data)[1]:
        held_out.setdefault(path.parent.name, []).append(path)
    meetings = {corpus: [read_meeting(path) for path in paths] for corpus, paths in held_out.items()}
    results = {corpus: [analyse(meeting) for meeting in meetings[corpus]] for corpus in meetings}
    for corpus in results:
        report_alerts(corpus, results[corpus])
        risks = [row["overload_risk"] for result in results[corpus] for row in result["utterances"]]
        print(f"  mean risk {fmean(risk for risk in risks if risk is not None):.2f}")
    report_alerts("ami and icsi", results["ami"] + results["icsi"])
    report_confounds(results["ami"] + results["icsi"])

    chance = random.Random(0)
    runs = {corpus: list(filter(None, map(longest_run, meetings[corpus]))) for corpus in ("ami", "icsi")}
    early, later, real = [], [], []
    for corpus, other in (("ami", "icsi"), ("icsi", "ami")):
        for host in meetings[corpus]:
            at = host[0]["start"] + chance.uniform(0.3, 0.9) * (host[-1]["start"] - host[0]["start"])
            early.append(splice_delay(host, host[0]["start"] + 480, briefing()))
            later.append(splice_delay(host, at, briefing()))
            real.append(splice_delay(host, at, chance.choice(runs[other])))
    report_splices("A dense briefing at minute 8", early)
    report_splices("A dense briefing at a random point", later)
    report_splices("An ordinary monologue from the other corpus", real)
