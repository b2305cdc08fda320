"""Read-only questions across meetings. None of them loads a meeting."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from sqlalchemy import Select, case, func, or_, select

from monitor.analyzer import Json
from monitor.events import Kind
from monitor.store import tables
from monitor.store.database import Database

AnySelect: TypeAlias = "Select[*tuple[Any, ...]]"

_MEETINGS, _ALERTS = tables.meetings.c, tables.alerts.c
_TITLE, _KIND, _GROUP, _COACH = (_MEETINGS.summary[name].as_string() for name in ("title", "kind", "group", "coach"))
_SERIES = func.coalesce(_GROUP, _TITLE)
_ALERT_KIND, _STATUS, _SEVERITY = (_ALERTS.body["alert", name].as_string() for name in ("kind", "status", "severity"))
_SEEN, _WRONG = (_ALERTS.body["alert", name].as_boolean() for name in ("acknowledged", "wrong"))


@dataclass(frozen=True)
class Scope:
    """Which meetings are asked about. What is not set does not narrow it."""

    workspace: str | None
    kind: Kind | None = None
    series: str | None = None
    """A group, or the title of meetings that have no group."""
    search: str | None = None

    def narrow(self, query: AnySelect) -> AnySelect:
        for column, wanted in ((_MEETINGS.workspace, self.workspace), (_KIND, self.kind), (_SERIES, self.series)):
            query = query.where(column == wanted) if wanted else query
        if self.search:
            names = (_TITLE, _GROUP, _COACH, _MEETINGS.id)
            query = query.where(or_(*(name.icontains(self.search, autoescape=True) for name in names)))
        return query


class Overview:
    def __init__(self, database: Database) -> None:
        self._database = database

    def meetings(
        self, scope: Scope, limit: int | None = None, ended: bool | None = None, offset: int = 0
    ) -> list[Json]:
        """Summaries, the most recently changed first."""
        query = select(_MEETINGS.id, _MEETINGS.created, _MEETINGS.updated, _MEETINGS.summary)
        query = query if ended is None else query.filter_by(ended=ended)
        rows = self._rows(query.order_by(_MEETINGS.updated.desc()).limit(limit).offset(offset), scope)
        return [row.pop("summary") | row for row in rows]

    def seq(self, meeting: str) -> int:
        """The number of a meeting's last update, or 0 if there is no such meeting."""
        with self._database.reading() as connection:
            return connection.scalar(select(_MEETINGS.bookmark["seq"].as_integer()).filter_by(id=meeting)) or 0

    def series(self, scope: Scope, limit: int) -> list[Json]:
        """Groups, and titles that recur, the most recently changed first."""
        query = select(_SERIES.label("name"), func.count().label("meetings")).where(_SERIES.is_not(None))
        query = query.group_by("name").having((func.count() > 1) | (func.count(_GROUP) > 0))
        return self._rows(query.order_by(func.max(_MEETINGS.updated).desc()).limit(limit), scope)

    def unreviewed_alerts(self, scope: Scope, limit: int) -> list[Json]:
        """The oldest first, and quiet ones last."""
        query = select(_ALERTS.meeting, _TITLE.label("title"), _ALERTS.body["alert"].label("alert"))
        query = query.join_from(tables.alerts, tables.meetings).where(_STATUS != "withdrawn", ~_SEEN)
        return self._rows(query.order_by(_SEVERITY == "info", _ALERTS.position).limit(limit), scope)

    def alert_kinds(self, scope: Scope) -> list[Json]:
        """For each kind of alert, how many were raised, seen, and marked wrong."""
        seen, wrong = (func.count(case((flag, 1))) for flag in (_SEEN, _WRONG))
        query = select(
            _ALERT_KIND.label("kind"), func.count().label("raised"), seen.label("seen"), wrong.label("wrong")
        )
        query = query.join_from(tables.alerts, tables.meetings).where((_STATUS != "withdrawn") | _WRONG)
        return self._rows(query.group_by("kind").order_by("kind"), scope)

    def _rows(self, query: AnySelect, scope: Scope) -> list[Json]:
        with self._database.reading() as connection:
            rows = connection.execute(scope.narrow(query))
            names = [*map(str, rows.keys())]  # orjson refuses SQLAlchemy's subclass of str as a key
            return [dict(zip(names, row, strict=True)) for row in rows]
