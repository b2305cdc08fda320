"""The tables as they are today. Each change to them needs a migration."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Index, Integer, MetaData, Table, Text

metadata = MetaData()


def _meeting(primary_key: bool = True) -> Column[str]:
    return Column(
        "meeting", Text, ForeignKey("meetings.id", ondelete="CASCADE"), primary_key=primary_key, nullable=False
    )


meetings = Table(
    "meetings",
    metadata,
    Column("id", Text, primary_key=True),
    Column("workspace", Text),
    Column("created", Double, nullable=False),
    Column("updated", Double, nullable=False),
    Column("bookmark", JSON, nullable=False),
    Column("summary", JSON, nullable=False),
    Column("ended", Boolean, nullable=False),
    Column("due", Double),
    Index("meetings_by_update", "updated"),
    Index("meetings_by_workspace", "workspace"),
)

events = Table(
    "events",
    metadata,
    _meeting(),
    Column("position", Integer, primary_key=True),
    Column("seq", Integer, nullable=False),
    Column("utterance", Text),
    Column("arrived", Double),
    Column("body", JSON, nullable=False),
    Index("events_by_utterance", "meeting", "utterance"),
)

alerts = Table(
    "alerts",
    metadata,
    Column("position", Integer, primary_key=True),
    _meeting(primary_key=False),
    Column("number", Integer, nullable=False),
    Column("body", JSON, nullable=False),
    Index("alerts_by_meeting", "meeting", "number", unique=True),
    sqlite_autoincrement=True,  # sinks keep a position, so none may be used twice
)

memories = Table(
    "memories",
    metadata,
    _meeting(),
    Column("analyzer", Text, primary_key=True),
    Column("topic", Text, primary_key=True),
    Column("body", JSON, nullable=False),
    Index("memories_by_topic", "analyzer", "topic"),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("meeting", Text, ForeignKey("meetings.id", ondelete="CASCADE")),
    Column("workspace", Text),
    Column("name", Text),
    Index("tokens_by_meeting", "meeting"),
)

plugin_state = Table(
    "plugin_state",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

leases = Table("leases", metadata, Column("name", Text, primary_key=True), Column("holder", Text, nullable=False))

placements = Table(
    "placements",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("shard", Integer, nullable=False),
    Index("placements_by_shard", "shard"),
)
