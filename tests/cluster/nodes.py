"""A Ray cluster of several nodes on this machine, with gateways."""

import os
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.cluster.network import check_own_network
from tests.support import PATIENCE_SECONDS, Server, run

AS_DEPLOYED = {"include_dashboard": False, "no_monitor": True, "include_log_monitor": False}
"""The parts of Ray that deploy/cluster/start-node.sh leaves out."""
NODE = {"object_store_memory": 100 * 2**20, "node_ip_address": "127.0.0.1", **AS_DEPLOYED}


def actors(kind):
    """The processes of a class of actors, which Ray names after it."""
    found = psutil.process_iter(["cmdline"])
    return [process for process in found if " ".join(process.info["cmdline"] or ()).startswith(f"ray::{kind}")]


class Nodes:
    def __init__(self, cluster, database, folder):
        self._cluster, self._database, self._folder = cluster, database, folder

    def add_worker(self):
        return self._cluster.add_node(num_cpus=1, **NODE)

    def kill(self, worker):
        """As a power cut would: the node's actors get no chance to finish anything."""
        for process in psutil.Process(worker.all_processes["raylet"][0].process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        worker.kill_all_processes(check_alive=False, allow_graceful=False)

    def gateway(self, *arguments):
        environment = {"MEETING_MONITOR_DATABASE": self._database}
        return Server(self._folder, "--ray", self._cluster.address, *arguments, env=environment)

    def refusal_of_gateway(self, **environment):
        """What a gateway that cannot start says."""
        flags = ("--port", 0, "--ray", self._cluster.address, "--database", self._database)
        done = run("serve", *flags, check=False, env=os.environ | environment, timeout=PATIENCE_SECONDS)
        assert done.returncode == 1, done.stderr
        return done.stderr


@contextmanager
def nodes(database):
    """A head with no CPUs for actors, so that it can outlive any worker."""
    check_own_network()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": os.urandom(16).hex()}
        os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_TMPDIR=folder, RAY_raylet_start_wait_time_s="120", **token)
        from ray.cluster_utils import Cluster  # it reads the environment on import

        cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 0, **NODE})
        try:
            yield Nodes(cluster, database, folder)  # the processes end with the namespace
        except BaseException:
            for log in Path(folder).glob("ray/session_latest/logs/worker*.err"):
                print(log.read_text()[-1500:], file=sys.stderr)
            raise
