"""Nearly every commit adds one event and nothing else. On PostgreSQL, one statement does that and checks the lease."""

from typing import Any

from sqlalchemy import BindParameter, Column, bindparam, insert, select, update

from monitor.analyzer import Json
from monitor.store import tables
from monitor.store.database import HOLDS_LEASE

_PREFIX = "new_"  # SQLAlchemy keeps columns' own names for itself


def append_values(by_column: Json) -> Json:
    return {_PREFIX + name: value for name, value in by_column.items()}


def _value(column: Column[Any]) -> BindParameter[Any]:
    return bindparam(_PREFIX + column.name, type_=column.type)


_CHANGING = [column for column in tables.meetings.c if column.name not in ("id", "workspace", "created")]
_UPDATED = (
    update(tables.meetings)
    .where(tables.meetings.c.id == _value(tables.events.c.meeting), HOLDS_LEASE)
    .values({column: _value(column) for column in _CHANGING})
    .returning(tables.meetings.c.id)
    .cte()
)
APPEND = (
    insert(tables.events)
    .from_select(list(tables.events.c), select(*map(_value, tables.events.c)).select_from(_UPDATED))
    .returning(tables.events.c.position)
)
