"""Agreement and speed beside atap_widgets."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from monitor.analyzer import Json
from monitor.analyzers.alignment.plot import Plot
from monitor.analyzers.alignment.recurrence import Recurrence
from monitor.analyzers.alignment.space import key_concepts
from monitor.analyzers.alignment.wording import Remark
from tests.bench.alignment.corpus import new_analyzer, turns_of
from tests.bench.common import cpu_seconds, report
from tests.support import COMMAND

# A child's peak memory starts at its parent's, so a small process stands between.
LAUNCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)"""


def process_cost(*command: object) -> list[float]:
    """CPU seconds and peak megabytes."""
    printed = subprocess.check_output([sys.executable, "-c", LAUNCHER, *map(str, command)])
    return [float(figure) for figure in printed.split()]


def write_talk(folder: str, rows: list[Json]) -> Path:
    path = Path(folder, "talk.jsonl")
    path.write_text("\n".join(json.dumps({"speaker": row["speaker"], "text": row["text"]}) for row in rows))
    return path


def as_posts(rows: list[Json], length: int) -> list[Json]:
    """Runs of utterances joined into one, so that the three-sentence windows slide."""
    runs = (rows[at : at + length] for at in range(0, len(rows), length))
    return [run[0] | {"text": " ".join(row["text"] for row in run)} for run in runs]


def beside_peer(python: Path, name: str, rows: list[Json], concepts: int) -> None:
    with TemporaryDirectory() as folder:
        talk, result = write_talk(folder, rows), Path(folder, "result.npz")
        theirs, _ = process_cost(python, "-P", Path(__file__).with_name("peer.py"), talk, result, concepts)
        ours, _ = process_cost(*COMMAND, "alignment", talk, "--concepts", concepts, "--json")
        peer = dict(np.load(result))
    remarks = [
        Remark.of("", None, [dict(zip(words, words, strict=True)) for words in sentences])
        for sentences in json.loads(str(peer["sentences"]))
    ]
    vectors = Recurrence(remarks, peer["concepts"].tolist()).vectors
    uses = Counter(term for remark in remarks for term in remark.terms)
    chosen = key_concepts((remark.terms for remark in remarks), concepts)
    assert [uses[term] for term in chosen] == [uses[term] for term in peer["concepts"]], "they differ beyond ties"

    matrix = []
    method = new_analyzer(concepts=concepts, merge_variants=False).method
    seconds = cpu_seconds(lambda: matrix.extend(Plot(turns_of(rows), method).rows()))
    pairs = np.triu_indices(len(rows), 1)
    print(f"{name}, {len(rows)} utterances, {concepts} concepts. The peer's first:", *peer["concepts"][:6])
    report(
        "  largest difference, on the peer's tokens", np.abs(vectors @ vectors.T - peer["matrix"]).max(), at_most=1e-9
    )
    report("  correlation, on our own tokens", np.corrcoef(np.array(matrix)[pairs], peer["matrix"][pairs])[0, 1])
    report(
        f"  text to matrix: {peer['seconds']:.2f} s against {seconds:.3f} s",
        peer["seconds"] / seconds,
        "x",
        at_least=10,
    )
    report(f"  whole process: {theirs:.2f} s against {ours:.2f} s", theirs / ours, "x")
