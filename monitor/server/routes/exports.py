import asyncio

from fastapi import APIRouter, Response

from monitor.report.exports import EXPORTS, Form, without_private
from monitor.server.access import TheHub, Watcher

router = APIRouter(prefix="/api/meetings/{meeting}", tags=["files"])


@router.get("/export/{form}")
async def export(meeting: str, form: Form, hub: TheHub, access: Watcher) -> Response:
    """The meeting as a file. A link's export holds no private notes and no votes."""
    result = await hub.result(meeting, access.role)
    media_type, write = EXPORTS[form]
    content = await asyncio.to_thread(write, result if access.role == "admin" else without_private(result))
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{form}"'})
