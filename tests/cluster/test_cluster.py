import json
import subprocess
from pathlib import Path

from tests.cluster.network import in_own_network
from tests.support import DEMO, run


def test_a_cluster_survives_a_worker_and_a_gateway(postgres, tmp_path):
    """The steps are in scenario.py, which must run in a network of its own."""
    expected = tmp_path / "expected.json"
    expected.write_text(run("analyze", "--json", DEMO / "launch-planning.jsonl").stdout)
    command = in_own_network("-m", "tests.cluster.scenario", postgres.new_database(), expected)
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-8000:]
    assert json.loads(done.stdout.splitlines()[-1])["resumed_seconds"] > 0
