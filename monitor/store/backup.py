"""Copies of the store, made and brought back while a server is using it, and its move to PostgreSQL."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection, Select, Table, delete, func, insert, select

from monitor.errors import BadInput, MonitorError, naming
from monitor.store import tables
from monitor.store.database import FILE_NAME, Database, make_folder, sole_use

MOVED_AT_ONCE = 2000


def back_up(folder: Path, target: Path) -> None:
    """One file that holds the store as it stood at one moment."""
    _check_exists(folder)
    with naming(target):
        target.touch(0o600, exist_ok=False)
    try:
        with closing(sqlite3.connect(folder / FILE_NAME)) as store:
            store.execute("VACUUM INTO ?", [str(target)])
    except sqlite3.Error as error:
        target.unlink()
        raise MonitorError(f"The backup failed: {error}") from error


def restore(backup: Path, folder: Path) -> tuple[int, int]:
    """Add the backup's meetings that the store lacks. Returns how many were added, and how many were there already.

    A store with no meetings gets its tokens and its plugins' state too. Any other would get revoked tokens back.
    """
    make_folder(folder)
    with TemporaryDirectory(dir=folder) as scratch:
        _check(backup)
        shutil.copyfile(backup, Path(scratch, FILE_NAME))  # opening it migrates it, and the backup must stay as it is
        with closing(Database(Path(scratch))) as old, closing(Database(folder)) as store, old.reading() as source:
            with store.writing() as target:
                is_new = not _count(target, tables.meetings)
                if is_new:
                    _copy(source, target, tables.tokens, select(tables.tokens).filter_by(meeting=None))
                    _copy(source, target, tables.plugin_state, select(tables.plugin_state))
                    _continue_alert_positions(source, target)
            ids = source.scalars(select(tables.meetings.c.id)).all()
            added = sum(_restore_meeting(source, store, id, is_new) for id in ids)
    return added, len(ids) - added


def move(folder: Path, url: str) -> int:
    """Copy all of a data folder's store into an empty PostgreSQL database, in one transaction."""
    _check_exists(folder)
    with (
        sole_use(folder),
        closing(Database(folder)) as old,
        closing(Database(url)) as new,
        old.reading() as source,
        new.writing() as target,
    ):
        if _count(target, tables.meetings):
            raise BadInput(f"{new.name} holds meetings already; name an empty one")
        for table in tables.metadata.sorted_tables:
            target.execute(delete(table))
            for rows in source.execute(select(table)).mappings().partitions(MOVED_AT_ONCE):
                target.execute(insert(table), [dict(row) for row in rows])
        if last := _last_alert_position(source):
            target.execute(select(func.setval(func.pg_get_serial_sequence("alerts", "position"), last)))
        return _count(target, tables.meetings)


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()


def _check_exists(folder: Path) -> None:
    if not (folder / FILE_NAME).is_file():
        raise BadInput(f"{folder} holds no meetings; name the server's folder with --data")


def _last_alert_position(sqlite: Connection) -> int:
    """The highest ever given, even if that alert has been deleted."""
    return int(sqlite.exec_driver_sql("SELECT max(seq) FROM sqlite_sequence WHERE name = 'alerts'").scalar() or 0)


def _check(backup: Path) -> None:
    try:
        with closing(sqlite3.connect(f"{backup.resolve().as_uri()}?immutable=1", uri=True)) as connection:
            connection.execute("SELECT * FROM format_version")
            (verdict,) = connection.execute("PRAGMA quick_check").fetchone()
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise BadInput(f"{backup} is not a whole backup: {verdict}")


def _continue_alert_positions(source: Connection, target: Connection) -> None:
    """The sinks' restored positions must not lie beyond the next alert."""
    position = max(_last_alert_position(source), _last_alert_position(target))
    target.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = 'alerts'")
    target.exec_driver_sql("INSERT INTO sqlite_sequence VALUES ('alerts', ?)", (position,))


def _restore_meeting(source: Connection, store: Database, id: str, with_links: bool) -> bool:
    with store.writing() as target:  # one meeting at a time, so that live ones can commit in between
        if target.scalar(select(tables.meetings.c.id).filter_by(id=id)):
            return False
        _copy(source, target, tables.meetings, select(tables.meetings).filter_by(id=id))
        for table in (tables.events, tables.memories, *[tables.tokens] * with_links):
            _copy(source, target, table, select(table).filter_by(meeting=id))
        # Old alerts go before the first position, where no sink will take them for news.
        position = min(0, target.scalar(select(func.min(tables.alerts.c.position))) or 0)
        for alert in source.execute(select(tables.alerts).filter_by(meeting=id)).mappings():
            position -= 1
            target.execute(insert(tables.alerts), {**alert, "position": position})
    return True


def _copy(source: Connection, target: Connection, table: Table, query: Select[Any]) -> None:
    if rows := [dict(row) for row in source.execute(query).mappings()]:
        target.execute(insert(table).prefix_with("OR IGNORE"), rows)
