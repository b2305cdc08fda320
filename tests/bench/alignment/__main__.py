"""Conceptual recurrence: agreement with atap_widgets, cost, real against stitched meetings, the alert and the plot."""

from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from monitor.analyzer import Json
from tests.bench.alignment.agreement import as_posts, beside_peer, process_cost, write_talk
from tests.bench.alignment.corpus import CORPORA, Meetings, new_analyzer, read_corpus, stitched, turns_of
from tests.bench.alignment.fit_alert import report_held_out
from tests.bench.alignment.smoothness import plot_smoothness
from tests.bench.common import arguments, cpu_seconds, report
from tests.support import COMMAND

UTTERANCES_AN_HOUR = 1600


def live_cost(rows: list[Json], **options: object) -> None:
    """With tokenising, and a reading after each utterance. Each hour repeats the first, so that hours compare."""
    analyzer = new_analyzer(**options)

    def hear_an_hour() -> None:
        for turn in turns_of(rows[:UTTERANCES_AN_HOUR]):
            analyzer.hear(turn)
            analyzer.reading()

    costs = [1000 * cpu_seconds(hear_an_hour) / UTTERANCES_AN_HOUR for _ in range(10)]
    for hour in (1, 10):
        report(
            f"live, {', '.join(options) or 'defaults'}: an utterance in hour {hour}", costs[hour - 1], "ms", at_most=0.5
        )


def whole_meeting(rows: list[Json], megabytes: int | None = None) -> None:
    with TemporaryDirectory() as folder:
        seconds, peak = process_cost(*COMMAND, "alignment", write_talk(folder, rows), "--json")
    report(f"the command on {len(rows):,} utterances: CPU time", seconds, "s")
    report(f"the command on {len(rows):,} utterances: peak memory", peak, "MB", at_most=megabytes)


def shared_metrics(rows: list[Json]) -> list[float]:
    analyzer = new_analyzer()
    analyzer.conclude(turns_of(rows))
    reading = analyzer.reading()
    assert isinstance(reading, dict)
    shared = reading["shared"]
    return [shared["OS"], shared["MS"], shared["PREC"], shared["MS"] / reading["self"]["MS"]]


def real_against_stitched(corpus: str, meetings: Meetings) -> None:
    """Each pair is cut to the same length, since the metrics depend on it."""
    values = []
    for name, rows in meetings.items():
        apart = stitched(name, meetings)[: len(rows)]
        values.append([shared_metrics(rows[: len(apart)]), shared_metrics(apart)])
    for metric, (real, apart) in zip(("OS", "MS", "PREC", "MS / self MS"), np.array(values).T, strict=True):
        name = f"{corpus}, shared {metric}: {real.mean():.4f} real, {apart.mean():.4f} stitched"
        report(f"{name}; higher in", (real > apart).sum(), f"of {len(real)}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--peer", type=Path, help="the Python of an environment that has atap_widgets 0.5.4")
    given = parser.parse_args()
    corpora = {corpus: read_corpus(given.data, corpus) for corpus in CORPORA}
    ami, icsi = corpora.values()
    shared_metrics(ami["ES2002a"])  # loads scipy, as the peer has loaded its libraries before its clock starts
    if given.peer:
        beside_peer(given.peer, "ES2003b", ami["ES2003b"], 20)
        beside_peer(given.peer, "Bed005", icsi["Bed005"][:1000], 100)
        beside_peer(given.peer, "IS1003d as posts", as_posts(ami["IS1003d"][:600], 6), 100)
    talk = list(islice(chain(*icsi.values(), *ami.values()), 15_000))
    live_cost(talk)
    live_cost(talk, rivals=["database", "file format"])
    whole_meeting(talk[:1500])
    whole_meeting(talk, 1024)
    for corpus, meetings in corpora.items():
        real_against_stitched(corpus, meetings)
        report_held_out(corpus, meetings)
    plot_smoothness(talk[:5000])


if __name__ == "__main__":
    main()
