"""The 27 features against the literal networkx reading, in one run."""

import time
from importlib import import_module
from pathlib import Path

from monitor.analyzers.overload import meeting_features
from tests.bench.common import cpu_seconds, report
from tests.bench.overload.agreement import literal_units, report_errors
from tests.bench.overload.corpus import read_meeting, turns_of
from tests.monitor.analyzers.overload.literal import literal_features


def main(data: Path) -> None:
    import_module("scipy.sparse")  # as networkx is, before the clock starts
    utterances = read_meeting(data / "meetings" / "ami" / "ES2003c.jsonl.gz")
    turns = turns_of(utterances[:300])
    began = time.process_time()
    ours = meeting_features(turns)
    between = time.process_time()
    literal = literal_features(literal_units(turns))
    literal_seconds = time.process_time() - between
    report("ES2003c, 300 units: features", between - began, "s")
    report("ES2003c, 300 units: literal networkx", literal_seconds, "s")
    report("Speed-up", literal_seconds / (between - began), "x", at_least=200)
    report_errors([(ours, literal)], {"lingcent": 1})

    for name, units in (("ami/ES2015c", 1000), ("ami/TS3011b", 1000), ("icsi/Btr002", 3000)):
        turns = turns_of(read_meeting(data / "meetings" / f"{name}.jsonl.gz")[:units])
        seconds = cpu_seconds(lambda turns=turns: meeting_features(turns))
        report(f"{name}, {len(turns)} units: features", seconds, "s", at_most=20 if units == 1000 else None)
