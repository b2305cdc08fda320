"""Fits the rule of the talking-past alert on even-numbered meetings, and tests the shipped rule on the odd ones."""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import median

from monitor.analyzer import Json
from monitor.analyzers.alignment.uptake import TALKING_PAST
from monitor.policy import Moment, Notice, Policy, Rule, Signal
from tests.bench.alignment_corpus import CORPORA, new_analyzer, read_corpus, series, stitched, turns_of

FITTING_LIMIT = 0.25  # alerts an hour: half the promise, to leave room for other meetings
Trace = list[tuple[float, float, float]]


def trace(rows: list[Json]) -> Trace:
    """Each utterance's level, length and time."""
    analyzer = new_analyzer()
    return [(analyzer.hear(turn).signals[0].level, turn.seconds, turn.now or 0) for turn in turns_of(rows)]


def alert_times(levels: Trace, rule: Rule) -> list[float]:
    policy = Policy()
    for at, (level, seconds, now) in enumerate(levels):
        policy.observe("", Signal("", level, rule, lambda: Notice("", ""), seconds), Moment((now, at), now=now))
    return [(episode.time or 0) - levels[0][2] for episode in policy.episodes]


def hours(traces: list[Trace]) -> float:
    return sum(levels[-1][2] - levels[0][2] for levels in traces) / 3600


def score(real: list[Trace], apart: list[Trace], rule: Rule) -> Json:
    alerts = sum(len(alert_times(levels, rule)) for levels in real)
    firsts = [times[0] for levels in apart if (times := alert_times(levels, rule))]
    return {
        "meetings": len(real),
        "hours": round(hours(real), 1),
        "alerts": alerts,
        "an hour": round(alerts / hours(real), 3),
        "stitched caught": round(len(firsts) / len(apart), 2),
        "median minutes": firsts and round(median(firsts) / 60, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    halves = {}
    for corpus in CORPORA:
        meetings = read_corpus(data, corpus)
        for odd in (0, 1):
            half = {name: rows for name, rows in meetings.items() if series(name) % 2 == odd}
            halves[corpus, odd] = [trace(rows) for rows in half.values()], [trace(stitched(n, half)) for n in half]

    def merit(rule: Rule) -> float:
        scores = [score(*halves[corpus, 0], rule) for corpus in CORPORA]
        return sum(each["stitched caught"] for each in scores) * all(s["an hour"] <= FITTING_LIMIT for s in scores)

    rules = [
        replace(TALKING_PAST, raise_at=level, clear_at=round(level - 0.1, 2), persistence=seconds)
        for level, seconds in product((0.55, 0.5, 0.45, 0.4, 0.35), (300, 240, 180, 120))
    ]
    print("fitted: ", max(rules, key=merit))
    print("shipped:", TALKING_PAST)
    for (corpus, odd), traces in halves.items():
        print(corpus, "held out" if odd else "fitted on", score(*traces, TALKING_PAST))


if __name__ == "__main__":
    main()
