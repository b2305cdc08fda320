"""CPU an utterance on a cluster beside one process, for the same traffic, and how soon viewers resume."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.common import arguments, report
from tests.cluster.network import in_own_network
from tests.cluster.scenario import play
from tests.postgres import postgres

parser = arguments(__doc__)
parser.add_argument("--only", choices=("cost", "failover"))
options = parser.parse_args()
if options.only != "failover":
    command = in_own_network("-m", "tests.bench.cluster.costs", options.data.resolve())
    costs = json.loads(subprocess.check_output(command).splitlines()[-1])
    for name, seconds in costs["cluster"].items():
        report(f"cluster, {name}, CPU an utterance", seconds * 1000, "ms")
    report("one process, CPU an utterance", costs["single"] * 1000, "ms")
    report("cluster, all parts", sum(costs["cluster"].values()) / costs["single"], "x one", at_most=1.5)
if options.only != "cost":
    with postgres() as server, TemporaryDirectory() as folder:
        resumed = play(server.new_database(), Path(folder))
    report("from a worker's death until all its viewers are current", resumed, "s", at_most=30)
