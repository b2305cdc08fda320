"""Fits the rule of the talking-past alert on the even-numbered meetings. The odd ones are kept for testing it."""

from dataclasses import replace
from itertools import product
from statistics import median

from monitor.analyzer import Json
from monitor.analyzers.alignment.uptake import TALKING_PAST
from monitor.policy import Moment, Notice, Policy, Rule, Signal
from tests.bench.alignment.corpus import CORPORA, Meetings, new_analyzer, read_corpus, series, stitched, turns_of
from tests.bench.common import arguments, report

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


def traces(meetings: Meetings, odd: bool) -> tuple[list[Trace], list[Trace]]:
    """Of the real meetings in one half, and of as many stitched from that half."""
    half = {name: rows for name, rows in meetings.items() if series(name) % 2 == odd}
    return [trace(rows) for rows in half.values()], [trace(stitched(name, half)) for name in half]


def score(real: list[Trace], apart: list[Trace], rule: Rule) -> tuple[float, list[float]]:
    """Alerts an hour in the real meetings, and when the first came in each stitched one that had any."""
    rate = sum(len(alert_times(levels, rule)) for levels in real) / hours(real)
    return rate, [times[0] for levels in apart if (times := alert_times(levels, rule))]


def report_held_out(corpus: str, meetings: Meetings) -> None:
    real, apart = traces(meetings, odd=True)
    rate, firsts = score(real, apart, TALKING_PAST)
    report(f"{corpus}: alerts an hour, {len(real)} held-out meetings, {hours(real):.1f} h", rate, at_most=0.5)
    report(f"{corpus}: stitched meetings with an alert", 100 * len(firsts) / len(apart), "%")
    report(f"{corpus}: median time to it", median(firsts) / 60, "min")


def main() -> None:
    data = arguments(__doc__).parse_args().data
    halves = [traces(read_corpus(data, corpus), odd=False) for corpus in CORPORA]

    def merit(rule: Rule) -> int:
        scores = [score(*half, rule) for half in halves]
        return sum(len(firsts) for _, firsts in scores) * all(rate <= FITTING_LIMIT for rate, _ in scores)

    rules = [
        replace(TALKING_PAST, raise_at=level, clear_at=round(level - 0.1, 2), persistence=seconds)
        for level, seconds in product((0.55, 0.5, 0.45, 0.4, 0.35), (300, 240, 180, 120))
    ]
    print(max(rules, key=merit))


if __name__ == "__main__":
    main()
