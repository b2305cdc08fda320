"""Which of a cluster's shards runs each meeting."""

import hashlib

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert

from monitor.store import tables
from monitor.store.database import Database


class Placements:
    def __init__(self, database: Database) -> None:
        self._database = database

    def settle(self, meeting: str, shards: int) -> int:
        """The meeting's shard, chosen now among so many if it has none. It never changes, so gateways can keep it."""
        digest = _digest(meeting)
        with self._database.writing() as connection:
            first = insert(tables.placements).values(digest=digest, shard=int(digest, 16) % shards)
            connection.execute(first.on_conflict_do_nothing())
            shard: int = connection.execute(select(tables.placements.c.shard).filter_by(digest=digest)).scalar_one()
        return shard

    def of(self, meeting: str) -> int | None:
        with self._database.reading() as connection:
            shard: int | None = connection.scalar(select(tables.placements.c.shard).filter_by(digest=_digest(meeting)))
        return shard

    def count_shards(self) -> int:
        with self._database.reading() as connection:
            highest = connection.scalar(select(func.max(tables.placements.c.shard)))
        return 0 if highest is None else int(highest) + 1


def _digest(meeting: str) -> str:
    return hashlib.sha256(meeting.encode()).hexdigest()  # a row outlives its meeting, and its id must not
