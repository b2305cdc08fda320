import os

import pytest
from hypothesis import HealthCheck, settings

from tests import postgres as postgres_server
from tests.support import Server

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("monitor.testing")

for variable in [name for name in os.environ if name.startswith("MEETING_MONITOR_")]:
    del os.environ[variable]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real server for all tests that can share it. Give each meeting an id of its own, with `meeting_id`."""
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    with postgres_server.postgres() as running:
        yield running


@pytest.fixture
def meeting_id():
    return f"m{os.urandom(6).hex()}"
