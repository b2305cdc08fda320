"""CPU an utterance on a cluster beside one process, for the same traffic, and how soon viewers resume."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.common import arguments, report
from tests.cluster.network import in_own_network
from tests.postgres import postgres
from tests.support import DEMO, run


def last_line_of(*command):
    done = subprocess.run(in_own_network("-m", *command), stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


parser = arguments(__doc__)
parser.add_argument("--only", choices=("cost", "failover"))
options = parser.parse_args()
if options.only != "failover":
    costs = last_line_of("tests.bench.cluster.costs", options.data.resolve())
    for name, seconds in costs["cluster"].items():
        report(f"cluster, {name}, CPU an utterance", seconds * 1000, "ms")
    report("one process, CPU an utterance", costs["single"] * 1000, "ms")
    report("cluster, all parts", sum(costs["cluster"].values()) / costs["single"], "x one", at_most=1.5)
if options.only != "cost":
    with postgres() as server, TemporaryDirectory() as folder:
        expected = Path(folder, "expected.json")
        expected.write_text(run("analyze", "--json", DEMO / "launch-planning.jsonl").stdout)
        resumed = last_line_of("tests.cluster.scenario", server.new_database(), expected)["resumed_seconds"]
    report("from a worker's death until all its viewers are current", resumed, "s", at_most=30)
