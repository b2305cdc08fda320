import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor import BadInput, Meeting, Settings
from monitor.analyzers.decisions import Decisions
from monitor.testing import AnalyzerContract
from tests.polls import ask, closed_polls, move, vote

SETTINGS = Settings(model="none")


def meeting_with(*events, **info):
    meeting = Meeting(settings=SETTINGS, analyzers=[Decisions], **info)
    meeting.feed_all(events)
    return meeting


def poll_after(*events):
    return meeting_with(*events).readings["decisions"]["polls"][0]


FIRST_ROUND = [ask(), vote("Ana", "acme", 55), vote("Ben", 0, 0.6), vote("Cy", "Zenith", 95)]


class TestContract(AnalyzerContract):
    analyzer = Decisions
    settings = SETTINGS
    own_events = (*FIRST_ROUND, move("after"), vote("Ana", 1, 70), move("closed"))


def test_one_confident_member_outweighs_a_hesitant_majority():
    before = poll_after(*FIRST_ROUND, move("discussion"))["before"]
    odds = (45 / 55) * (40 / 60) * (95 / 5)
    assert (before["votes"], before["majority"], before["weighted"]) == ([2, 1], "first", "second")
    assert before["confidence"] == pytest.approx(odds / (1 + odds))


def test_it_shows_how_opinion_moved_once_the_meeting_ends():
    meeting = meeting_with(*FIRST_ROUND, move("after"), vote("Ana", 0, 99), vote("Ana", 1, 75), vote("Cy", 1, 95))
    reading = meeting.end().readings["decisions"]
    (poll,) = reading["polls"]
    assert (poll["round"], poll["switched"], poll["shift"]) == ("closed", 1, -0.15)
    assert poll["moves"] == [[0.05, 0.05], [0.55, 0.25]]
    assert "too few" in reading["influence"]["reason"]
    assert Decisions.describe(reading) == "Polls: 1. Which vendor? Zenith."


@pytest.mark.parametrize("confidence", [50, 57, 70, 100])
def test_equal_and_opposite_votes_tie(confidence):
    before = poll_after(ask(), vote("Ana", 0, confidence), vote("Ben", 1, confidence), move("closed"))["before"]
    assert (before["majority"], before["weighted"], before["confidence"]) == (None, None, 0.5)


answers = st.lists(st.tuples(st.integers(0, 1), st.integers(50, 100)), min_size=6, max_size=6)


@settings(max_examples=15)
@given(answers, answers)
def test_nothing_published_depends_on_the_votes_while_a_round_is_open(some, others):
    def published(votes):
        meeting = meeting_with(*closed_polls("earlier", 4, 0), ask(), group="team")
        cast = [vote(member, *answer) for member, answer in zip(["Ana", "Ben", "Cy"] * 2, votes, strict=True)]
        updates = [meeting.feed(event).to_json() for event in (*cast[:3], move("after"), *cast[3:])]
        return updates, json.dumps(meeting.result())

    assert published(some) == published(others)


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        ([vote("Ana", 0, 70, "other")], "no poll"),
        ([move("discussion"), vote("Ana", 0, 70)], "not open"),
        ([move("after"), vote("Ana", 0, 70, round="before")], "not open"),
        ([move("closed"), move("after")], "cannot go back"),
        ([{"type": "end"}, vote("Ana", 0, 70)], "ended"),
        ([vote("Ana", "Other", 70)], "choice"),
        ([vote("Ana", 2, 70)], "choice"),
        ([vote("Ana", 0, 30)], "confidence"),
        ([vote(None, 0, 70)], "member"),
        ([ask(question="Another?")], "another question"),
        ([ask("same", options=["a", "A"])], "differ"),
        ([vote(str(number), 0, 70) for number in range(198)], "200 voters"),
    ],
)
def test_a_bad_event_is_refused_with_its_whole_batch(events, cause):
    meeting = meeting_with(*FIRST_ROUND)
    before = meeting.result()
    with pytest.raises(BadInput, match=cause):
        meeting.feed_all(events)
    assert meeting.result() == before


def test_a_forum_has_no_polls():
    assert meeting_with(kind="forum").result()["analyzers"]["decisions"]["status"] == "off"
