from fastapi import APIRouter, Request

from monitor.analyzer import Json
from monitor.server.access import Admin

router = APIRouter(tags=["operations"])


@router.get("/api/plugins")
async def list_plugins(request: Request, access: Admin) -> list[Json]:
    """Every installed plugin: ok, off, or failed with the reason."""
    statuses: list[Json] = request.app.state.services.statuses()
    return statuses
