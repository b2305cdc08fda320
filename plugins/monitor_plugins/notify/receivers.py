"""Where alerts go, as the `[notify]` table lists them, and one attempt at each."""

import asyncio
import base64
import hmac
import logging
import time
from dataclasses import asdict
from hashlib import sha256
from typing import TYPE_CHECKING, Annotated

import orjson
from pydantic import AfterValidator, BaseModel, ConfigDict, SecretStr

from monitor.alerts import Alert, FiledAlert
from monitor.policy import SEVERITIES, Severity
from monitor_plugins.fetching import TIMEOUT_SECONDS, USER_AGENT, retry_after
from monitor_plugins.notify.wording import chat_message

if TYPE_CHECKING:
    import httpx

MIN_KEY_BYTES = 24
REFUSED_FOR_GOOD = (400, 413, 422)
_APPRISE_TYPES = {"info": "info", "warning": "warning", "critical": "failure"}


class NotDelivered(Exception):
    """Its message never holds the receiver's address, which is often a secret."""

    def __init__(self, reason: str, *, wait: float | None = None, for_good: bool = False) -> None:
        super().__init__(reason)
        self.wait = wait
        self.for_good = for_good


class Receiver(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    url: SecretStr
    kinds: frozenset[str] | None = None
    severity: Severity = "warning"

    @property
    def key(self) -> str:
        """Names its place in the alert history."""
        return f"notify:{sha256(self.url.get_secret_value().encode()).hexdigest()[:24]}"

    def wants(self, alert: Alert) -> bool:
        is_grave_enough = SEVERITIES.index(alert.severity) >= SEVERITIES.index(self.severity)
        return is_grave_enough and (self.kinds is None or alert.kind in self.kinds)

    async def send(self, filed: FiledAlert, dashboard: str | None, delivery: str) -> None:
        """Raises `NotDelivered`. `delivery` is the same in every attempt at one alert."""
        raise NotImplementedError


def _web_address(url: SecretStr) -> SecretStr:
    if not url.get_secret_value().lower().startswith(("http://", "https://")):
        raise ValueError("must begin with http:// or https://")
    return url


def _signing_key(secret: SecretStr) -> bytes:
    try:
        key = base64.b64decode(secret.get_secret_value().removeprefix("whsec_"), validate=True)
    except ValueError:
        key = b""
    if len(key) < MIN_KEY_BYTES:
        raise ValueError(f"must be {MIN_KEY_BYTES} bytes or more in base64; `openssl rand -base64 32` makes one")
    return key


def _signing_secret(secret: SecretStr) -> SecretStr:
    _signing_key(secret)
    return secret


class Webhook(Receiver):
    """Signed as the Standard Webhooks specification says, so that its libraries can verify it."""

    url: Annotated[SecretStr, AfterValidator(_web_address)]
    secret: Annotated[SecretStr, AfterValidator(_signing_secret)]

    async def send(self, filed: FiledAlert, dashboard: str | None, delivery: str) -> None:
        import httpx

        data = {"meeting": filed.meeting, "title": filed.title, "dashboard": dashboard, "alert": asdict(filed.alert)}
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                reply = await self._post(orjson.dumps({"type": "alert", "data": data}), delivery)
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
            raise NotDelivered(f"it cannot be reached ({type(error).__name__})") from error
        if not reply.is_success:
            reason = f"it answered with status {reply.status_code}"
            raise NotDelivered(reason, wait=retry_after(reply.headers), for_good=reply.status_code in REFUSED_FOR_GOOD)

    async def _post(self, body: bytes, delivery: str) -> "httpx.Response":
        import httpx

        now = str(int(time.time()))
        signature = hmac.digest(_signing_key(self.secret), f"{delivery}.{now}.".encode() + body, "sha256")
        headers = {
            "Content-Type": "application/json",
            "webhook-id": delivery,
            "webhook-timestamp": now,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        client = await asyncio.to_thread(httpx.AsyncClient, headers=USER_AGENT, timeout=None)  # it reads certificates
        async with client, client.stream("POST", self.url.get_secret_value(), content=body, headers=headers) as reply:
            return reply


def _apprise_address(url: SecretStr) -> SecretStr:
    from apprise import Apprise

    log = logging.getLogger("apprise")
    log.disabled = True  # it would quote the address
    service = Apprise.instantiate(url.get_secret_value())
    log.disabled = False
    if service is None:
        raise ValueError("Apprise does not understand this address")
    return url


class Chat(Receiver):
    """Any service that Apprise knows, e-mail among them."""

    url: Annotated[SecretStr, AfterValidator(_apprise_address)]

    async def send(self, filed: FiledAlert, dashboard: str | None, delivery: str) -> None:
        from apprise import Apprise

        title, body = chat_message(filed, dashboard)
        service = Apprise(self.url.get_secret_value())
        if not await service.async_notify(body, title, _APPRISE_TYPES[filed.alert.severity], body_format="text"):
            raise NotDelivered("the service did not take the message")
