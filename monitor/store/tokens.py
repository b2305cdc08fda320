"""Tokens for a workspace, and links that give one role in one meeting. Only a hash of each is kept."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import delete, insert, select

from monitor.errors import NotFound, TooLarge
from monitor.plugin import Access
from monitor.store import tables
from monitor.store.database import Database

MAX_LINKS = 2000

_tokens = tables.tokens
_ACCESS = select(_tokens.c.role, _tokens.c.meeting, _tokens.c.id, _tokens.c.name, _tokens.c.workspace)


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, access: Access) -> tuple[Access, str]:
        """Returns the access with its id, and its token, which cannot be looked up again."""
        if access.meeting and len(self.of(access.meeting)) >= MAX_LINKS:
            raise TooLarge(f"a meeting can have at most {MAX_LINKS:,} links")
        id, token = secrets.token_hex(8), secrets.token_urlsafe(24)
        row = {"role": access.role, "meeting": access.meeting, "name": access.name, "workspace": access.workspace}
        with self._database.writing() as connection:
            if access.meeting and not connection.scalar(select(tables.meetings.c.id).filter_by(id=access.meeting)):
                raise NotFound(f"there is no meeting {access.meeting}")
            connection.execute(insert(_tokens), {"id": id, "hash": _hash(token), **row})
        return replace(access, link=id), token

    def find(self, token: str) -> Access | None:
        with self._database.reading() as connection:
            row = connection.execute(_ACCESS.where(_tokens.c.hash == _hash(token))).first()
        return Access(*row) if row else None

    def of(self, meeting: str | None) -> list[Access]:
        """A meeting's links or, for None, the tokens of workspaces and the generated admin tokens."""
        with self._database.reading() as connection:
            return [Access(*row) for row in connection.execute(_ACCESS.where(_tokens.c.meeting == meeting))]

    def existing(self, ids: Collection[str]) -> set[str]:
        with self._database.reading() as connection:
            return set(connection.scalars(select(_tokens.c.id).where(_tokens.c.id.in_(ids))))

    def revoke(self, meeting: str | None, id: str) -> None:
        with self._database.writing() as connection:
            if not connection.execute(delete(_tokens).filter_by(meeting=meeting, id=id)).rowcount:
                raise NotFound(f"there is no such link or token: {id}")


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
