"""The notify plugin. Each receiver works through the alert history at its own pace."""

import asyncio
import secrets
from itertools import count
from typing import Self
from urllib.parse import quote

from pydantic import model_validator

from monitor.alerts import FiledAlert
from monitor.backoff import pause_after
from monitor.events import Url
from monitor.plugin import Gateway, Sink
from monitor.update import Update
from monitor_plugins.notify.receivers import Chat, NotDelivered, Receiver, Webhook
from monitor_plugins.outbox import Outbox
from monitor_plugins.services import OffUnlessSet, Problems

LONGEST_PAUSE_SECONDS = 300
SENDER_KEY = "notify:sender"


class NotifyOptions(OffUnlessSet):
    webhooks: tuple[Webhook, ...] = ()
    apprise: tuple[Chat, ...] = ()
    dashboard_url: Url | None = None

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        keys = [receiver.key for receiver in (*self.webhooks, *self.apprise)]
        if len(set(keys)) < len(keys):
            raise ValueError("an address is listed twice")
        return self


class Notify(Sink[NotifyOptions]):
    name = "notify"
    options_class = NotifyOptions

    def __init__(self, options: NotifyOptions, gateway: Gateway) -> None:
        super().__init__(options, gateway)
        self._receivers: dict[str, Receiver] = {
            f"{table} {number}": receiver
            for table, receivers in (("webhook", options.webhooks), ("apprise", options.apprise))
            for number, receiver in enumerate(receivers, 1)
        }
        self._outboxes = {label: Outbox(gateway, receiver.key) for label, receiver in self._receivers.items()}
        self._problems = Problems(self.name, gateway)

    async def deliver(self, meeting: str, update: Update) -> None:
        for outbox in self._outboxes.values():
            outbox.notice(update)

    async def run(self) -> None:
        await asyncio.gather(*(outbox.open() for outbox in self._outboxes.values()))
        # Two monitors that share a receiver must not share delivery ids.
        sender = await self.gateway.load(SENDER_KEY) or secrets.token_hex(8)
        await self.gateway.save(SENDER_KEY, sender)
        async with asyncio.TaskGroup() as tasks:
            for label in self._receivers:
                tasks.create_task(self._serve(label, sender))

    async def _serve(self, label: str, sender: str) -> None:
        async for filed in self._outboxes[label].alerts():
            if self._receivers[label].wants(filed.alert):
                await self._send_patiently(label, filed, f"alert_{sender}_{filed.position}")

    async def _send_patiently(self, label: str, filed: FiledAlert, delivery: str) -> None:
        site = self.options.dashboard_url
        dashboard = site and f"{site.partition('#')[0].rstrip('/')}/#meeting={quote(filed.meeting, safe='')}"
        for failures in count(1):
            try:
                await self._receivers[label].send(filed, dashboard, delivery)
                self._problems.note(label, None)
                return
            except NotDelivered as error:
                if error.for_good:
                    self._problems.note(label, f"{error}, so alert {filed.alert.id} of {filed.meeting} is dropped")
                    return
                self._problems.note(label, error)
                await asyncio.sleep(max(error.wait or 0, pause_after(failures, LONGEST_PAUSE_SECONDS)))
