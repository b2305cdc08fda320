import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor import BadInput
from monitor.parsing import dump_event, installed_vocabulary, parse_event, parse_events, parse_json


def nested(depth):
    return [nested(depth - 1)] if depth else []


@pytest.mark.parametrize(
    ("event", "named"),
    [
        ({}, "text"),
        ({"text": 5}, "text"),
        ({"text": "x" * 100_001}, "text"),
        ({"text": "\ud800"}, "text"),
        ({"text": "a", "start": float("nan")}, "start"),
        ({"text": "a", "end": float("inf")}, "end"),
        ({"text": "a", "start": "NaN"}, "start"),
        ({"text": "a", "start": -1}, "start"),
        ({"text": "a", "start": True}, "start"),
        ({"text": "a", "start": "soon"}, "start"),
        ({"text": "a", "start": 5, "end": 4}, "end is before start"),
        ({"text": "a", "start": 5, "end": "2026-03-10T10:00:00Z"}, "start and end"),
        ({"text": "a", "speaker": ["Ana"]}, "speaker"),
        ({"text": "a", "revision": -1}, "revision"),
        ({"text": "a", "url": "javascript:alert(1)"}, "url"),
        ({"text": "a", "mine": nested(40)}, "mine"),
        ({"text": "a", "mine": "x" * 300_000}, "mine"),
        ({"text": "a", "mine": 10**30}, "mine"),
        ({"type": "dance"}, "type"),
        ({"type": ["end"]}, "type"),
        ({"type": "delete"}, "id"),
        ({"type": "meeting", "kind": "party"}, "kind"),
        ({"type": "meeting", "agenda": 7}, "agenda"),
        ("hello", "JSON object"),
    ],
)
def test_a_bad_event_is_refused_by_the_name_of_its_field(event, named):
    with pytest.raises(BadInput, match=named):
        parse_event(event)


def test_an_error_in_a_list_names_the_event():
    with pytest.raises(BadInput, match="event 2: text"):
        parse_events([{"text": "a"}, {"speaker": "Ana"}])


@pytest.mark.parametrize("text", ["", "{", '{"text": "\\ud800"}', "[" * 100_000, b"\xff\xfe"])
def test_malformed_json_is_refused(text):
    with pytest.raises(BadInput, match="not valid JSON"):
        parse_json(text)


@pytest.mark.parametrize("start", [62, 62.0, "62", "00:01:02", "PT1M2S"])
def test_an_offset_can_be_spelt_in_several_ways(start):
    assert parse_event({"text": "a", "start": start}).start == 62


def test_numbers_serve_as_ids_and_speakers_and_a_blank_speaker_is_none():
    event = parse_event({"text": "a", "id": 17, "speaker": 0})
    assert (event.id, event.speaker) == ("17", "0")
    assert parse_event({"text": "a", "speaker": " "}).speaker is None


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=6,
)


@pytest.mark.parametrize("name", installed_vocabulary())
@given(data=st.data())
def test_any_json_is_refused_cleanly_or_survives_the_log(name, data):
    fields = sorted({*installed_vocabulary()[name].model_fields, "mine"} - {"type"})
    value = data.draw(st.dictionaries(st.sampled_from(fields), json_values, max_size=3))
    try:
        event = parse_event({**value, "type": name})
    except BadInput:
        return
    assert dump_event(parse_event(dump_event(event))) == dump_event(event)
