"""The Vexa plugin: follows the meetings of all bots that one API key has running."""

import asyncio
import json
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, ClassVar
from urllib.parse import quote

from pydantic import AfterValidator, Field, SecretStr
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from monitor.analyzer import Json
from monitor.backoff import pause_after
from monitor.errors import BadInput, MonitorError
from monitor.events import End, Event, MeetingInfo, Utterance
from monitor.parsing import parse_json
from monitor.plugin import Gateway, Source
from monitor_plugins.bots.vexa_messages import VexaTranscript
from monitor_plugins.fetching import (
    MAX_REPLY_BYTES,
    TIMEOUT_SECONDS,
    Fetcher,
    FetchError,
    checked_address,
    host_of,
    origin_of,
)
from monitor_plugins.services import OffUnlessSet, Problems, submit_patiently

FOLLOWED_KEY = "vexa:followed"
REQUESTS_PER_MINUTE = 1200  # half of what Vexa allows by default
FINISHED = ("completed", "failed")


class VexaOptions(OffUnlessSet):
    needs: ClassVar[tuple[str, ...]] = ("url", "api_key")

    url: Annotated[str, AfterValidator(lambda url: checked_address(url).rstrip("/"))] = ""
    api_key: SecretStr = SecretStr("")
    poll_seconds: float = Field(5, gt=0)

    @property
    def headers(self) -> dict[str, str]:
        return {"X-API-Key": self.api_key.get_secret_value()}


class _ConnectDirectly(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc  # the key must not follow a redirect


class _Call:
    """One of Vexa's meetings. A recurring meeting has the same `native_id` each time, and a new `number`."""

    def __init__(self, source: "Vexa", platform: str, native_id: str, number: object = None) -> None:
        self.platform, self.native_id, self.number = platform, native_id, number
        self._source = source
        # What was sent before a restart is not known here, so all is sent again under higher revisions.
        self._transcript = VexaTranscript(first_revision=time.time_ns() // 10**6)
        self._drafts: dict[str | None, Utterance] = {}

    @property
    def meeting(self) -> str:
        return re.sub(r"[^\w.-]+", "-", f"vexa-{self.native_id[:100]}-{self.number}")

    async def follow(self) -> None:
        problems, failures = self._source.problems, 0
        while True:
            try:
                async with await self._subscribed() as socket:
                    # Subscribed first, so that nothing falls between the transcript so far and the live messages.
                    await self.catch_up()
                    problems.note(self.native_id, None)
                    async for text in socket:
                        failures = 0
                        await self._take(parse_json(text))
            except (OSError, InvalidStatus, MonitorError) as error:
                problems.note(self.native_id, error)
            except WebSocketException as error:  # its message may quote the key
                problems.note(self.native_id, f"the connection failed ({type(error).__name__})")
            failures += 1
            await asyncio.sleep(pause_after(failures))

    async def catch_up(self) -> bool:
        """Take the transcript so far. Returns whether the call is over."""
        path = f"/transcripts/{quote(self.platform, safe='')}/{quote(self.native_id, safe='')}"
        reply = await self._source.fetcher.get(self._source.options.url + path)
        if (number := reply.field("id")) is None:
            raise FetchError("the transcript is not laid out as Vexa's")
        if self.number is None:
            self.number = number
            await self._source.remember()
        if number != self.number:
            return True
        await self._submit(
            [MeetingInfo(id="vexa", title=f"{self.platform.replace('_', ' ').title()} {self.native_id}")]
        )
        await self._take({"type": "transcript.mutable", "payload": {"segments": reply.field("segments") or []}})
        return reply.field("status") in FINISHED

    async def finish(self) -> bool:
        """Take the last words and end the meeting, if Vexa agrees that it is over."""
        try:
            is_over = await self.catch_up()
        except FetchError as error:
            if not (is_over := bool(error.reply and error.reply.status == 404)):
                raise
        if is_over and self.number is not None:
            await self._submit([End()])
        return is_over

    async def _subscribed(self) -> ClientConnection:
        options = self._source.options
        address = f"ws{options.url[4:]}/ws"
        socket = await _ConnectDirectly(address, additional_headers=options.headers, max_size=MAX_REPLY_BYTES)
        request = {"action": "subscribe", "meetings": [{"platform": self.platform, "native_id": self.native_id}]}
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                with suppress(ConnectionClosed):  # a refused key: the reason is still to be read
                    await socket.send(json.dumps(request))
                while True:
                    match parse_json(await socket.recv()):
                        case {"type": "subscribed", "meetings": [_, *_]}:
                            return socket
                        case {"type": "subscribed" | "error"} as refusal:
                            raise FetchError(f"Vexa refused the subscription ({refusal.get('error', 'not allowed')})")
        except BaseException:
            socket.transport.abort()
            raise

    async def _take(self, message: object) -> None:
        try:
            if isinstance(message, dict) and (events := self._events(message)):
                await self._submit(events)
        except BadInput as error:
            self._source.problems.note(self.native_id, f"a message was refused: {error}")

    def _events(self, message: Json) -> list[Event]:
        """With an empty draft for each that is retracted, or that its speaker's `pending` no longer lists."""
        events = self._transcript.events(message)
        said = {event.id: event for event in events if isinstance(event, Utterance)}
        dropped = {
            id
            for id, draft in self._drafts.items()
            if id in message.get("segment_ids", ())
            or ("pending" in message and draft.speaker == message.get("speaker"))
        } - said.keys()
        self._drafts = {id: one for id, one in (self._drafts | said).items() if not one.final and id not in dropped}
        return [*events, *(Utterance(id=id, text="", final=False) for id in dropped)]

    async def _submit(self, events: Sequence[Event]) -> None:
        await submit_patiently(self._source.gateway, self.meeting, events)


class Vexa(Source[VexaOptions]):
    name = "vexa"
    options_class = VexaOptions

    def __init__(self, options: VexaOptions, gateway: Gateway) -> None:
        super().__init__(options, gateway)
        self.problems = Problems(self.name, gateway)
        self.fetcher = Fetcher([host_of(options.url)], REQUESTS_PER_MINUTE, {origin_of(options.url): options.headers})
        self._calls: dict[_Call, asyncio.Task[None] | None] = {}

    async def run(self) -> None:
        self._calls = {_Call(self, *saved): None for saved in await self.gateway.load(FOLLOWED_KEY) or ()}
        try:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    try:
                        await self._look(tasks)
                        self.problems.note("bots", None)
                    except MonitorError as error:
                        self.problems.note("bots", error)
                    await asyncio.sleep(self.options.poll_seconds)
        finally:
            await self.fetcher.close()

    async def remember(self) -> None:
        """So that a call that ends while the monitor is down is still completed."""
        await self.gateway.save(FOLLOWED_KEY, [[call.platform, call.native_id, call.number] for call in self._calls])

    async def _look(self, tasks: asyncio.TaskGroup) -> None:
        running = await self._running_bots()
        for call, task in list(self._calls.items()):
            key = (call.platform, call.native_id)
            is_running = key in running and (call.number is None or running[key] in (None, call.number))
            if not is_running and await call.finish():
                if task:
                    task.cancel()
                del self._calls[call]
                await self.remember()
                self.problems.note(call.native_id, None)
            else:
                running.pop(key, None)
                self._calls[call] = task or tasks.create_task(call.follow())
        for platform, native_id in running:
            call = _Call(self, platform, native_id)
            self._calls[call] = tasks.create_task(call.follow())

    async def _running_bots(self) -> dict[tuple[str, str], object]:
        """Their meetings' numbers, which older servers leave out."""
        bots: list[Json] | None = (await self.fetcher.get(f"{self.options.url}/bots/status")).field("running_bots")
        if not isinstance(bots, list):
            raise FetchError("the list of bots is not laid out as Vexa's; is the url that of its API?")
        return {(bot["platform"], bot["native_meeting_id"]): bot.get("id") for bot in bots if bot["native_meeting_id"]}
