import pytest

from monitor import Meeting
from monitor.analyzers.agenda import AgendaTracker
from monitor.settings import Settings
from monitor.testing import AnalyzerContract
from tests.bench.drift.written import WRITTEN

INCIDENT = WRITTEN["incident"]
TIMED = ["What happened (1 min)", "Root cause (5 min)", "Follow-up actions"]


class TestContract(AnalyzerContract):
    analyzer = AgendaTracker
    settings = Settings(model="none")


def held(utterances, agenda=TIMED, settings=None):
    meeting = Meeting(analyzers=[AgendaTracker], agenda=agenda, settings=settings)
    meeting.feed_all(utterances)
    return meeting


def items(meeting, name):
    return [item[name] for item in meeting.readings["agenda"]["items"]]


@pytest.mark.parametrize(("settings", "accuracy"), [(Settings(), 0.9), (Settings(model="none"), 0.8)])
def test_it_follows_written_meetings(settings, accuracy):
    right = [
        row["agenda_item"] == item
        for one in WRITTEN.values()
        for row, item in zip(held(one.utterances, one.agenda, settings).result()["utterances"], one.items, strict=True)
        if item is not None
    ]
    assert sum(right) / len(right) >= accuracy


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("Let's move on to the follow-up actions.", 2),
        ("Okay, item three.", 2),
        ("We have item two and item three to get through.", 0),
    ],
)
def test_an_announcement_moves_it_at_once_even_out_of_order(text, item):
    assert held([*INCIDENT.utterances[:3], {"text": text}]).readings["agenda"]["current"] == item


def test_it_gives_time_per_item_and_what_is_not_reached():
    talk = INCIDENT.utterances[:10]
    meeting = held(talk)
    assert items(meeting, "seconds") == pytest.approx([talk[5]["start"], talk[9]["end"] - talk[5]["start"], 0], abs=3)
    assert items(meeting, "reached") == [True, True, False]
    assert AgendaTracker.describe(meeting.readings["agenda"]).endswith("of 5 min; Follow-up actions: not reached.")


def test_an_overrun_alerts_once_even_in_silence_and_clears_at_the_next_item():
    meeting = held(INCIDENT.utterances[:3])
    deadline = meeting._engine.analyzer("agenda").deadline()
    assert 60 < deadline < 62
    meeting.feed({"type": "tick", "time": 59})
    assert meeting.alerts == []
    meeting.feed_all([{"type": "tick", "time": deadline}, {"type": "tick", "time": 90}])
    (alert,) = meeting.alerts
    assert (alert.kind, alert.status) == ("overrun", "active")
    assert "What happened" in alert.message and "Root cause" in alert.next_step
    meeting.say("Let's move on to the root cause.", start=91, end=94)
    assert [alert.status for alert in meeting.alerts] == ["cleared"]


def test_without_times_it_invents_none():
    meeting = held({"text": one["text"]} for one in INCIDENT.utterances[:5] * 5)
    assert (items(meeting, "seconds"), meeting.alerts) == ([None] * 3, [])


def test_an_edit_keeps_the_place_and_the_time():
    meeting = held(INCIDENT.utterances[:10])
    first, second, _ = items(meeting, "seconds")
    meeting.feed({"type": "meeting", "agenda": ["Budget", "Root cause (9 min)", "Lunch", "What happened"]})
    assert (meeting.readings["agenda"]["current"], items(meeting, "seconds")) == (1, [0, second, 0, first])
    meeting.feed({"type": "meeting", "agenda": ["Budget", "Why it broke", "Lunch", "What happened"]})
    assert items(meeting, "seconds") == [0, second, 0, first]
    meeting.feed({"type": "meeting", "agenda": None})
    assert meeting.readings["agenda"] is None
