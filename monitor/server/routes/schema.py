from fastapi import APIRouter

from monitor.analyzer import Json
from monitor.schema import events_schema, updates_schema
from monitor.server.access import TheHub

router = APIRouter(prefix="/api/schema", tags=["schema"])


@router.get("/events.json", openapi_extra={"security": []})
def get_events_schema(hub: TheHub) -> Json:
    """The JSON Schema of events, with those that installed plugins add."""
    return events_schema(hub.toolkit.vocabulary)


@router.get("/updates.json", openapi_extra={"security": []})
def get_updates_schema() -> Json:
    """The JSON Schema of what the websocket sends."""
    return updates_schema()
