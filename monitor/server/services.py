"""Runs sources and sinks, each isolated from the others and from the meetings."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from fastapi import APIRouter

from monitor import registry
from monitor.analyzer import Json
from monitor.plugin import Sink, Source
from monitor.server.hub import Hub
from monitor.update import Update

MAX_QUEUED_UPDATES = 4096
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1, 60

log = logging.getLogger(__name__)


class Services:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._failures: dict[tuple[str, str], str] = {}
        self._off: set[tuple[str, str]] = set()
        self.routers: list[APIRouter] = []
        self._sources: dict[str, Source[Any]] = self._build("sources")
        self._sinks: dict[str, Sink[Any]] = self._build("sinks")

    def jobs(self) -> list[Coroutine[Any, Any, None]]:
        sources = [self._run_source(name, source) for name, source in self._sources.items()]
        return sources + [self._run_sink(name, sink, self._queue_for(name)) for name, sink in self._sinks.items()]

    def statuses(self) -> list[Json]:
        """Every installed plugin, and why it has failed if it has."""
        statuses = []
        for group in registry.GROUPS:
            for name in registry.declared(group):
                reason = registry.load(group).failed.get(name) or self._failures.get((group, name))
                status = "failed" if reason else "off" if (group, name) in self._off else "ok"
                statuses.append({"group": group, "name": name, "status": status, "reason": reason})
        return statuses

    def _build(self, group: registry.Group) -> dict[str, Any]:
        services = {}
        for name, service_class in registry.load(group).found.items():
            options = self._hub.settings.options(name, service_class.options_class)
            if not options.enabled:
                self._off.add((group, name))
                continue
            try:
                service = service_class(options, self._hub)
                if isinstance(service, Source) and (router := service.routes()):
                    self.routers.append(router)
                services[name] = service
            except Exception as error:
                self._fail(group, name, error)
        return services

    async def _run_source(self, name: str, source: Source[Any]) -> None:
        loop = asyncio.get_running_loop()
        pause = FIRST_RETRY_SECONDS
        while True:
            recovered = loop.call_later(LAST_RETRY_SECONDS, self._failures.pop, ("sources", name), None)
            try:
                await source.run()
                return
            except Exception as error:
                recovered.cancel()
                pause = (
                    min(2 * pause, LAST_RETRY_SECONDS) if ("sources", name) in self._failures else FIRST_RETRY_SECONDS
                )
                self._fail("sources", name, error)
            await asyncio.sleep(pause)

    def _queue_for(self, name: str) -> asyncio.Queue[tuple[str, Update]]:
        """When the queue is full its oldest update is dropped, and the sink is shown as failed."""
        queue = asyncio.Queue[tuple[str, Update]](MAX_QUEUED_UPDATES)

        def enqueue(meeting: str, update: Update) -> None:
            if queue.full():
                queue.get_nowait()
                self._failures["sinks", name] = "It has fallen behind, and updates were dropped."
            queue.put_nowait((meeting, update))

        self._hub.listeners.append(enqueue)
        return queue

    async def _run_sink(self, name: str, sink: Sink[Any], queue: asyncio.Queue[tuple[str, Update]]) -> None:
        while True:
            meeting, update = await queue.get()
            try:
                await sink.deliver(meeting, update)
            except Exception as error:
                self._fail("sinks", name, error)

    def _fail(self, group: str, name: str, error: Exception) -> None:
        reason = registry.describe_failure(error)
        if self._failures.get((group, name)) != reason:
            log.error("The plugin %s failed", name, exc_info=error)
        self._failures[group, name] = reason
