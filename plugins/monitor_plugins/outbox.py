"""A sink's place in the history of all alerts."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from monitor.alerts import FiledAlert
from monitor.plugin import Gateway
from monitor.update import Update

ALERT_CHECK_SECONDS = 5
"""The store is looked at this often even unprompted, because a sink can miss updates."""


class Outbox:
    """The alerts that one receiver has yet to get. It starts from now, and keeps its place across restarts."""

    def __init__(self, gateway: Gateway, key: str) -> None:
        self._gateway = gateway
        self._key = key
        self._position = 0
        self._news = asyncio.Event()

    async def open(self) -> None:
        if saved := await self._gateway.load(self._key):
            self._position = saved["position"]
        else:
            await self._advance(await self._gateway.last_alert_position())

    def notice(self, update: Update) -> None:
        if update.alerts:
            self._news.set()

    async def alerts(self) -> AsyncIterator[FiledAlert]:
        """An alert counts as delivered when the next is asked for."""
        while True:
            self._news.clear()
            # One at a time, so that one withdrawn or deleted during a long outage is not sent.
            while filed := await self._gateway.alerts_after(self._position, 1):
                if filed[0].alert.status != "withdrawn":
                    yield filed[0]
                await self._advance(filed[0].position)
            with suppress(TimeoutError):
                async with asyncio.timeout(ALERT_CHECK_SECONDS):
                    await self._news.wait()

    async def _advance(self, position: int) -> None:
        self._position = position
        await self._gateway.save(self._key, {"position": position})
