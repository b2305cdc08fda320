"""Links that give one role in one meeting. Only a hash of each token is kept."""

import hashlib
import secrets

from sqlalchemy import delete, insert, select

from monitor.errors import NotFound
from monitor.events import Role
from monitor.plugin import Access
from monitor.store import tables
from monitor.store.database import Database

_ACCESS = select(tables.links.c.role, tables.links.c.meeting, tables.links.c.id, tables.links.c.name)


class Links:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, meeting: str, role: Role, name: str | None) -> tuple[Access, str]:
        """Returns the link, and its token, which cannot be looked up again."""
        id, token = secrets.token_hex(8), secrets.token_urlsafe(24)
        with self._database.writing() as connection:
            if not connection.scalar(select(tables.meetings.c.id).filter_by(id=meeting)):
                raise NotFound(f"there is no meeting {meeting}")
            row = {"id": id, "meeting": meeting, "token_hash": _hash(token), "role": role, "name": name}
            connection.execute(insert(tables.links), row)
        return Access(role, meeting, id, name), token

    def find(self, token: str) -> Access | None:
        with self._database.reading() as connection:
            row = connection.execute(_ACCESS.where(tables.links.c.token_hash == _hash(token))).first()
        return Access(*row) if row else None

    def of(self, meeting: str) -> list[Access]:
        with self._database.reading() as connection:
            return [Access(*row) for row in connection.execute(_ACCESS.where(tables.links.c.meeting == meeting))]

    def revoke(self, meeting: str, id: str) -> None:
        with self._database.writing() as connection:
            if not connection.execute(delete(tables.links).filter_by(meeting=meeting, id=id)).rowcount:
                raise NotFound(f"this meeting has no link {id}")


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
