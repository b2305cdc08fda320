"""Events from the broker. A message is acknowledged only when it has been committed, or its refusal published."""

import asyncio
import logging
import secrets
from collections import defaultdict
from dataclasses import dataclass
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

from monitor.analyzer import Json
from monitor.client import lacks_id, with_ids
from monitor.errors import Busy, MonitorError, TooLarge
from monitor.parsing import parse_json
from monitor.plugin import Gateway
from monitor_plugins.mqtt.messages import MAX_BATCH, Batch, Incoming, Topics
from monitor_plugins.services import submit_patiently

if TYPE_CHECKING:
    from monitor_plugins.mqtt.connection import Connection

MAX_PAYLOAD_BYTES = 8 * 2**20
SMALL_BYTES = 16 * 2**10
"""A message this small costs less to parse than to hand to a thread."""
GIVEN_IDS_KEY = "mqtt:given-ids"

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Parcel:
    """One message's events, and what became of them."""

    meeting: str
    events: list[Any]
    seq: int = 0
    error: MonitorError | None = None

    @property
    def ids(self) -> list[Any]:
        return [event["id"] for event in self.events if isinstance(event, dict) and type(event.get("id")) in (str, int)]

    def refusal(self) -> Json:
        assert self.error is not None
        return {"type": "error", "status": self.error.status, "detail": str(self.error), "ids": self.ids}


class Intake:
    def __init__(self, gateway: Gateway, topics: Topics) -> None:
        self._gateway = gateway
        self._topics = topics
        self._given: dict[str, str] = {}
        """The ids that we gave to events without one, for as long as the broker may deliver their message again."""
        self._saved: dict[str, str] = {}

    async def run(self, connection: "Connection") -> None:
        self._saved = await self._gateway.load(GIVEN_IDS_KEY) or {}
        self._given = dict(self._saved)
        while True:
            await self._take(connection, await connection.receive())

    async def _take(self, connection: "Connection", batch: Batch) -> None:
        parcels = [
            self._unpack(message)
            if len(message.payload) <= SMALL_BYTES
            else await asyncio.to_thread(self._unpack, message)
            for message in batch.messages
        ]
        await self._save_given_ids()
        by_meeting = defaultdict[str, list[_Parcel]](list)
        for parcel in parcels:
            if parcel.error is None:
                by_meeting[parcel.meeting].append(parcel)
        await asyncio.gather(*map(self._commit, by_meeting.values()))

        for topic, number in batch.dropped.items():
            error = Busy(f"{number} messages of QoS 0 came too fast and were dropped; publish with QoS 1")
            parcels.append(_Parcel(self._topics.meeting_in(topic), [], error=error))
        refused = [parcel for parcel in parcels if parcel.error]
        for parcel in refused:
            log.warning("mqtt: a message for %r was refused: %s", parcel.meeting[:200], parcel.error)
        await connection.send([self._topics.about(one.meeting, "errors", one.refusal()) for one in refused])
        taken = {meeting: [parcel for parcel in own if not parcel.error] for meeting, own in by_meeting.items()}
        receipts = [self._topics.about(meeting, "acks", _receipt(own)) for meeting, own in taken.items() if own]
        await connection.send(receipts, acknowledging=batch.messages)
        for message in batch.messages if self._given else ():
            self._given.pop(_fingerprint(message), None)
        await self._save_given_ids()

    async def _save_given_ids(self) -> None:
        if self._given != self._saved:
            self._given = dict(list(self._given.items())[-2 * MAX_BATCH :])
            await self._gateway.save(GIVEN_IDS_KEY, self._given)
            self._saved = dict(self._given)

    def _unpack(self, message: Incoming) -> _Parcel:
        meeting = self._topics.meeting_in(message.topic)
        try:
            if len(message.payload) > MAX_PAYLOAD_BYTES:
                raise TooLarge(f"the message is larger than the limit of {MAX_PAYLOAD_BYTES // 2**20} MB")
            value = parse_json(message.payload or "[]")  # an empty one only clears a retained message
        except MonitorError as error:
            return _Parcel(meeting, [], error=error)
        events = value if isinstance(value, list) else [value]
        if not any(map(lacks_id, events)):
            return _Parcel(meeting, events)
        key = _fingerprint(message)
        earlier = self._given.pop(key, None)
        # Brokers use packet numbers again, so the same words under the same number are new unless marked as a repeat.
        self._given[key] = earlier if earlier and message.is_repeat else secrets.token_hex(6)
        return _Parcel(meeting, with_ids(events, self._given[key]))

    async def _commit(self, parcels: list[_Parcel]) -> None:
        """Together, which is faster. A refusal is narrowed down to its message by halving."""
        try:
            events = [event for parcel in parcels for event in parcel.events]
            update = await submit_patiently(self._gateway, parcels[0].meeting, events)
        except Exception as error:  # whatever it is, one message must not block all that follow
            if len(parcels) > 1:
                await self._commit(parcels[: len(parcels) // 2])
                await self._commit(parcels[len(parcels) // 2 :])
            elif isinstance(error, MonitorError):
                parcels[0].error = error
            else:
                log.exception("mqtt: a message could not be taken")
                parcels[0].error = MonitorError("the monitor failed on this message; see its log")
        else:
            for parcel in parcels:
                parcel.seq = update.seq


def _fingerprint(message: Incoming) -> str:
    return f"{message.packet}:{blake2b(message.topic.encode() + message.payload, digest_size=8).hexdigest()}"


def _receipt(parcels: list[_Parcel]) -> Json:
    return {"type": "ack", "seq": parcels[-1].seq, "ids": [id for parcel in parcels for id in parcel.ids]}
