"""Opens the SQLite file, brings its format up to date, and hands out transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError, IntegrityError, OperationalError

from monitor.errors import Busy, MonitorError

FILE_NAME = "meetings.sqlite3"
PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",  # an acknowledged event survives a power cut too
    "foreign_keys=ON",
    "secure_delete=ON",  # deleted text is overwritten
)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(folder.iterdir()):  # one that holds other things may be shared on purpose
            folder.chmod(0o700)
        (folder / FILE_NAME).touch(0o600)  # SQLite gives its side files the same permissions
    except OSError as error:
        raise MonitorError(f"The data folder {folder} cannot be used: {error.strerror}") from error


class Database:
    def __init__(self, folder: Path) -> None:
        make_folder(folder)
        path = folder / FILE_NAME
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            json_serializer=lambda value: orjson.dumps(value).decode(),
            json_deserializer=orjson.loads,
            hide_parameters=True,  # errors must not quote the transcript
        )
        event.listen(self._engine, "connect", _prepare)
        # SQLite makes a second writer poll with sleeps; a lock hands over at once.
        self._writer = threading.Lock()
        self.last_write_failed = False
        try:
            self._migrate(path)
        except DatabaseError as error:
            raise MonitorError(f"{path} cannot be opened: {error.orig}") from error

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        try:
            with self._writer, self._engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
        except (OperationalError, IntegrityError) as error:  # the latter if a restore has just brought the meeting
            self.last_write_failed = True
            raise Busy(f"the store cannot be written to ({error.orig}), so nothing was accepted") from error
        self.last_write_failed = False

    def purge(self) -> None:
        """Empty the write-ahead log, which still holds what has just been deleted."""
        # On a full disk this fails. The deletion stands, and the next checkpoint clears the log.
        with suppress(OperationalError), self._writer, self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self, path: Path) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        with self.writing() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "monitor.store:migrations")
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise MonitorError(f"{path} was written by a later release; upgrade meeting-monitor") from error


def _prepare(connection: sqlite3.Connection, record: object) -> None:
    connection.isolation_level = None  # the driver's own transactions leave out reads and changes of schema
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
