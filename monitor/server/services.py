"""Runs sources and sinks, each isolated from the others and from the meetings."""

import asyncio
import logging
from collections.abc import Coroutine, Iterator
from typing import Any

from fastapi import APIRouter

from monitor import registry
from monitor.analyzer import Json
from monitor.plugin import Service, Sink, Source
from monitor.server.hub import Hub
from monitor.update import Update

MAX_QUEUED_UPDATES = 4096
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1, 60

log = logging.getLogger(__name__)
Deliveries = asyncio.Queue[tuple[str, Update | None]]
"""Each meeting's updates, and None when it is deleted."""


class Services:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._failures: dict[str, str] = {}
        self._off: set[str] = set()
        self._services: dict[str, Service[Any]] = {}
        self.routers: list[APIRouter] = []
        for name, service_class in (registry.load("sources").found | registry.load("sinks").found).items():
            self._build(name, service_class)

    @property
    def has_sinks(self) -> bool:
        return any(isinstance(service, Sink) for service in self._services.values())

    def jobs(self) -> Iterator[Coroutine[Any, Any, None]]:
        for name, service in self._services.items():
            yield self._keep_running(name, service)
            if isinstance(service, Sink):
                yield self._deliver(name, service, self._queue_for(name))

    def statuses(self) -> list[Json]:
        """Every installed plugin, and why it has failed if it has."""
        statuses = []
        for group in registry.GROUPS:
            for name in registry.declared(group):
                reason = registry.load(group).failed.get(name)
                is_service = group in ("sources", "sinks")
                if is_service:
                    reason = reason or self._hub.problems.get(name) or self._failures.get(name)
                status = "failed" if reason else "off" if is_service and name in self._off else "ok"
                statuses.append({"group": group, "name": name, "status": status, "reason": reason})
        return statuses

    def _build(self, name: str, service_class: type[Service[Any]]) -> None:
        options = self._hub.settings.options(name, service_class.options_class)
        if not options.enabled:
            self._off.add(name)
            return
        try:
            service = service_class(options, self._hub)
            if isinstance(service, Source) and (router := service.routes()):
                self.routers.append(router)
            self._services[name] = service
        except Exception as error:
            self._fail(name, error)

    async def _keep_running(self, name: str, service: Service[Any]) -> None:
        pause = FIRST_RETRY_SECONDS
        while True:
            recovery = asyncio.get_running_loop().call_later(LAST_RETRY_SECONDS, self._failures.pop, name, None)
            try:
                return await service.run()
            except Exception as error:
                pause = min(2 * pause, LAST_RETRY_SECONDS) if name in self._failures else FIRST_RETRY_SECONDS
                self._fail(name, error)
            finally:
                recovery.cancel()
            await asyncio.sleep(pause)

    def _queue_for(self, name: str) -> Deliveries:
        """When the queue is full its oldest update is dropped, and the sink is shown as failed."""
        queue = Deliveries(MAX_QUEUED_UPDATES)

        def enqueue(meeting: str, update: Update | None = None) -> None:
            if queue.full():
                queue.get_nowait()
                self._failures[name] = "It has fallen behind, and updates were dropped."
            queue.put_nowait((meeting, update))

        self._hub.listeners.append(enqueue)
        self._hub.deletion_listeners.append(enqueue)
        return queue

    async def _deliver(self, name: str, sink: Sink[Any], queue: Deliveries) -> None:
        while True:
            meeting, update = await queue.get()
            try:
                await (sink.deliver(meeting, update) if update else sink.forget(meeting))
            except Exception as error:
                self._fail(name, error)

    def _fail(self, name: str, error: Exception) -> None:
        self._hub.metrics.failures.labels(name).inc()
        reason = registry.describe_failure(error)
        if self._failures.get(name) != reason:
            log.error("The plugin %s failed", name, exc_info=error)
        self._failures[name] = reason
