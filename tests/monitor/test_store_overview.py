from contextlib import closing

import pytest

from monitor import Settings
from monitor.analyzers.adherence import Adherence
from monitor.parsing import parse_events
from monitor.rooms.durable import DurableMeeting
from monitor.store import Store
from monitor.store.overview import Scope
from monitor.toolkit import Toolkit
from tests.calls import FORBIDDEN, call


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_every_question_runs_on_both_databases(request, tmp_path, database):
    location = tmp_path if database == "sqlite" else request.getfixturevalue("postgres").new_database()
    toolkit, scope = Toolkit(Settings(model="none"), [Adherence]), Scope("a_")
    with closing(Store(location)) as store:
        for id in ("a_~1", "a_~2", "ab~1"):
            meeting = DurableMeeting(id, store, None, toolkit, most_in_workspace=10)
            meeting.accept(parse_events(call(FORBIDDEN, title="Weekly")))
            if id == "a_~2":
                meeting.accept(parse_events([{"type": "acknowledge", "alert": "1", "wrong": True}, {"type": "end"}]))
        overview = store.overview
        assert [row["id"] for row in overview.meetings(Scope("a_", "coaching", "Weekly", "EEK"), 9, False)] == ["a_~1"]
        assert (overview.seq("a_~2"), overview.seq("none")) == (2, 0)
        assert overview.series(scope, 9) == [{"name": "Weekly", "meetings": 2}]
        waiting = [row for row in overview.unreviewed_alerts(scope, 9) if row["alert"]["id"] == "1"]
        assert [(row["meeting"], row["title"]) for row in waiting] == [("a_~1", "Weekly")]
        assert overview.alert_kinds(scope)[0] == {"kind": "forbidden_phrase", "raised": 2, "seen": 1, "wrong": 1}
