"""The first format."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    def meeting(primary_key: bool = True) -> Column[str]:
        owner = ForeignKey("meetings.id", ondelete="CASCADE")
        return Column("meeting", Text, owner, primary_key=primary_key, nullable=False)

    op.create_table(
        "meetings",
        Column("id", Text, primary_key=True),
        Column("workspace", Text),
        Column("created", Double, nullable=False),
        Column("updated", Double, nullable=False),
        Column("bookmark", JSON, nullable=False),
        Column("summary", JSON, nullable=False),
        Column("ended", Boolean, nullable=False),
        Column("due", Double),
    )
    op.create_index("meetings_by_update", "meetings", ["updated"])
    op.create_index("meetings_by_workspace", "meetings", ["workspace"])
    op.create_table(
        "events",
        meeting(),
        Column("position", Integer, primary_key=True),
        Column("seq", Integer, nullable=False),
        Column("utterance", Text),
        Column("arrived", Double),
        Column("body", JSON, nullable=False),
    )
    op.create_index("events_by_utterance", "events", ["meeting", "utterance"])
    op.create_table(
        "alerts",
        Column("position", Integer, primary_key=True),
        meeting(primary_key=False),
        Column("number", Integer, nullable=False),
        Column("body", JSON, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("alerts_by_meeting", "alerts", ["meeting", "number"], unique=True)
    op.create_table(
        "memories",
        meeting(),
        Column("analyzer", Text, primary_key=True),
        Column("topic", Text, primary_key=True),
        Column("body", JSON, nullable=False),
    )
    op.create_index("memories_by_topic", "memories", ["analyzer", "topic"])
    op.create_table(
        "tokens",
        Column("id", Text, primary_key=True),
        Column("hash", Text, nullable=False, unique=True),
        Column("role", Text, nullable=False),
        Column("meeting", Text, ForeignKey("meetings.id", ondelete="CASCADE")),
        Column("workspace", Text),
        Column("name", Text),
    )
    op.create_index("tokens_by_meeting", "tokens", ["meeting"])
    op.create_table("plugin_state", Column("key", Text, primary_key=True), Column("value", JSON, nullable=False))
    op.create_table("leases", Column("name", Text, primary_key=True), Column("holder", Text, nullable=False))
    op.create_table("placements", Column("digest", Text, primary_key=True), Column("shard", Integer, nullable=False))
    op.create_index("placements_by_shard", "placements", ["shard"])
