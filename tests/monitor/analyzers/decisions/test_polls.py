import json
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor import BadInput, Meeting, Settings
from monitor.analyzer import Options
from monitor.analyzers.decisions import Decisions
from monitor.analyzers.decisions.events import Vote
from monitor.engine import Engine
from monitor.errors import Forbidden
from monitor.events import MeetingInfo
from monitor.parsing import parse_events
from monitor.testing import AnalyzerContract
from monitor.toolkit import Toolkit

SETTINGS = Settings(model="none")


def ask(poll="q", **fields):
    return {"type": "poll", "poll": poll, "question": "Which vendor?", "options": ["Acme", "Zenith"], **fields}


def vote(member, choice, confidence, poll="q", **fields):
    return {"type": "vote", "poll": poll, "member": member, "choice": choice, "confidence": confidence, **fields}


def move(to, poll="q"):
    return {"type": "round", "poll": poll, "round": to}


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


def rounds(poll, count, seed):
    """Ben ends half way between himself and Ana. Ana and Cy do not move."""
    chance = random.Random(seed)
    for number in range(count):
        name, before = f"{poll}{number}", {member: chance.uniform(-2, 2) for member in ("Ana", "Ben", "Cy")}
        yield ask(name)
        for odds, then in ((before, "after"), (before | {"Ben": (before["Ana"] + before["Ben"]) / 2}, "closed")):
            yield from (vote(member, int(x < 0), 1 / (1 + math.exp(-abs(x))), name) for member, x in odds.items())
            yield move(then, name)


@settings(max_examples=15, deadline=None)
@given(answers, answers)
def test_nothing_published_depends_on_the_votes_while_a_round_is_open(some, others):
    def published(votes):
        meeting = meeting_with(*rounds("earlier", 4, 0), ask(), group="team")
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


def test_a_link_votes_under_its_own_name_only():
    cast = Vote(poll="q", member="Ben", choice=0, confidence=70)
    assert cast.sent_by("link", "Ana").member == "Ana"
    with pytest.raises(Forbidden):
        cast.sent_by("link", None)


def test_a_forum_has_no_polls():
    assert meeting_with(kind="forum").result()["analyzers"]["decisions"]["status"] == "off"


def test_influence_builds_up_over_a_groups_meetings():
    toolkit, remembered = Toolkit(SETTINGS, [Decisions]), []

    def hold(group, seed):
        engine = Engine(toolkit, lambda analyzer, topic: [each[topic] for each in remembered if topic in each])
        events = [{"type": "meeting", "group": group}, *rounds("q", 2, seed), ask("open"), vote("Ana", 0, 60, "open")]
        remembered.append(engine.accept(parse_events(events, toolkit.vocabulary)).memories["decisions"])
        return engine.readings["decisions"]["influence"]

    assert hold("design", 1)["weights"] == hold("sales", 2)["weights"] == []
    influence = hold("design", 3)
    clear = {(row["member"], row["toward"]): round(row["weight"], 4) for row in influence["weights"] if row["clear"]}
    assert influence["questions"] == 4
    assert clear == {("Ana", "Ana"): 1, ("Ben", "Ana"): 0.5, ("Ben", "Ben"): 0.5, ("Cy", "Cy"): 1}
    assert Decisions.recall(Options(), MeetingInfo(), lambda topic: remembered) is None
