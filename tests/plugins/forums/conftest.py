import pytest

from tests.plugins.forums.forum import Forum


@pytest.fixture
def forum():
    with Forum() as server:
        yield server
