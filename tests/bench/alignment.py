"""Conceptual recurrence: agreement and speed beside atap_widgets, live cost, memory, and real against stitched."""

import argparse
import json
import subprocess
import time
import tracemalloc
from collections import Counter
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from monitor.analyzer import Json
from monitor.analyzers.alignment import AlignmentOptions
from monitor.analyzers.alignment.plot import Plot
from monitor.analyzers.alignment.recurrence import Recurrence
from monitor.analyzers.alignment.space import key_concepts
from monitor.analyzers.alignment.wording import Remark
from monitor.events import MeetingInfo
from tests.bench.alignment_corpus import CORPORA, Meetings, new_analyzer, read_corpus, stitched, turns_of

UTTERANCES_AN_HOUR = 1600


def run_peer(python: Path, rows: list[Json], concepts: int) -> Json:
    with TemporaryDirectory() as folder:
        source, target = Path(folder, "in.json"), Path(folder, "out.npz")
        source.write_text(json.dumps([{"speaker": row["speaker"], "text": row["text"]} for row in rows]))
        script = Path(__file__).with_name("alignment_peer.py")
        subprocess.run([python, "-P", script, source, target, str(concepts)], check=True)
        return dict(np.load(target))


def beside_peer(python: Path, name: str, rows: list[Json], concepts: int) -> None:
    """Agreement is on the peer's own tokens. Speed is from raw text to the whole matrix, on both sides."""
    peer = run_peer(python, rows, concepts)
    remarks = [
        Remark.of("", None, [dict(zip(words, words, strict=True)) for words in sentences])
        for sentences in json.loads(str(peer["sentences"]))
    ]
    vectors = Recurrence(remarks, peer["concepts"].tolist()).vectors
    difference = np.abs(vectors @ vectors.T - peer["matrix"]).max()
    uses = Counter(term for remark in remarks for term in remark.terms)
    chosen = key_concepts((remark.terms for remark in remarks), concepts)
    same_but_ties = [uses[term] for term in chosen] == [uses[term] for term in peer["concepts"]]

    began = time.process_time()
    lines = [(str(at), row["speaker"], row["text"]) for at, row in enumerate(rows)]
    recurrence = Plot(lines, AlignmentOptions(concepts=concepts, merge_variants=False), MeetingInfo()).recurrence
    matrix = recurrence.vectors @ recurrence.vectors.T
    recurrence.totals.metrics(len(rows), True)
    seconds = time.process_time() - began
    pairs = np.triu_indices(len(rows), 1)
    print(
        f"{name}, {len(rows)} utterances, {concepts} concepts: largest difference {difference:.1e}, "
        f"same concepts but for ties {same_but_ties}, with our own words r = "
        f"{np.corrcoef(matrix[pairs], peer['matrix'][pairs])[0, 1]:.2f}; "
        f"{peer['seconds']:.2f} s against {seconds:.3f} s, {peer['seconds'] / seconds:.0f} times as fast"
    )


def as_posts(rows: list[Json], length: int) -> list[Json]:
    """Runs of utterances joined into one, so that the three-sentence windows slide."""
    runs = (rows[at : at + length] for at in range(0, len(rows), length))
    return [run[0] | {"text": " ".join(row["text"] for row in run)} for run in runs]


def live_cost(rows: list[Json], **options: object) -> None:
    """With tokenising, and a reading after each utterance. Each hour repeats the first, so that hours compare."""
    analyzer, costs = new_analyzer(**options), []
    for _ in range(10):
        began = time.process_time()
        for turn in turns_of(rows[:UTTERANCES_AN_HOUR]):
            analyzer.hear(turn)
            analyzer.reading()
        costs.append((time.process_time() - began) / UTTERANCES_AN_HOUR * 1000)
    print(f"live, {options or 'defaults'}: ms an utterance in each of ten hours:", *(f"{ms:.2f}" for ms in costs))


def whole_meeting(rows: list[Json]) -> None:
    def measure() -> None:
        analyzer = new_analyzer()
        analyzer.conclude(turns_of(rows))
        analyzer.reading()

    began = time.process_time()
    measure()
    seconds = time.process_time() - began
    tracemalloc.start()
    measure()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"whole meeting, {len(rows):,} utterances: {seconds:.2f} s, {peak / 2**20:.0f} MB allocated at the peak")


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
        print(
            f"{corpus}, shared {metric}: real {real.mean():.4f}, stitched {apart.mean():.4f}, "
            f"real is higher in {(real > apart).sum()} of {len(real)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--peer", type=Path, help="The Python of an environment that has atap_widgets 0.5.4.")
    arguments = parser.parse_args()
    corpora = {corpus: read_corpus(arguments.data, corpus) for corpus in CORPORA}
    ami, icsi = corpora.values()
    shared_metrics(ami["ES2002a"])  # loads scipy, as the peer has loaded its libraries before its clock starts
    if arguments.peer:
        beside_peer(arguments.peer, "ES2003b", ami["ES2003b"], 20)
        beside_peer(arguments.peer, "Bed005", icsi["Bed005"][:1000], 100)
        beside_peer(arguments.peer, "IS1003d as posts", as_posts(ami["IS1003d"][:600], 6), 100)
    talk = list(islice(chain(*icsi.values(), *ami.values()), 150_000))
    live_cost(talk)
    live_cost(talk, rivals=["database", "file format"])
    whole_meeting(talk[:15_000])
    whole_meeting(talk)
    for corpus, meetings in corpora.items():
        real_against_stitched(corpus, meetings)


if __name__ == "__main__":
    main()
