"""Each file of stores/ is a store as one format wrote it, beside the results that it gave. Never change them."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from monitor.store.database import FILE_NAME
from tests.support import Server

SAID = ("id", "speaker", "text", "start", "end")


@pytest.mark.parametrize("dump", sorted(Path(__file__).with_name("stores").glob("*.sql")), ids=lambda path: path.stem)
def test_a_store_of_each_format_opens_whole(dump, tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))
    expected = json.loads(dump.with_suffix(".json").read_text(encoding="utf-8"))
    with Server(tmp_path) as server:
        assert {meeting["id"] for meeting in server.http.get("/api/meetings").json()} == set(expected["meetings"])
        for id, then in expected["meetings"].items():
            now = server.result(id)
            assert [[row[name] for name in SAID] for row in now["utterances"]] == then["utterances"]
            kept = now["alerts"][: len(then["alerts"])]  # an open meeting's deadline has passed since
            for alert, old in zip(kept, then["alerts"], strict=True):
                assert old.items() <= alert.items()
            assert "failed" not in [state["status"] for state in now["analyzers"].values()]
        assert server.result("team~planning", expected["link"])["utterances"]
        assert server.result("team~planning")["decisions"]["polls"]
        server.send("planning", {"text": "One more thing."}, expected["workspace_token"])
