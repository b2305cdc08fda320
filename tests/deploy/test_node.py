"""What cluster/start-node.sh would tell Ray. `echo` stands in for it."""

import re
import subprocess

import pytest

from monitor.cluster.line import PORTS
from tests.deploy.stack import DEPLOY, copy_changed

NODE = {"MEETING_MONITOR_RAY": "10.0.0.1:6379", "NODE_ADDRESS": "10.0.0.1", "RAY_AUTH_TOKEN": "chosen"}


@pytest.fixture
def start_node(tmp_path):
    script = tmp_path / "start-node.sh"
    copy_changed(DEPLOY / "cluster/start-node.sh", script, {"/opt/meeting-monitor/bin/ray": "echo"})
    return lambda **env: subprocess.run(["sh", script], env=NODE | env, capture_output=True, text=True)


def test_only_the_node_that_is_named_becomes_the_head(start_node):
    head, worker = start_node(NODE_CPUS="0").stdout, start_node(NODE_ADDRESS="10.0.0.10").stdout
    assert "--head" in head and "--num-cpus 0" in head
    assert "--address 10.0.0.1:6379" in worker and "--head" not in worker and "--num-cpus" not in worker


def test_the_firewall_covers_rays_ports_and_the_shards(start_node):
    low, high = map(int, re.search(r"(\d+)-(\d+).* drop", (DEPLOY / "cluster/firewall.sh").read_text()).groups())
    ports = [int(port) for port in re.findall(r"-port (\d+)", start_node().stdout)]
    assert low <= min(ports) < max(ports) < min(PORTS) < max(PORTS) <= high


@pytest.mark.parametrize("name", NODE)
def test_a_node_does_not_start_without(start_node, name):
    done = start_node(**{name: ""})
    assert done.returncode != 0
    assert name in done.stderr
