"""What changed in a meeting between two numbers."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal

import orjson

from monitor.alerts import Alert
from monitor.analyzer import Json
from monitor.events import Role

TRANSCRIPT_ROLES: frozenset[Role] = frozenset({"admin", "view", "coach"})
PUBLIC_INFO = ("title", "kind", "ended")


@dataclass(frozen=True, slots=True)
class Update:
    """Takes a viewer from number `after` to number `seq`. With `after` 0 it is the whole meeting."""

    after: int
    seq: int
    """Equal to `after` when nothing but provisional text has changed."""
    meeting: Json | None = None
    """The meeting's information, if it has changed."""
    utterances: list[Json] = field(default_factory=list)
    """New and changed utterances. Each replaces the one with its id, and stands in the order of its `place`."""
    deleted: list[str] = field(default_factory=list)
    alerts: list[Alert] = field(default_factory=list)
    """New alerts. Each is here once."""
    changed_alerts: list[Alert] = field(default_factory=list)
    """Earlier alerts that have cleared, or been withdrawn or acknowledged."""
    readings: dict[str, Json | None] = field(default_factory=dict)
    """The readings that have changed, by analyzer. Null where it abstains."""
    analyzers: dict[str, Json] = field(default_factory=dict)
    """The statuses that have changed: ok, abstains, failed or off, with a reason."""
    provisional: list[Json] | None = None
    """All provisional text, if it has changed."""
    type: Literal["update"] = "update"

    @property
    def is_news(self) -> bool:
        return self.seq > self.after or self.provisional is not None

    def seen_by(self, role: Role, analyzers: Collection[str]) -> "Update":
        """The part that a role may see, given the analyzers that count it in their audience."""
        if role == "admin":
            return self
        seen = replace(
            self,
            alerts=[alert for alert in self.alerts if alert.analyzer in analyzers],
            changed_alerts=[alert for alert in self.changed_alerts if alert.analyzer in analyzers],
            readings={name: reading for name, reading in self.readings.items() if name in analyzers},
            analyzers={name: status for name, status in self.analyzers.items() if name in analyzers},
        )
        if role in TRANSCRIPT_ROLES:
            return seen
        info = self.meeting and {name: self.meeting[name] for name in PUBLIC_INFO}
        return replace(seen, meeting=info, utterances=[], deleted=[], alerts=[], changed_alerts=[], provisional=None)

    def as_result(self, source: str) -> Json:
        """A whole update in the shape of a result, with each reading under its analyzer's name."""
        result: Json = {
            "source": source,
            "seq": self.seq,
            "meeting": self.meeting,
            "utterances": [{name: row[name] for name in row if name != "place"} for row in self.utterances],
            "provisional": self.provisional or [],
            "alerts": orjson.loads(orjson.dumps(self.alerts)),
            "analyzers": self.analyzers,
        }
        return result | {name: reading for name, reading in self.readings.items() if name not in result}

    def to_json(self) -> str:
        return orjson.dumps(self).decode()
