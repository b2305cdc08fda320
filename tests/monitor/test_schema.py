import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from monitor.errors import BadInput
from monitor.parsing import parse_event
from tests.support import DEMO, PATIENCE_SECONDS, read_events, run

PUBLISHED = Path(__file__).parents[2] / "docs" / "schema"


def validator(name):
    schema = json.loads((PUBLISHED / f"{name}.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_published_and_the_served_schemas_are_current(tmp_path, server):
    run("schema", tmp_path)
    for name in ("events.json", "updates.json"):
        current = json.loads((tmp_path / name).read_text())
        assert json.loads((PUBLISHED / name).read_text()) == current, "run: meeting-monitor schema docs/schema"
        assert server.http.get(f"/api/schema/{name}", headers={"Authorization": ""}).json() == current


@pytest.mark.parametrize(
    "event",
    [
        {"text": "Hello", "mood": "own fields are kept"},
        {"id": 17, "text": "Hello", "start": "2026-03-10T10:00:00Z", "speaker": None},
        {"type": "meeting", "agenda": ["Budget", {"title": "Hiring", "minutes": 5}]},
        {"type": "meeting", "script": {"speaker": "coach", "steps": [{"id": "open", "text": "Say hello."}]}},
        {"type": "delete", "id": "17"},
        {"type": "end"},
        {},
        {"speaker": "Ana"},
        {"text": 5},
        {"text": "Hello", "start": -1},
        {"text": "Hello", "revision": -1},
        {"text": "Hello", "url": "ftp://a.example"},
        {"type": "delete"},
        {"type": "meeting", "kind": "party"},
        {"type": "unheard of"},
    ],
    ids=json.dumps,
)
def test_the_schema_and_the_monitor_agree_on_an_event(event):
    try:
        is_taken = bool(parse_event(event))
    except BadInput:
        is_taken = False
    assert validator("events").is_valid(event) == is_taken


def test_a_real_meetings_events_and_messages_conform(server, meeting_id):
    events = read_events(DEMO / "coaching-call.jsonl")
    validator("events").validate(events)
    server.send(meeting_id, [event for event in events if event.get("type") != "end"])
    with server.socket(meeting_id) as socket:
        messages = [json.loads(socket.recv(PATIENCE_SECONDS))]
        socket.send("{}")
        socket.send(json.dumps({"text": "Goodb", "final": False}))
        messages += [json.loads(socket.recv(PATIENCE_SECONDS)) for _ in range(3)]
    assert {message["type"] for message in messages} == {"update", "ack", "error"} and messages[0]["alerts"]
    updates = validator("updates")
    for message in messages:
        updates.validate(message)
    assert not updates.is_valid(messages[0] | {"utterances": [{"id": "1"}]})
