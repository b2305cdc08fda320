"""The forums plugin: polls what is watched, and takes webhooks. It only ever reads from a forum."""

import asyncio
import logging
from itertools import count
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Request

from monitor.analyzer import Json
from monitor.errors import Conflict, MonitorError, NotFound, TooLarge
from monitor.plugin import Gateway, Source
from monitor.server import read_body, require
from monitor_plugins.fetching import FetchError
from monitor_plugins.forums.options import Address, ForumOptions
from monitor_plugins.forums.thread import Threads, digest
from monitor_plugins.forums.watches import Watch, watch_for
from monitor_plugins.forums.webhooks import Webhooks
from monitor_plugins.services import Problems

ADDED_KEY = "forums:added"
MAX_WATCHES = 500
PROBE_SECONDS = 30

log = logging.getLogger(__name__)


class Forums(Source[ForumOptions]):
    name = "forums"
    options_class = ForumOptions

    def __init__(self, options: ForumOptions, gateway: Gateway) -> None:
        super().__init__(options, gateway)
        self._fetcher = options.fetcher()
        self._threads = Threads(gateway)
        self._webhooks = Webhooks(options.discourse, self._fetcher, self._threads)
        self._problems = Problems(self.name, gateway)
        self._fixed = {_id(watch): watch for watch in map(self._watch_for, options.watch)}
        self._added: dict[str, Watch] = {}
        self._polling: dict[str, asyncio.Task[None]] = {}
        self._started = asyncio.Event()
        self._changing = asyncio.Lock()

    async def run(self) -> None:
        self._added = {_id(watch): watch for watch in map(self._watch_for, await self.gateway.load(ADDED_KEY) or ())}
        try:
            for watch in (self._added | self._fixed).values():
                self._start(watch)
            self._started.set()
            await asyncio.Event().wait()
        finally:
            for task in self._polling.values():
                task.cancel()
            await asyncio.gather(*self._polling.values(), return_exceptions=True)
            await self._fetcher.close()

    def routes(self) -> APIRouter:
        router = APIRouter(tags=["forums"])
        admin = [Depends(require()), Depends(self._wait_until_started)]
        router.get("/api/forums", dependencies=admin)(self.list_watches)
        router.post("/api/forums", dependencies=admin, status_code=201)(self.add_watch)
        router.delete("/api/forums/{watch}", dependencies=admin, status_code=204)(self.remove_watch)
        if self._webhooks.secrets:
            router.post("/hooks/discourse", openapi_extra={"security": []})(self.take_discourse_webhook)
        return router

    async def list_watches(self) -> Json:
        """What is watched, and the hosts on which more may be added."""
        watches = (self._added | self._fixed).values()
        return {"hosts": self._fetcher.hosts, "watches": [self._row(watch) for watch in watches]}

    async def add_watch(self, url: Annotated[Address, Body(embed=True, max_length=2000)]) -> Json:
        """Watch a Discourse topic or category, or a feed, on a host that the settings name. It is tried first."""
        watch = self._watch_for(url)
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                await watch.probe()
        except TimeoutError as error:
            raise FetchError("the forum did not answer in time; try again shortly") from error
        async with self._changing:
            if _id(watch) not in self._polling:
                if len(self._added) >= MAX_WATCHES:
                    raise TooLarge(f"at most {MAX_WATCHES} addresses can be added; watch their category instead")
                await self._keep(self._added | {_id(watch): watch})
                self._start(watch)
        return self._row(watch)

    async def remove_watch(self, watch: str) -> None:
        """Stop watching. The meetings stay."""
        async with self._changing:
            if watch in self._fixed:
                raise Conflict("this address is in the settings; remove it there")
            if not (removed := self._added.get(watch)):
                raise NotFound("nothing is watched under this id")
            await self._keep({id: kept for id, kept in self._added.items() if id != watch})
            self._polling.pop(watch).cancel()
            self._problems.note(_label(removed), None)

    async def take_discourse_webhook(self, request: Request) -> Json:
        """Post and topic events, signed with a forum's `webhook_secret`."""
        await self._webhooks.take(await read_body(request), request.headers)
        return {"status": "ok"}

    async def _wait_until_started(self) -> None:
        await self._started.wait()

    async def _keep(self, added: dict[str, Watch]) -> None:
        await self.gateway.save(ADDED_KEY, [watch.url for watch in added.values()])
        self._added = added

    def _watch_for(self, url: str) -> Watch:
        return watch_for(url, self._fetcher, self._threads)

    def _start(self, watch: Watch) -> None:
        self._polling[_id(watch)] = asyncio.create_task(self._keep_polling(watch))

    async def _keep_polling(self, watch: Watch) -> None:
        for turn in count():
            try:
                await watch.poll(turn)
                self._problems.note(_label(watch), None)
            except MonitorError as error:
                self._problems.note(_label(watch), error)
            except Exception as error:  # one forum's oddity must not end its watch
                log.exception("forums: %s", _label(watch))
                self._problems.note(_label(watch), f"reading it failed ({type(error).__name__})")
            await asyncio.sleep(self.options.poll_seconds)

    def _row(self, watch: Watch) -> Json:
        return {
            "id": _id(watch),
            "url": watch.url,
            "kind": watch.kind,
            "meeting": watch.meeting,
            "removable": _id(watch) not in self._fixed,
            "problem": self._problems.by_part.get(_label(watch)),
        }


def _id(watch: Watch) -> str:
    return digest(watch.url)


def _label(watch: Watch) -> str:
    """For the log. A feed's address may hold a key, and its meeting's id does not."""
    return watch.meeting or watch.url
