from monitor import Settings
from monitor.cli.hosting import leaving_nothing

TABLES = {
    "mqtt": {"host": "127.0.0.1", "client_id": "monitor"},
    "forums": {"enabled": False, "watch": ["http://127.0.0.1/latest"]},
    "speech": {"model": "tiny"},
    "drift": {"sensitivity": "high"},
}


def test_a_temporary_store_is_connected_to_nothing():
    with leaving_nothing(Settings(**TABLES), None) as settings:
        assert {name: settings.table(name) for name in TABLES} == TABLES | {"mqtt": {}, "forums": {"enabled": False}}
    assert not settings.data.exists()


def test_a_store_that_is_kept_keeps_its_connections(tmp_path):
    with leaving_nothing(Settings(**TABLES), tmp_path) as settings:
        assert {name: settings.table(name) for name in TABLES} == TABLES
