"""What the OpenAPI document cannot learn from the routes: the token, and events, which plugins add to."""

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from monitor.analyzer import Json
from monitor.parsing import Vocabulary
from monitor.schema import event_definitions

_SCHEMAS = "#/components/schemas/"
_EVENT = {"$ref": f"{_SCHEMAS}Event"}
_EXAMPLE = {"id": "17", "speaker": "Ana", "text": "Let us start with the budget.", "start": 61.2, "end": 64.0}
EVENTS_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": {"anyOf": [_EVENT, {"type": "array", "items": _EVENT}]}, "example": _EXAMPLE}
        },
    }
}


def describe_api(app: FastAPI, vocabulary: Vocabulary) -> Json:
    document = get_openapi(title=app.title, version=app.version, description=app.description, routes=app.routes)
    components = document["components"]
    components["schemas"] |= event_definitions(vocabulary, _SCHEMAS)
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return document | {"security": [{"token": []}]}
