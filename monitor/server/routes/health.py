from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from monitor.analyzer import Json
from monitor.rooms.workers import quickly
from monitor.server.access import Admin, Holder, TheHub

router = APIRouter(tags=["operations"])


@router.get("/healthz", openapi_extra={"security": []})
async def health() -> Json:
    """The process is alive."""
    return {"status": "ok"}


@router.get("/readyz", openapi_extra={"security": []})
async def readiness(hub: TheHub) -> Json:
    """Events can be taken now. It answers 503 while the server is saturated, or the store refuses writes."""
    with hub.admission.messages.carrying(1):
        await quickly(hub.store.check_writable)
    return {"status": "ready"}


@router.get("/metrics")
async def metrics(hub: TheHub, access: Admin) -> Response:
    return Response(generate_latest(hub.metrics.registry), media_type=CONTENT_TYPE_LATEST)


@router.get("/api/privacy")
async def privacy(hub: TheHub, access: Holder) -> Json:
    """What participants are told about what is kept."""
    return {"retention_days": hub.settings.retention_days, "masking": hub.settings.mask}
