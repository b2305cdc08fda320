"""Opens SQLite or PostgreSQL, brings its format up to date, and hands out transactions."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock, Timeout
from sqlalchemy import (
    URL,
    Connection,
    Executable,
    bindparam,
    create_engine,
    delete,
    event,
    func,
    insert,
    make_url,
    select,
)
from sqlalchemy.exc import ArgumentError, DatabaseError, DataError, IntegrityError, OperationalError

from monitor.errors import BadInput, Busy, MonitorError
from monitor.store import tables

FILE_NAME = "meetings.sqlite3"
PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",  # an acknowledged event survives a power cut too
    "foreign_keys=ON",
    "secure_delete=ON",  # deleted text is overwritten
)
PURGE_WAIT_MS, WRITE_WAIT_MS = 20, 5000
ADVISORY_LOCK = 0x6D6D6F6E
TAKEN_OVER = "another worker has taken over; send again shortly"
HOLDS_LEASE = (
    select(tables.leases.c.name)
    .filter_by(name=bindparam("lease"), holder=bindparam("holder"))
    .with_for_update(read=True)
    .exists()
)
"""The row stays locked until the commit, so a new holder starts only after this write or instead of it."""

Location = Path | str
"""A data folder, or a PostgreSQL URL."""


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(folder.iterdir()):  # one that holds other things may be shared on purpose
            folder.chmod(0o700)
        if not (folder / FILE_NAME).exists():
            (folder / FILE_NAME).touch(0o600)  # SQLite gives its side files the same permissions
    except OSError as error:
        raise MonitorError(f"The data folder {folder} cannot be used: {error.strerror}") from error


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    try:
        lock = FileLock(folder / "server.lock").acquire(blocking=False)
    except Timeout as error:
        raise MonitorError(f"Another server is using {folder}. Stop it, or choose another --data.") from error
    with lock:
        yield


class Database:
    def __init__(self, location: Location) -> None:
        self.is_sqlite = isinstance(location, Path)
        url = _url(location)
        self.name = url.database if self.is_sqlite else f"The database {url.database}"
        try:
            self._engine = create_engine(
                url,
                json_serializer=lambda value: orjson.dumps(value).decode(),
                json_deserializer=orjson.loads,
                hide_parameters=True,  # errors must not quote the transcript
            )
        except ImportError as error:
            raise MonitorError("PostgreSQL needs the extra `cluster`: pip install '.[cluster]'") from error
        event.listen(self._engine, "connect", _prepare_sqlite if self.is_sqlite else _prepare_postgresql)
        # SQLite makes a second writer poll with sleeps; a lock hands over at once.
        self._writer: AbstractContextManager[object] = threading.Lock() if self.is_sqlite else nullcontext()
        self._lease: dict[str, str] = {}
        self.last_write_failed = False
        self.owes_purge = self.is_sqlite  # the last run may have been killed before one
        try:
            self._migrate()
        except DatabaseError as error:
            raise MonitorError(f"{self.name} cannot be opened: {error.orig}") from error

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """All that is read in the block is of one moment."""
        with _refusing("read"), self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._connected_to_write() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN")
            if self._lease and not connection.scalar(select(HOLDS_LEASE), self._lease):
                raise Busy(TAKEN_OVER)
            yield connection

    @property
    def can_write_at_once(self) -> bool:
        return not self.is_sqlite and bool(self._lease)

    def write_at_once(self, statement: Executable, values: Mapping[str, object]) -> None:
        """In one exchange with PostgreSQL. The statement must change rows if `HOLDS_LEASE`, and none if not."""
        with self._connected_to_write() as connection:
            if connection.scalar(statement, {**values, **self._lease}) is None:
                raise Busy(TAKEN_OVER)

    def exclude_others(self, connection: Connection) -> None:
        """Until this transaction ends, others that call this wait. SQLite has one writer at a time anyway."""
        if not self.is_sqlite:
            connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK)))

    def claim(self, name: str) -> None:
        """Take over from whoever claimed this name before, whose writes fail from now on."""
        holder = secrets.token_hex(8)
        with self.writing() as connection:
            connection.execute(delete(tables.leases).filter_by(name=name))
            connection.execute(insert(tables.leases), {"name": name, "holder": holder})
        self._lease = {"lease": name, "holder": holder}

    def purge(self) -> None:
        """Empty SQLite's write-ahead log, which still holds what has just been deleted.

        A long read or a full disk prevents it, and it is then owed: waiting here would hold up every writer.
        """
        self.owes_purge = self.is_sqlite
        if self.is_sqlite:
            with suppress(OperationalError), self._writer, self._engine.connect() as connection:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={PURGE_WAIT_MS}")
                try:
                    self.owes_purge = bool(connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar())
                finally:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout={WRITE_WAIT_MS}")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _connected_to_write(self) -> Iterator[Connection]:
        try:
            with _refusing("written to"), self._writer, self._engine.begin() as connection:
                yield connection
        except Busy:
            self.last_write_failed = True
            raise
        self.last_write_failed = False

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        with self.writing() as connection:
            self.exclude_others(connection)
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "monitor.store:migrations")
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise MonitorError(f"{self.name} was written by a later release; upgrade meeting-monitor") from error


def _url(location: Location) -> URL:
    if isinstance(location, Path):
        make_folder(location)
        return URL.create("sqlite", database=str(location / FILE_NAME))
    with suppress(ArgumentError, ValueError):
        if (url := make_url(location)).get_backend_name() in ("postgresql", "postgres"):
            return url.set(drivername="postgresql+psycopg")
    raise BadInput("database: must be a URL such as postgresql://user:password@host/name")


def _prepare_sqlite(connection: sqlite3.Connection, record: object) -> None:
    connection.isolation_level = None  # the driver's own transactions leave out reads and changes of schema
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _prepare_postgresql(connection: Any, record: object) -> None:
    connection.autocommit = True  # we begin transactions ourselves, and a lone statement needs none


@contextmanager
def _refusing(verb: str) -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        raise Busy(f"the store cannot be {verb} now: {str(error.orig).splitlines()[0]}") from error
    except IntegrityError as error:  # a restore has just brought this meeting
        raise Busy("the meeting has changed in the store; send again") from error
    except DataError as error:
        raise BadInput("a name or an id holds a character that the store cannot hold") from error
