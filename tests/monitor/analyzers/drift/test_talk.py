import pytest

from monitor import Meeting
from monitor.analyzers.drift import Drift
from monitor.errors import BadInput
from monitor.settings import Settings
from monitor.testing import AnalyzerContract
from tests.bench.drift.written import WRITTEN
from tests.support import DEMO, read_events

RELEASE, CLUB = WRITTEN["release"], WRITTEN["club"]
FOOTBALL_ENDS = int(RELEASE.digression[-1]["id"]) + 1
MORE_FOOTBALL = [
    "The goalkeeper saved a penalty in the second half, and the fans sang his name.",
    "Our striker scored twice, but the referee ruled one goal offside.",
    "The cup final tickets go on sale at the stadium on Saturday morning.",
    "The manager wants to sign a defender and a winger before the season starts.",
    "I watched the match at the pub with my brother, and we missed the last train.",
]
FOREIGN = {
    "German": "Wir müssen heute über den Haushalt für das nächste Jahr sprechen, weil die Kosten so gestiegen sind.",
    "Spanish": "Tenemos que hablar del presupuesto del año que viene, porque no nos queda mucho dinero.",
    "French": "Nous devons parler du budget de l'année prochaine, car les dépenses ont beaucoup augmenté.",
    "Dutch": "We moeten het vandaag over de begroting hebben, want de kosten zijn in een jaar flink gestegen.",
    "Chinese": "我们今天需要讨论明年的预算，因为成本增加了很多。",
}


class TestContract(AnalyzerContract):
    analyzer = Drift
    own_events = ({"type": "on_topic"}, {"type": "on_topic", "text": "office plants"})


def held(utterances, settings=None, **info):
    meeting = Meeting(analyzers=[Drift], settings=settings, **info)
    meeting.feed_all(utterances)
    return meeting


def release(utterances=RELEASE.utterances, **more):
    return held(utterances, title=RELEASE.title, agenda=RELEASE.agenda, **more)


def said(texts):
    return [{"text": text} for text in texts]


def test_a_digression_is_one_alert_that_says_where_what_and_the_way_back():
    meeting = release(RELEASE.utterances[:FOOTBALL_ENDS])
    (alert,) = meeting.alerts
    assert (alert.kind, alert.status) == ("drift", "active")
    assert abs(int(alert.evidence[0]) - int(RELEASE.digression[0]["id"])) <= 1
    assert alert.next_step == "Return to “Checkout bugs”."
    assert len(alert.keywords) >= 3
    assert all(any(word in one["text"].lower() for one in RELEASE.digression) for word in alert.keywords)
    meeting.feed_all(RELEASE.utterances[FOOTBALL_ENDS:])
    assert [alert.status for alert in meeting.alerts] == ["cleared"]


def test_a_long_digression_stays_one_alert_through_short_replies():
    replies = [text for line in MORE_FOOTBALL for text in (line, "Yeah.", "Thanks, Ben!")]
    meeting = release([*RELEASE.utterances[:FOOTBALL_ENDS], *said(replies * 3)])
    assert [alert.status for alert in meeting.alerts] == ["active"]


@pytest.mark.parametrize("name", WRITTEN)
def test_moving_through_the_agenda_is_not_drift(name):
    written = WRITTEN[name]
    on_topic = [one for one in written.utterances if one not in written.digression]
    assert held(on_topic, title=written.title, agenda=written.agenda).alerts == []


def test_football_is_on_topic_at_a_football_club_and_computers_are_not():
    (alert,) = held(CLUB.utterances, title=CLUB.title, agenda=CLUB.agenda).alerts
    assert alert.utterance in [one["id"] for one in CLUB.digression]


def test_a_meeting_that_never_reaches_its_agenda_alerts():
    meeting = release(said(MORE_FOOTBALL * 3))
    assert [(alert.status, "not yet reached" in alert.message) for alert in meeting.alerts] == [("active", True)]
    meeting.feed_all(RELEASE.utterances[:8])
    assert [alert.status for alert in meeting.alerts] == ["cleared"]


def test_the_demo_alerts_on_the_holiday_and_not_on_the_dense_report():
    events = [event for event in read_events(DEMO / "launch-planning.jsonl") if "text" in event or "agenda" in event]
    (alert,) = held(events).alerts
    assert "portugal" in alert.keywords


def test_pleasantries_and_silence_get_no_verdict():
    pleasantries = ["Yeah.", "Thanks, Ana!", "Good morning, everyone.", "Hi Ben, how are you?", "Sounds good.", ""]
    meeting = release([*RELEASE.utterances[:4], *said(pleasantries * 30), {"type": "tick", "time": 3600}])
    assert meeting.alerts == []
    assert {row["on_topic"] for row in meeting.result()["utterances"][4:]} == {None}


def test_neither_times_nor_the_length_of_cues_decide():
    texts = [one["text"] for one in RELEASE.utterances]
    timed, untimed = release(), release(said(texts))
    assert [row["relevance"] for row in timed.result()["utterances"]] == [
        row["relevance"] for row in untimed.result()["utterances"]
    ]
    assert len(release(said(" ".join(texts[at : at + 2]) for at in range(0, len(texts), 2))).alerts) == 1


@pytest.mark.parametrize(("info", "anchor"), [({"title": "Outage review"}, "title"), ({}, "opening")])
def test_without_an_agenda_the_title_or_the_opening_serves(info, anchor):
    meeting = held(WRITTEN["incident"].utterances, **info)
    assert meeting.readings["drift"]["anchor"] == anchor
    assert len(meeting.alerts) == 1


def test_under_a_vague_title_lasting_talk_becomes_the_subject():
    work = said(one["text"] for one in WRITTEN["incident"].utterances[:10] * 4)
    meeting = held([*said(MORE_FOOTBALL * 2), *work], title="Meeting")
    assert meeting.readings["drift"]["on_topic"]
    assert [alert.status for alert in meeting.alerts] in ([], ["cleared"])


def test_the_end_of_a_long_anchor_counts():
    report = " ".join(one["text"] for one in RELEASE.utterances[:8] * 4)
    talk = RELEASE.utterances[:FOOTBALL_ENDS]
    assert len(held(talk, anchor=report).alerts) == 1
    assert held(talk, anchor=f"{report} {' '.join(MORE_FOOTBALL)}").alerts == []


@pytest.mark.parametrize(("lesson", "alerts"), [([], 2), ([{"type": "on_topic"}], 1)])
def test_this_is_on_topic_clears_the_alert_and_lasts(lesson, alerts):
    meeting = release([*RELEASE.utterances[:FOOTBALL_ENDS], *lesson])
    assert meeting.alerts[0].status == ("cleared" if lesson else "active")
    meeting.feed_all([*RELEASE.utterances[FOOTBALL_ENDS:], *said(MORE_FOOTBALL)])
    assert len(meeting.alerts) == alerts


def test_an_item_added_midway_is_on_topic():
    change = {"type": "meeting", "agenda": [*RELEASE.agenda, "Saturday's football match at the stadium"]}
    assert release([*RELEASE.utterances[:8], change, *RELEASE.utterances[8:]]).alerts == []
    late = release([*RELEASE.utterances[:FOOTBALL_ENDS], change, *said(MORE_FOOTBALL)])
    assert [alert.status for alert in late.alerts] == ["cleared"]


def test_keeping_needs_a_group():
    with pytest.raises(BadInput, match="no group"):
        release().feed({"type": "on_topic", "keep": True})


def test_higher_sensitivity_alerts_sooner():
    fired = [
        int(release(settings=Settings(drift={"sensitivity": level})).alerts[0].utterance) for level in ("high", "low")
    ]
    assert fired[0] < fired[1]


@pytest.mark.parametrize("language", FOREIGN)
def test_another_language_gets_a_stated_abstention(language):
    for before in ([], RELEASE.utterances[:8]):
        meeting = release([*before, *said([FOREIGN[language]] * 12)])
        assert meeting.alerts == []
        assert "English" in meeting.result()["analyzers"]["drift"]["reason"]
    meeting.feed_all(RELEASE.utterances[FOOTBALL_ENDS:])
    assert meeting.readings["drift"]["on_topic"]


@pytest.mark.parametrize("context", ["syntagmatic", "paradigmatic"])
def test_random_indexing_alone_needs_no_model(context):
    work = [{"text": one["text"]} for one in RELEASE.utterances[:8] * 3]
    talk = [*work, *said(one["text"] for one in RELEASE.digression), *said(MORE_FOOTBALL)]
    without = release(talk, settings=Settings(model="none", drift={"context": context}))
    chosen = release(talk, settings=Settings(drift={"method": "random-indexing", "context": context}))
    assert without.readings["drift"]["method"] == "random-indexing"
    assert len(without.alerts) == 1
    assert without.result()["utterances"] == chosen.result()["utterances"]
