"""From JSON to events and back, with errors that name the field."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import orjson
from pydantic import ValidationError
from pydantic_core import from_json

from monitor import registry
from monitor.analyzer import Analyzer, Json
from monitor.errors import BadInput, TooLarge, explain
from monitor.events import CORE_EVENTS, Event, type_name

MAX_EXTRA_BYTES = 256 * 2**10
MAX_EXTRA_DEPTH = 32

Vocabulary = Mapping[str, type[Event]]


def vocabulary_of(analyzers: Iterable[type[Analyzer[Any]]]) -> Vocabulary:
    added = [event for analyzer in analyzers for event in analyzer.events]
    return {type_name(event): event for event in (*added, *CORE_EVENTS)}


@cache
def installed_vocabulary() -> Vocabulary:
    return vocabulary_of(registry.load("analyzers").found.values())


def parse_json(data: str | bytes) -> Any:
    # NaN is let through, so that validation can name the field that holds it.
    try:
        return from_json(data, allow_inf_nan=True)
    except (ValueError, TypeError) as error:
        raise BadInput(f"not valid JSON: {error}") from error


def parse_event(value: object, vocabulary: Vocabulary | None = None) -> Event:
    if isinstance(value, Event):
        event = value
    elif isinstance(value, dict):
        event = _validate(value, vocabulary or installed_vocabulary())
    else:
        raise BadInput('an event must be a JSON object, such as {"text": "Hello"}')
    if event.model_extra:
        _check_unknown_fields(event.model_extra)
    return event


def parse_events(values: Iterable[object], vocabulary: Vocabulary | None = None) -> list[Event]:
    listed = list(values)
    events = []
    for number, value in enumerate(listed, 1):
        try:
            events.append(parse_event(value, vocabulary))
        except BadInput as error:
            raise type(error)(f"event {number}: {error}" if len(listed) > 1 else str(error)) from error
    return events


def revalidate(event: Event) -> Event:
    """For a copy with changes, which skips validation. What the log cannot read back must never enter it."""
    return _validate(dump_event(event), {event.type: type(event)})


def dump_event(event: Event) -> Json:
    return {"type": event.type, **event.model_dump(mode="json", exclude_unset=True, by_alias=True)}


def _validate(value: Json, vocabulary: Vocabulary) -> Event:
    name = value.get("type") or "utterance"
    event_class = vocabulary.get(name.lower()) if isinstance(name, str) else None
    if event_class is None:
        raise BadInput(f"type: must be one of {', '.join(sorted(vocabulary))}")
    try:
        return event_class.model_validate({**value, "type": name.lower()})
    except ValidationError as error:
        raise BadInput(explain(error)) from error


def _check_unknown_fields(fields: Json) -> None:
    size = 0
    for name, value in fields.items():
        try:
            size += len(orjson.dumps({name: value}))
        except TypeError as error:
            raise BadInput(f"{name[:50]}: cannot be stored as JSON ({error})") from error
        if _deeper_than(value, MAX_EXTRA_DEPTH):
            raise TooLarge(f"{name[:50]}: is nested more than {MAX_EXTRA_DEPTH} levels deep")
        if size > MAX_EXTRA_BYTES:
            raise TooLarge(f"{name[:50]}: an event's own fields can have at most {MAX_EXTRA_BYTES // 2**10} KB")


def _deeper_than(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(item, levels - 1) for item in inner)
