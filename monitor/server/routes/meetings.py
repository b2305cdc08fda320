import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from monitor.analyzer import Json
from monitor.server.access import Admin, Anyone, Manager, TheHub
from monitor.server.messages import json_response, read_body, take_message
from monitor.server.openapi import EVENTS_BODY
from monitor.store.overview import Scope

router = APIRouter(prefix="/api/meetings", tags=["meetings"])


@router.get("")
async def list_meetings(
    hub: TheHub,
    access: Manager,
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> Response:
    """Summaries of the meetings, the most recently changed first."""
    listed = await asyncio.to_thread(hub.store.overview.meetings, Scope(access.workspace), limit, offset=offset)
    return json_response(listed)


@router.post("/{meeting}/events", openapi_extra=EVENTS_BODY)
async def send_events(meeting: str, request: Request, hub: TheHub, access: Anyone) -> Json:
    """Add one event or a list, all or none, creating the meeting if need be. Answers once they are committed."""
    return await take_message(hub, meeting, await read_body(request), access)


@router.get("/{meeting}")
async def get_result(meeting: str, hub: TheHub, access: Anyone) -> Response:
    """The result so far, with every acknowledged event. A link gets the part that its role may see."""
    return json_response(await hub.result(meeting, access.role))


@router.delete("/{meeting}", status_code=204)
async def delete_meeting(meeting: str, hub: TheHub, access: Admin) -> None:
    """Remove the meeting, its alerts and its links for good."""
    await hub.delete(meeting)
