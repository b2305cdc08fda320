import socket

import pytest

from monitor import MonitorError
from monitor.cluster.actors import connected
from tests.cluster.scenario import play


def test_a_cluster_survives_a_worker_and_a_gateway(postgres, tmp_path):
    """The steps and their checks are in scenario.py."""
    play(postgres.new_database(), tmp_path)


@pytest.mark.parametrize("token", ["“pasted”", "two\nlines"])
def test_a_token_that_would_crash_ray_is_refused_first(monkeypatch, token):
    monkeypatch.setenv("RAY_AUTH_TOKEN", token)
    with socket.socket() as deaf:  # nothing answers, so Ray cannot start outside a network of its own
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(MonitorError, match="printable ASCII"), connected(f"127.0.0.1:{deaf.getsockname()[1]}"):
            pass
