"""Each meeting's latest state and readings, as retained messages. They hold what a view link may see."""

import asyncio
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

import orjson

from monitor.analyzer import Json
from monitor.errors import NotFound
from monitor.plugin import Gateway
from monitor.update import PUBLIC_INFO, Update
from monitor_plugins.mqtt.messages import Outgoing, Topics

if TYPE_CHECKING:
    from monitor_plugins.mqtt.connection import Connection

ANALYZERS_KEY = "mqtt:analyzers"
"""Those whose readings have been published, so that they can be cleared after a restart too."""
KEPT_SECONDS = 24 * 3600
MAX_MEETINGS = 1000
"""The quietest meeting beyond these is forgotten here, and read again when it next changes."""
GAP_SECONDS = 0.1
"""Changes within this time go out as one."""


@dataclass
class _Latest:
    seq: int
    info: Json
    alerts: dict[str, Json]
    readings: dict[str, Json | None]
    analyzers: Json
    unsent: set[str] = field(default_factory=set)
    """Analyzers whose reading the broker has yet to get."""

    def apply(self, update: Update) -> None:
        seen = update.seen_by("view", self.analyzers)
        self.seq, self.info = seen.seq, _public(seen.meeting or self.info)
        self.alerts |= {alert.id: asdict(alert) for alert in (*seen.alerts, *seen.changed_alerts)}
        self.readings |= seen.readings
        self.analyzers |= seen.analyzers
        self.unsent |= seen.readings.keys()

    def state(self) -> Json:
        self.alerts = {id: alert for id, alert in self.alerts.items() if alert["status"] == "active"}
        return {"seq": self.seq, **self.info, "alerts": list(self.alerts.values()), "analyzers": self.analyzers}


class Retained:
    def __init__(self, gateway: Gateway, topics: Topics) -> None:
        self._gateway = gateway
        self._topics = topics
        self._latest: dict[str, _Latest] = {}
        self._changed: set[str] = set()
        self._to_clear: set[str] = set()
        self._news = asyncio.Event()

    async def take(self, meeting: str, update: Update) -> None:
        latest = self._latest.get(meeting)
        if update.seq == update.after or (latest and update.after > 0 and update.seq <= latest.seq):
            return
        if latest and update.after == latest.seq:
            latest.apply(update)
        elif not (latest := await self._read(meeting)):
            return
        self._latest.pop(meeting, None)
        self._latest[meeting] = latest
        if len(self._latest) > MAX_MEETINGS:
            del self._latest[next(iter(self._latest))]
        self._changed.add(meeting)
        self._news.set()

    async def forget(self, meeting: str) -> None:
        self._latest.pop(meeting, None)
        names = ["state", *(f"readings/{name}" for name in await self._gateway.load(ANALYZERS_KEY) or ())]
        self._to_clear.update(self._topics.of(meeting, name) for name in names)
        self._news.set()

    async def run(self, connection: "Connection") -> None:
        for meeting, latest in self._latest.items():  # the broker may have lost them
            self._changed.add(meeting)
            latest.unsent = set(latest.readings)
        while True:
            self._news.clear()
            cleared = set(self._to_clear)
            await connection.send([Outgoing(topic, b"", retain=True) for topic in cleared])
            self._to_clear -= cleared
            changed, self._changed = self._changed & self._latest.keys(), set()
            await connection.send([message for meeting in changed for message in self._messages(meeting)])
            await asyncio.sleep(GAP_SECONDS)
            await self._news.wait()

    async def _read(self, meeting: str) -> _Latest | None:
        try:
            result = await self._gateway.result(meeting, "view")
        except NotFound:
            return None
        published = set(await self._gateway.load(ANALYZERS_KEY) or ())
        if not published.issuperset(result["analyzers"]):
            await self._gateway.save(ANALYZERS_KEY, sorted({*published, *result["analyzers"]}))
        readings = {name: result.get(name) for name in result["analyzers"]}
        alerts = {alert["id"]: alert for alert in result["alerts"]}
        return _Latest(result["seq"], _public(result["meeting"]), alerts, readings, result["analyzers"], set(readings))

    def _messages(self, meeting: str) -> list[Outgoing]:
        latest = self._latest[meeting]
        values = {f"readings/{name}": latest.readings[name] for name in latest.unsent} | {"state": latest.state()}
        latest.unsent = set()
        return [
            # QoS 0: the next value replaces a lost one, and all are sent again on reconnecting.
            Outgoing(self._topics.of(meeting, name), orjson.dumps(value), qos=0, retain=True, expiry=KEPT_SECONDS)
            for name, value in values.items()
        ]


def _public(info: Json) -> Json:
    return {name: info[name] for name in PUBLIC_INFO}
