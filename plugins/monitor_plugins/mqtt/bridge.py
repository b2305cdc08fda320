"""The MQTT plugin: keeps a session with the broker, and runs the flows in and out over it."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

import orjson

from monitor.backoff import pause_after
from monitor.plugin import Gateway, Sink
from monitor.settings import Settings
from monitor.update import Update
from monitor_plugins.mqtt.intake import Intake
from monitor_plugins.mqtt.messages import Outgoing, Topics
from monitor_plugins.mqtt.options import MqttOptions
from monitor_plugins.mqtt.retained import Retained
from monitor_plugins.outbox import Outbox
from monitor_plugins.services import Problems

if TYPE_CHECKING:
    from monitor_plugins.mqtt.connection import Connection

SESSION_KEY = "mqtt:session"
STEADY_SECONDS = 10
"""A connection that lasts this long resets the back-off."""
SESSION_LOST = "The broker no longer had the monitor's session. Publish again whatever has no ack."

log = logging.getLogger(__name__)


class Mqtt(Sink[MqttOptions]):
    name = "mqtt"
    options_class = MqttOptions

    def __init__(self, options: MqttOptions, gateway: Gateway) -> None:
        super().__init__(options, gateway)
        self._topics = Topics(options.prefix)
        self._retained = Retained(gateway, self._topics)
        self._outbox = Outbox(gateway, "mqtt:alerts")
        self._problems = Problems(self.name, gateway)

    @classmethod
    def checks(cls, options: MqttOptions, settings: Settings) -> Mapping[str, Callable[[], str]]:
        from monitor_plugins.mqtt.connection import check_login

        return {"MQTT broker": partial(check_login, options)}

    async def deliver(self, meeting: str, update: Update) -> None:
        self._outbox.notice(update)
        await self._retained.take(meeting, update)

    async def forget(self, meeting: str) -> None:
        await self._retained.forget(meeting)

    async def run(self) -> None:
        from aiomqtt import MqttError

        await self._outbox.open()
        loop, failures = asyncio.get_running_loop(), 0
        while True:
            began = loop.time()
            try:
                await self._hold_session()
            except* (MqttError, OSError) as errors:
                self._problems.note(self.options.host, errors.exceptions[0])
            failures = 1 if loop.time() - began > STEADY_SECONDS else failures + 1
            await asyncio.sleep(pause_after(failures))

    async def _hold_session(self) -> None:
        from monitor_plugins.mqtt.connection import connected

        # The id belongs to the data folder. Under a fixed one, a second monitor would take this one's events.
        earlier = await self.gateway.load(SESSION_KEY)
        client_id = self.options.client_id or earlier or f"meeting-monitor-{secrets.token_hex(3)}"
        async with connected(
            self.options, client_id, self._topics.events, self._topics.status("offline")
        ) as connection:
            if client_id != earlier:
                await self.gateway.save(SESSION_KEY, client_id)
            elif not connection.resumed:
                await self._report_lost_session(connection)
            await connection.send([self._topics.status("online")])
            self._problems.note(self.options.host, None)
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(Intake(self.gateway, self._topics).run(connection))
                tasks.create_task(self._retained.run(connection))
                tasks.create_task(self._publish_alerts(connection))

    async def _publish_alerts(self, connection: "Connection") -> None:
        async for filed in self._outbox.alerts():
            await connection.send([self._topics.about(filed.meeting, "alerts", asdict(filed.alert))])

    async def _report_lost_session(self, connection: "Connection") -> None:
        log.warning("mqtt: %s", SESSION_LOST)
        notice = {"type": "error", "status": 410, "detail": SESSION_LOST, "time": datetime.now(UTC)}
        await connection.send([Outgoing(f"{self.options.prefix}/errors", orjson.dumps(notice), retain=True)])
