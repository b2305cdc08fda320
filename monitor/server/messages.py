"""What HTTP and the websocket have in common: a message of events in, and a receipt or a refusal out."""

import asyncio
from contextlib import ExitStack

import orjson
from fastapi import Request, Response

from monitor.analyzer import Json
from monitor.errors import Busy, MonitorError, TooLarge, Unauthorized
from monitor.parsing import parse_json
from monitor.plugin import Access
from monitor.server.hub import Hub

MAX_MESSAGE_BYTES = 8 * 2**20
DECODED_ON_THE_LOOP_BYTES = 64 * 2**10


async def take_message(hub: Hub, meeting: str, message: str | bytes, access: Access) -> Json:
    """Commit one event or a list of them."""
    _check_size(len(message), MAX_MESSAGE_BYTES)
    is_small = len(message) <= DECODED_ON_THE_LOOP_BYTES
    with hub.admission.bytes.carrying(len(message)):
        value = parse_json(message) if is_small else await asyncio.to_thread(parse_json, message)
        update = await hub.submit(meeting, value if isinstance(value, list) else [value], access)
    return {"type": "ack", "seq": update.seq}


async def read_body(request: Request, limit: int = MAX_MESSAGE_BYTES) -> bytes:
    body = bytearray()
    with ExitStack() as waiting:
        async for chunk in request.stream():
            body += chunk
            _check_size(len(body), limit)
            waiting.enter_context(request.app.state.hub.admission.bytes.carrying(len(chunk)))
    return bytes(body)


def json_response(value: object, status: int = 200) -> Response:
    """For large values, which FastAPI's own encoder would walk slowly on the event loop."""
    return Response(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY), status, media_type="application/json")


def refusal(error: MonitorError) -> Response:
    response = json_response({"detail": str(error)}, error.status)
    if isinstance(error, Unauthorized):
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, Busy):
        response.headers["Retry-After"] = "1"
    return response


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(f"the message is larger than the limit of {limit // 2**20} MB")
