"""Meetings' logs and alert histories."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import orjson
from pydantic import TypeAdapter
from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from monitor.alerts import FiledAlert, Raised
from monitor.analyzer import Json
from monitor.engine import Bookmark, Change
from monitor.errors import MonitorError, NotFound
from monitor.events import Delete, Event, Utterance
from monitor.parsing import dump_event, installed_vocabulary
from monitor.store import tables
from monitor.store.append import APPEND, append_values
from monitor.store.database import Database, Location
from monitor.store.overview import Overview
from monitor.store.placements import Placements
from monitor.store.tokens import Tokens
from monitor.transcript import Record, anchor_without
from monitor.workspaces import workspace_of

MAX_RECALLED = 500
# A deleted utterance keeps these, because the places of other events depend on them.
TOMBSTONE_FIELDS = ("type", "id", "start", "end", "revision")

_UPDATE_MEETING = update(tables.meetings).where(tables.meetings.c.id == bindparam("meeting"))
_RAISED, _BOOKMARK = TypeAdapter(Raised), TypeAdapter(Bookmark)
_ESCAPED_NUL = re.compile(rb"(\\\\)|\\u0000")
_INSERT_EVENTS = insert(tables.events)


@dataclass(frozen=True)
class Stored:
    records: list[Record]
    alerts: list[Raised]
    bookmark: Bookmark
    updated: float


class Store:
    def __init__(self, location: Location) -> None:
        """Opens the store, and creates it if need be."""
        self._database = Database(location)
        self.placements = Placements(self._database)
        self.overview = Overview(self._database)
        self.tokens = Tokens(self._database)

    def close(self) -> None:
        self._database.close()

    def claim(self, name: str) -> None:
        """Take over from whoever claimed this name before, whose writes fail from now on."""
        self._database.claim(name)

    def check_writable(self) -> None:
        """Raises `Busy` from a failed write until writing works again."""
        if self._database.last_write_failed:
            self.save_state("store.probe", time.time())

    def check_integrity(self) -> None:
        """PostgreSQL checks its own pages as it reads them."""
        with self._database.reading() as connection:
            if (
                self._database.is_sqlite
                and (verdict := connection.exec_driver_sql("PRAGMA quick_check").scalar()) != "ok"
            ):
                raise MonitorError(f"the store is damaged ({verdict}); restore a backup into a new folder")

    def count(self, workspace: str | None = None) -> int:
        query = select(func.count()).select_from(tables.meetings)
        with self._database.reading() as connection:
            return connection.scalar(query.filter_by(workspace=workspace) if workspace else query) or 0

    def unchanged_since(self, moment: float) -> list[str]:
        with self._database.reading() as connection:
            return list(connection.scalars(select(tables.meetings.c.id).where(tables.meetings.c.updated < moment)))

    def due(self) -> dict[str, float]:
        """When each meeting that has a deadline or an unfinished refold needs tending, in Unix time."""
        meetings = tables.meetings.c
        with self._database.reading() as connection:
            return {
                row.id: row.due for row in connection.execute(select(meetings.id, meetings.due).where(meetings.due > 0))
            }

    def finish_purge(self) -> None:
        if self._database.owes_purge:
            self._database.purge()

    def commit(self, meeting: str, change: Change, bookmark: Bookmark, summary: Json, due: float | None = None) -> None:
        """All of a change or none of it, so that a restart finds the alerts of every event in the log."""
        now = time.time()
        row = {
            "updated": now,
            "bookmark": bookmark,
            "summary": _searchable(summary),
            "ended": summary["ended"],
            "due": due,
        }
        deleted = [record.event.id for record in change.records if isinstance(record.event, Delete)]
        events = [_event_row(meeting, record) for record in change.records]
        only_appends = bookmark.seq > 1 and not (deleted or change.alerts) and change.memories is None
        if only_appends and len(events) == 1 and self._database.can_write_at_once:
            self._database.write_at_once(APPEND, append_values(row | events[0]))
            return
        with self._database.writing() as connection:
            if bookmark.seq == 1:
                connection.execute(
                    insert(tables.meetings), {"id": meeting, "workspace": workspace_of(meeting), "created": now, **row}
                )
            else:
                connection.execute(_UPDATE_MEETING, {"meeting": meeting, **row})
            if events:
                connection.execute(_INSERT_EVENTS, events)
            texts = [text for id in deleted for text in _erase(connection, meeting, id)]
            if texts and summary["kind"] == "forum":
                _erase_from_anchors(connection, meeting, texts)
            if change.update.alerts:
                self._database.exclude_others(connection)  # sinks rely on positions becoming visible in order
            for item in change.alerts:
                key = {"meeting": meeting, "number": int(item.alert.id)}
                if item.raised == bookmark.seq:
                    connection.execute(insert(tables.alerts), {**key, "body": _searchable(item)})
                else:
                    connection.execute(update(tables.alerts).filter_by(**key), {"body": _searchable(item)})
            if change.memories is not None:
                _replace_memories(connection, meeting, change.memories)
        if deleted:
            self._database.purge()

    def load(self, meeting: str) -> Stored | None:
        with self._database.reading() as connection:
            row = connection.execute(select(tables.meetings).filter_by(id=meeting)).first()
            if row is None:
                return None
            events = connection.execute(select(tables.events).filter_by(meeting=meeting).order_by("position")).all()
            alerts = connection.execute(select(tables.alerts).filter_by(meeting=meeting).order_by("number")).all()
        return Stored(
            [Record(event.position, event.seq, _event(event.body), event.arrived) for event in events],
            [_RAISED.validate_python(alert.body) for alert in alerts],
            _BOOKMARK.validate_python(row.bookmark),
            row.updated,
        )

    def events(self, meeting: str) -> list[Event]:
        if stored := self.load(meeting):
            return [record.event for record in stored.records]
        raise NotFound(f"there is no meeting {meeting}")

    def alerts_after(self, position: int, limit: int) -> list[FiledAlert]:
        alerts = tables.alerts.c
        query = select(tables.alerts, tables.meetings.c.summary).join(tables.meetings)
        with self._database.reading() as connection:
            rows = connection.execute(query.where(alerts.position > position).order_by(alerts.position).limit(limit))
            return [
                FiledAlert(row.position, row.meeting, row.summary["title"], _RAISED.validate_python(row.body).alert)
                for row in rows
            ]

    def last_alert_position(self) -> int:
        with self._database.reading() as connection:
            return max(0, connection.scalar(select(func.max(tables.alerts.c.position))) or 0)

    def delete(self, meeting: str, unchanged_since: float | None = None) -> None:
        query = delete(tables.meetings).filter_by(id=meeting)
        query = query if unchanged_since is None else query.where(tables.meetings.c.updated < unchanged_since)
        with self._database.writing() as connection:
            if not connection.execute(query).rowcount:
                raise NotFound(f"there is no meeting {meeting}")
        self._database.purge()

    def memories(
        self, analyzer: str, topic: str, workspace: str | None = None, excluding: str | None = None
    ) -> list[Json]:
        """What an analyzer has remembered under a topic in one workspace, or outside all, the newest meeting first."""
        query = select(tables.memories.c.body).filter_by(analyzer=analyzer, topic=topic).join(tables.meetings)
        query = query.where(tables.meetings.c.id != excluding, tables.meetings.c.workspace == workspace)
        query = query.order_by(tables.meetings.c.created.desc())
        with self._database.reading() as connection:
            return list(connection.scalars(query.limit(MAX_RECALLED)))

    def remembered(self, analyzer: str) -> dict[str, Json]:
        """By meeting, for an analyzer that remembers one thing of each."""
        query = select(tables.memories.c.meeting, tables.memories.c.body).filter_by(analyzer=analyzer)
        with self._database.reading() as connection:
            return {row.meeting: row.body for row in connection.execute(query)}

    def load_state(self, key: str) -> Any:
        with self._database.reading() as connection:
            return (connection.scalar(select(tables.plugin_state.c.value).filter_by(key=key)) or [None])[0]

    def states(self, prefix: str) -> Json:
        """What has been saved under the keys that begin so, by the rest of each key."""
        query = select(tables.plugin_state).where(tables.plugin_state.c.key.startswith(prefix, autoescape=True))
        with self._database.reading() as connection:
            return {row.key.removeprefix(prefix): row.value[0] for row in connection.execute(query)}

    def save_state(self, key: str, value: Any) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(tables.plugin_state).filter_by(key=key))
            if value is not None:
                # In a list, because SQLite would hand a bare number back as a number and not as JSON.
                connection.execute(insert(tables.plugin_state), {"key": key, "value": [value]})


def _searchable(value: object) -> orjson.Fragment:
    """PostgreSQL cannot look inside JSON that holds a NUL anywhere, and text from a PDF can."""
    return orjson.Fragment(_ESCAPED_NUL.sub(rb"\1", orjson.dumps(value)))


def _event_row(meeting: str, record: Record) -> Json:
    return {
        "meeting": meeting,
        "position": record.position,
        "seq": record.seq,
        "utterance": record.event.id if isinstance(record.event, Utterance) else None,
        "arrived": record.arrived,
        "body": dump_event(record.event),
    }


def _event(body: Json) -> Event:
    # The events of a plugin that has been removed stay in the log, and nothing handles them.
    return installed_vocabulary().get(body["type"], Event).model_validate(body)


def _erase(connection: Connection, meeting: str, utterance: str) -> list[str]:
    """Returns the text of each of its revisions."""
    rows = connection.execute(select(tables.events).filter_by(meeting=meeting, utterance=utterance)).all()
    for row in rows:
        body = {name: row.body[name] for name in TOMBSTONE_FIELDS if name in row.body} | {"text": ""}
        connection.execute(update(tables.events).filter_by(meeting=meeting, position=row.position), {"body": body})
    return [row.body["text"] for row in rows]


def _erase_from_anchors(connection: Connection, meeting: str, texts: list[str]) -> None:
    for row in connection.execute(select(tables.events).filter_by(meeting=meeting, utterance=None)).all():
        anchor = row.body["type"] == "meeting" and row.body.get("anchor")
        if anchor and (rest := reduce(anchor_without, texts, anchor)) != anchor:
            body = row.body | {"anchor": rest}
            connection.execute(update(tables.events).filter_by(meeting=meeting, position=row.position), {"body": body})


def _replace_memories(connection: Connection, meeting: str, memories: Mapping[str, Json]) -> None:
    for analyzer, topics in memories.items():
        connection.execute(delete(tables.memories).filter_by(meeting=meeting, analyzer=analyzer))
        for topic, body in topics.items():
            row = {"meeting": meeting, "analyzer": analyzer, "topic": topic, "body": body}
            connection.execute(insert(tables.memories), row)
