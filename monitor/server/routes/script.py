import asyncio

from fastapi import APIRouter, Request

from monitor.events import MeetingInfo
from monitor.script import Script, read_script
from monitor.server.access import Admin, TheHub
from monitor.server.messages import read_body

router = APIRouter(prefix="/api/meetings", tags=["coaching"])


@router.put("/{meeting}/script")
async def set_script(meeting: str, request: Request, hub: TheHub, access: Admin) -> Script:
    """Give a meeting the script in the body: a Markdown, Word, YAML or JSON file. Answers with it as it was read."""
    script = await asyncio.to_thread(read_script, await read_body(request))
    await hub.submit(meeting, [MeetingInfo(script=script)])
    return script
