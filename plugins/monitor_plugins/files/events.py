"""The monitor's own events, one a line or in one JSON list. They pass through as they are."""

from monitor.analyzer import Options
from monitor.events import Event
from monitor.parsing import parse_event
from monitor.plugin import Conversation, InputFile, Reader
from monitor_plugins.files.json_values import json_values, looks_like_json
from monitor_plugins.files.turns import at


class EventsReader(Reader[Options]):
    name = "events"
    priority = 60

    def recognises(self, file: InputFile) -> bool:
        return looks_like_json(file.text)

    def read(self, file: InputFile) -> list[Conversation]:
        return [Conversation(read_events(file.text))]


def read_events(text: str, first_line: int = 1) -> list[Event]:
    events = []
    for place, value in json_values(text, first_line):
        with at(place):
            events.append(parse_event(value))
    return events
