"""JSON Schemas of what a client sends, and of what it receives."""

from typing import Literal, NotRequired

from pydantic import TypeAdapter
from pydantic.json_schema import models_json_schema
from typing_extensions import TypedDict

from monitor.analyzer import Json
from monitor.parsing import Vocabulary
from monitor.policy import Place
from monitor.update import Update

DIALECT = "https://json-schema.org/draft/2020-12/schema"
DEFINITIONS = "#/$defs/"


class UtteranceRow(TypedDict):
    """An utterance as it stands. Analyzers' values and the sender's own fields come beside these."""

    id: str
    speaker: str | None
    text: str
    start: float | None
    end: float | None
    place: Place
    reply_to: NotRequired[str]
    url: NotRequired[str]
    revision: NotRequired[int]


class Ack(TypedDict):
    """A message has been committed, and update `seq` holds it."""

    type: Literal["ack"]
    seq: int


class Refusal(TypedDict):
    """Nothing of a message was taken. `status` is an HTTP status: after 503, send it again."""

    type: Literal["error"]
    status: int
    detail: str


class PassingStatus(TypedDict):
    """What a source announces, such as a microphone's level. It is not stored."""

    type: Literal["status"]
    topic: str
    status: Json


def event_definitions(vocabulary: Vocabulary, location: str = DEFINITIONS) -> Json:
    """Each type of event and its parts, and `Event`, which is any of them. References begin with `location`."""
    models = [vocabulary[name] for name in sorted(vocabulary)]
    references, schema = models_json_schema(
        [(model, "validation") for model in models], ref_template=location + "{model}"
    )
    definitions: Json = schema["$defs"]
    for model, _ in references:
        definition = definitions[references[model, "validation"]["$ref"].removeprefix(location)]
        if model is not vocabulary["utterance"]:
            definition["required"] = ["type", *definition.get("required", ())]
    return definitions | {"Event": {"anyOf": list(references.values())}}


def events_schema(vocabulary: Vocabulary) -> Json:
    event = {"$ref": f"{DEFINITIONS}Event"}
    return {
        "$schema": DIALECT,
        "title": "meeting-monitor events",
        "description": "One event, or a list that is taken whole or not at all.",
        "anyOf": [event, {"type": "array", "items": event}],
        "$defs": event_definitions(vocabulary),
    }


def updates_schema() -> Json:
    schema = TypeAdapter(Update | Ack | Refusal | PassingStatus).json_schema(mode="serialization")
    definitions = schema["$defs"]
    definitions["UtteranceRow"] = TypeAdapter(UtteranceRow).json_schema()
    definitions["Update"]["properties"]["utterances"]["items"] = {"$ref": f"{DEFINITIONS}UtteranceRow"}
    for name in ("Update", "Alert"):  # the server leaves no field out
        definitions[name]["required"] = list(definitions[name]["properties"])
    return {
        "$schema": DIALECT,
        "title": "meeting-monitor updates",
        "description": "A message from the server on a meeting's websocket.",
        **schema,
    }
