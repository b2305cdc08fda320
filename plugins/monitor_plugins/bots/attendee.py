"""The Attendee plugin: takes its signed webhooks, one meeting for each bot."""

import asyncio
import base64
import hmac
import json
import time
from contextlib import suppress
from hashlib import sha256
from typing import Annotated, Any, ClassVar

from fastapi import APIRouter, Request
from pydantic import AfterValidator, SecretStr

from monitor.analyzer import Json
from monitor.errors import BadInput, Conflict, NotFound, Unauthorized
from monitor.events import End, Utterance
from monitor.parsing import parse_json
from monitor.plugin import Gateway, Source
from monitor.server import read_body
from monitor_plugins.bots.attendee_messages import attendee_utterance
from monitor_plugins.services import OffUnlessSet, submit_patiently

MAX_BODY_BYTES = 2**20
ENDING_KEY = "attendee:ending"
GRACE_SECONDS = 30
"""Webhooks come in any order, and an ended meeting takes no later speech. So the end waits for stragglers."""


def _in_base64(secret: SecretStr) -> SecretStr:
    try:
        base64.b64decode(secret.get_secret_value(), validate=True)
    except ValueError as error:
        raise ValueError("must be the base64 text that Attendee shows under Settings, Webhooks") from error
    return secret


class AttendeeOptions(OffUnlessSet):
    needs: ClassVar[tuple[str, ...]] = ("secret",)

    secret: Annotated[SecretStr, AfterValidator(_in_base64)] = SecretStr("")


class Attendee(Source[AttendeeOptions]):
    name = "attendee"
    options_class = AttendeeOptions

    def __init__(self, options: AttendeeOptions, gateway: Gateway) -> None:
        super().__init__(options, gateway)
        self._key = base64.b64decode(options.secret.get_secret_value())
        self._changing = asyncio.Lock()
        self._news = asyncio.Event()

    def routes(self) -> APIRouter:
        router = APIRouter(tags=["bots"])
        router.post("/hooks/attendee", openapi_extra={"security": []})(self.take_attendee_webhook)
        return router

    async def take_attendee_webhook(self, request: Request) -> Json:
        """Attendee's `transcript.update` and `bot.state_change`, signed with its secret."""
        message = self._verified(
            await read_body(request, MAX_BODY_BYTES), request.headers.get("x-webhook-signature", "")
        )
        match message:
            case {"trigger": "transcript.update"}:
                if utterance := attendee_utterance(message.get("data")):
                    await self._say(_meeting(message), utterance)
            case {"trigger": "bot.state_change", "data": {"new_state": "ended" | "fatal_error"}}:
                async with self._changing:
                    ending = await self.gateway.load(ENDING_KEY) or {}
                    await self.gateway.save(ENDING_KEY, {_meeting(message): time.time()} | ending)
                self._news.set()
        return {"status": "ok"}

    async def run(self) -> None:
        while True:
            self._news.clear()
            async with self._changing:
                ending: dict[str, float] = await self.gateway.load(ENDING_KEY) or {}
                for meeting in [meeting for meeting, left in ending.items() if left + GRACE_SECONDS <= time.time()]:
                    await self._end(meeting)
                    del ending[meeting]
                    await self.gateway.save(ENDING_KEY, ending)
            if ending:
                await asyncio.sleep(min(ending.values()) + GRACE_SECONDS - time.time())
            else:
                await self._news.wait()

    def _verified(self, body: bytes, signature: str) -> Any:
        with suppress(BadInput):
            message = parse_json(body)
            # Attendee signs this form of the message, and sends another.
            signed = json.dumps(message, sort_keys=True, ensure_ascii=False, separators=(",", ":")).encode()
            if hmac.compare_digest(signature.encode(), base64.b64encode(hmac.digest(self._key, signed, "sha256"))):
                return message
        raise Unauthorized("the signature is missing or wrong")

    async def _say(self, meeting: str, utterance: Utterance) -> None:
        try:
            await self.gateway.submit(meeting, [utterance])
        except Conflict:  # other words of one speaker at the very same time: two captions that came together
            id = sha256(f"{utterance.id}{utterance.text}".encode()).hexdigest()[:24]
            await self.gateway.submit(meeting, [utterance.model_copy(update={"id": id})])

    async def _end(self, meeting: str) -> None:
        with suppress(NotFound, BadInput):  # a bot that heard nothing leaves no meeting
            await self.gateway.result(meeting, "vote")
            await submit_patiently(self.gateway, meeting, [End()])


def _meeting(message: Json) -> str:
    if not (bot := message.get("bot_id") or message.get("app_session_id")):
        raise BadInput("bot_id: Field required")
    return f"attendee-{bot}"
