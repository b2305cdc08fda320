import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import select
from sqlalchemy.event import listen

from monitor import MonitorError
from monitor.analyzer import Finding
from monitor.errors import Busy
from monitor.parsing import parse_events
from monitor.plugin import Access
from monitor.policy import Notice, Rule, Signal
from monitor.rooms.durable import DurableMeeting
from monitor.store import Store, tables
from monitor.store.backup import move
from monitor.store.database import FILE_NAME, Database
from monitor.store.overview import Scope
from monitor.toolkit import Toolkit
from tests.monitor.toys import NO_MODEL, Pets, talk, toy_meeting
from tests.support import eventually


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    return tmp_path / "data" if request.param == "sqlite" else request.getfixturevalue("postgres").new_database()


@pytest.fixture
def store(location):
    with closing(Store(location)) as opened:
        yield opened


only_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
only_postgresql = pytest.mark.parametrize("location", ["postgresql"], indirect=True)


def load(store, id="m", analyzer=Pets):
    return DurableMeeting(id, store, store.load(id), Toolkit(NO_MODEL, [analyzer]), most_in_workspace=10)


def accept(meeting, *events):
    return meeting.accept(parse_events(events))


def result(meeting):
    return meeting.engine.since(0).as_result("")


def test_the_migrations_build_todays_tables(location):
    with closing(Database(location)) as database, database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "format_version"})
        assert compare_metadata(context, tables.metadata) == []


def test_a_later_format_or_a_damaged_file_is_refused_and_left_alone(tmp_path):
    Store(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        connection.execute("UPDATE format_version SET version_num = '999'")
    with pytest.raises(MonitorError, match="later release"):
        Store(tmp_path)
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.raises(MonitorError, match="cannot be opened"):
        Store(tmp_path / "other")
    assert (tmp_path / "other" / FILE_NAME).read_bytes() == b"not a database" * 100


@only_sqlite
def test_the_data_is_private_to_its_owner(store, tmp_path):
    accept(load(store), *talk("work"))
    assert {path.stat().st_mode & 0o077 for path in (tmp_path / "data", *(tmp_path / "data").iterdir())} == {0}


@settings(max_examples=12)
@given(said=st.lists(st.sampled_from(["cat", "work"]), min_size=3, max_size=12), chance=st.randoms())
def test_a_restart_at_any_point_changes_nothing(store, said, chance):
    events = talk(*said)
    events += [
        {**events[1], "text": "cat", "revision": 1},
        {"type": "delete", "id": "2"},
        {"text": "untimed", "end": 500},
    ]
    chance.shuffle(events)
    steady = load(store, "steady")
    for event in [*events, {"type": "end"}]:
        update, expected = accept(load(store), event), accept(steady, event)
        assert (update.alerts, update.changed_alerts) == (expected.alerts, expected.changed_alerts)
    assert result(load(store)) == result(steady)
    store.delete("steady")
    store.delete("m")


def test_live_talk_goes_on_during_a_long_refold_which_a_restart_finishes(store):
    events = talk("cat", "cat", *["work"] * 600)
    meeting = load(store)
    accept(meeting, *events)
    events[0] = {**events[0], "text": "work", "revision": 1}
    assert [row["text"] for row in accept(meeting, events[0]).utterances] == ["work"]
    events += talk("cat", "cat", first=602)
    assert len(accept(meeting, *events[-2:]).alerts) == 1
    assert meeting.engine.is_stale

    expected = toy_meeting()
    expected.feed_all(events)
    restarted = load(store)
    while restarted.engine.is_stale:
        assert accept(restarted).alerts == []
    assert result(restarted)["utterances"] == expected.result()["utterances"]
    assert [alert["status"] for alert in result(restarted)["alerts"]] == ["withdrawn", "active"]


def test_stored_alerts_outlive_a_change_of_model(store):
    class Lenient(Pets):
        def hear(self, turn):
            return None

    accept(load(store), *talk("cat", "cat", "work"))
    before = result(load(store))["alerts"]
    later = load(store, analyzer=Lenient)
    accept(later, *talk("work", first=3))
    assert result(later)["alerts"] == before != []


@only_sqlite
def test_deleted_words_leave_the_disk(store, tmp_path):
    def on_disk():
        return b"".join(path.read_bytes() for path in (tmp_path / "data").iterdir())

    meeting = load(store)
    events = talk("cat zebrafish", "cat quokka")
    accept(meeting, *events)
    accept(meeting, {**events[0], "text": "cat zebrafishes", "revision": 1})
    assert b"zebrafish" in on_disk()
    accept(meeting, {"type": "delete", "id": "0"})
    assert b"zebrafish" not in on_disk()
    assert b"quokka" in on_disk()
    store.delete("m")
    assert b"quokka" not in on_disk()


def test_alerts_of_all_meetings_are_read_from_a_position(store):
    for id in ("one", "two"):
        accept(load(store, id), *talk("cat", "cat"))
    first, second = store.alerts_after(0, 10)
    assert (first.meeting, store.alerts_after(first.position, 10)) == ("one", [second])
    store.delete("two")
    accept(load(store, "three"), *talk("cat", "cat"))
    assert [filed.meeting for filed in store.alerts_after(second.position, 10)] == ["three"]


@pytest.mark.parametrize("value", [5, 0.5, "7", False, [], {"position": 1}, None])
def test_a_plugins_state_comes_back_as_it_was_saved(store, value):
    store.save_state("key", value)
    assert store.load_state("key") == value


def test_an_empty_batch_creates_no_meeting(store):
    accept(load(store))
    assert store.count() == 0


def test_a_deleted_opening_post_leaves_the_anchor_too(store):
    meeting = load(store)
    accept(meeting, {"type": "meeting", "kind": "forum", "anchor": "Title\nzebrafish"}, *talk("zebrafish", "work"))
    accept(meeting, {"type": "tick", "time": 1, "anchor": 5})
    assert accept(meeting, {"type": "delete", "id": "0"}).meeting["anchor"] == "Title"
    assert "zebrafish" not in str(store.events("m"))
    assert result(load(store)) == result(meeting)


@only_sqlite
def test_words_deleted_during_a_long_read_leave_the_disk_after_it(store, location):
    meeting = load(store)
    accept(meeting, *talk("zebrafish"))
    with closing(sqlite3.connect(location / FILE_NAME, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM events").fetchall()
        accept(meeting, {"type": "delete", "id": "0"})
    store.finish_purge()
    assert b"zebrafish" not in b"".join(path.read_bytes() for path in location.iterdir())


def test_retention_spares_a_meeting_that_has_been_used_meanwhile(store):
    accept(load(store), *talk("work"))
    with pytest.raises(MonitorError):
        store.delete("m", unchanged_since=1e9)
    assert store.count() == 1


def test_a_transaction_that_fails_leaves_nothing(store, location):
    store.save_state("kept", 1)
    with closing(Database(location)) as database, pytest.raises(KeyError), database.writing() as connection:
        connection.execute(tables.plugin_state.delete())
        raise KeyError
    assert store.load_state("kept") == 1


def test_any_text_is_kept_as_it_is(store):
    text = "nul \0 quote ' emoji \U0001f600"
    accept(load(store), {"text": text, "mine": text})
    assert store.events("m")[-1].text == store.events("m")[-1].mine == text


@pytest.mark.parametrize("texts", [["stale"], ["stale", "stale"]], ids=["one event", "several"])
def test_a_writer_that_has_been_replaced_cannot_write(store, location, texts):
    store.claim("shard")
    stale = load(store)
    accept(stale, *talk("work"))
    with closing(Store(location)) as successor:
        successor.claim("shard")
        with pytest.raises(Busy, match="taken over"):
            accept(stale, *talk(*texts, first=1))
        assert successor.overview.seq("m") == 1
        accept(load(successor), *talk("fresh", first=1))
        assert [row["text"] for row in result(load(successor))["utterances"]] == ["work", "fresh"]


@only_postgresql
def test_a_write_that_meets_a_takeover_waits_for_it_and_fails(store, location):
    store.claim("shard")
    stale = load(store)
    accept(stale, *talk("work"))
    with ThreadPoolExecutor() as pool, psycopg.connect(location) as successor:
        successor.execute("DELETE FROM leases")
        writing = pool.submit(accept, stale, *talk("stale", first=1))
        eventually(lambda: writing.done() or successor.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
        successor.commit()
        with pytest.raises(Busy, match="taken over"):
            writing.result()


@only_postgresql
def test_one_event_is_stored_in_one_statement_and_as_a_transaction_would(store, location):
    statements, events = [], [*talk("work", "nul \0"), {"id": "untimed", "text": "more"}]
    with closing(Store(location)) as holder:
        holder.claim("shard")
        plain, quick = load(store, "plain"), load(holder, "quick")
        for meeting in (plain, quick):
            accept(meeting, {"type": "meeting"})
        listen(holder._database._engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
        for one in events:
            for meeting in (plain, quick):
                meeting.accept(parse_events([one]), live=False)
    assert len(statements) == len(events)
    plain, quick = store.load("plain"), store.load("quick")
    assert (quick.records, quick.bookmark) == (plain.records, plain.bookmark)
    assert [row["utterances"] for row in store.overview.meetings(Scope(None))] == [3, 3]


@only_sqlite
def test_a_store_moves_to_postgresql_whole(store, location, postgres):
    def rows(location):
        with closing(Database(location)) as database, database.reading() as connection:
            return [
                connection.execute(select(table).order_by(*table.primary_key)).all()
                for table in tables.metadata.sorted_tables
            ]

    for id in ("m", "team~m", "gone"):
        accept(load(store, id), *talk("cat", "cat"))
    position = store.last_alert_position()
    store.delete("gone")
    store.save_state("sink", position)
    store.tokens.create(Access("view", "m"))
    url = postgres.new_database()
    assert move(location, url) == 2
    assert rows(url) == rows(location)
    with pytest.raises(MonitorError, match="holds meetings already"):
        move(location, url)
    with closing(Store(url)) as moved:
        accept(load(moved, "new"), *talk("cat", "cat"))
        assert [filed.meeting for filed in moved.alerts_after(position, 10)] == ["new"]


def test_a_nul_in_an_alert_does_not_break_queries_across_meetings(store):
    class Garbled(Pets):
        def hear(self, turn):
            return Finding(signals=[Signal("pets", 1, Rule(), lambda: Notice("a\0b \\u0000", "Next"))])

    accept(load(store, analyzer=Garbled), *talk("cat"))
    assert store.overview.unreviewed_alerts(Scope(None), 10)[0]["alert"]["message"] == "ab \\u0000"
