import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor import Meeting, Settings
from monitor.analyzers.participation import MAX_SPEAKERS, Participation
from monitor.testing import AnalyzerContract


class TestParticipation(AnalyzerContract):
    analyzer = Participation
    settings = Settings(model="none")


def said(speaker, start, end, words=None):
    return {"speaker": speaker, "start": start, "end": end, "text": "word " * (words or round(2.5 * (end - start)))}


def in_turn(speakers, start=0, words=None):
    """Ten seconds each."""
    return [said(speaker, start + 10 * n, start + 10 * n + 10, words) for n, speaker in enumerate(speakers)]


def run(events, options=None, **info):
    meeting = Meeting(settings=Settings(model="none", participation=options or {}), analyzers=[Participation], **info)
    meeting.feed_all(events)
    return meeting


def rows(meeting):
    return {row["name"]: row for row in meeting.readings["participation"]["speakers"]}


def alerts(meeting):
    return [(alert.kind, alert.message) for alert in meeting.alerts]


def test_share_balance_and_pace():
    meeting = run(in_turn("AAAB"))
    assert {name: row["share"] for name, row in rows(meeting).items()} == {"A": 0.75, "B": 0.25}
    assert meeting.readings["participation"]["balance"] == 0.811
    assert (rows(meeting)["A"]["words_per_minute"], rows(meeting)["A"]["longest_turn"]) == (150, 30)


@given(st.lists(st.tuples(st.sampled_from("ABCD"), st.integers(0, 50), st.integers(1, 9)), min_size=1, max_size=30))
def test_shares_sum_to_one_and_every_interruption_has_two_sides(spans):
    meeting = run(said(speaker, start, start + length) for speaker, start, length in spans)
    listed = rows(meeting).values()
    assert sum(row["share"] for row in listed) == pytest.approx(1, abs=0.003)
    assert sum(row["interruptions"] or 0 for row in listed) == sum(row["interrupted"] or 0 for row in listed)
    assert 0 <= (meeting.readings["participation"]["balance"] or 0) <= 1


def test_without_times_it_counts_words_and_invents_no_seconds():
    meeting = run([{"speaker": "A", "text": "word " * 3000}, {"speaker": "B", "text": "word " * 1000}])
    assert meeting.readings["participation"]["measure"] == "words"
    assert {name for name, value in rows(meeting)["B"].items() if value is not None} == {"name", "share", "utterances"}
    assert rows(meeting)["B"]["share"] == 0.25 and meeting.alerts == []


def test_a_forum_counts_posts_and_has_no_alerts():
    meeting = run([said("A", 0, 900), said("B", 5000, 5001)], kind="forum")
    assert rows(meeting)["A"]["share"] == 0.5 and meeting.alerts == []


def test_a_monologue_outlasts_short_responses_and_alerts_quietly():
    talk = [*in_turn("A" * 25), said("B", 100, 101, words=2)]
    meeting = run(talk)
    assert alerts(meeting) == [("monologue", "A has been talking for 4 minutes.")]
    assert meeting.alerts[0].severity == "info"
    assert alerts(run(in_turn("A" * 12 + "B" + "A" * 12))) == []
    assert alerts(run(talk, {"alerts": False})) == alerts(run(talk, {"monologue_seconds": 300})) == []


def test_in_coaching_only_the_coach_is_told_to_yield_and_sooner():
    script = {"speaker": "coach", "steps": [{"id": "open", "text": "Say hello."}]}
    for speaker, expected in (("Coach", ["monologue"]), ("Client", [])):
        assert [kind for kind, _ in alerts(run(in_turn([speaker] * 13), kind="coaching", script=script))] == expected


def test_dominance_needs_ten_minutes():
    assert alerts(run(in_turn("AAAAB" * 11))) == []
    assert alerts(run(in_turn("AAAAB" * 12))) == [("dominance", "A has done 80% of the talking.")]


def test_someone_unheard_is_named_until_they_speak_and_a_break_does_not_count():
    meeting = run(in_turn("C" + "AB" * 46))
    assert alerts(meeting) == [("silence", "C has not been heard in 15 minutes of talk.")]
    meeting.feed(said("C", 940, 945))
    assert meeting.alerts[0].status == "cleared"
    assert alerts(run(in_turn("ABC") + in_turn("AB", start=3000))) == []


def test_an_interruption_takes_the_floor_from_someone_still_speaking():
    aside, agreement, cut = said("B", 2, 5), said("B", 8, 13, words=2), said("B", 8, 13)
    for other, expected in ((aside, 0), (agreement, 0), (cut, 1)):
        assert rows(run([said("A", 0, 10), other]))["A"]["interrupted"] == expected
    talk = [row for at in range(0, 60, 20) for row in (said("A", at, at + 10), said("B", at + 8, at + 15))]
    assert alerts(run(talk)) == [("interruptions", "B has cut in 3 times in 5 minutes.")]


def test_fast_talk_alerts():
    assert alerts(run(in_turn("AAAAA", words=50))) == [("pace", "A is speaking at 300 words a minute.")]


def test_a_crowd_is_bounded_and_keeps_its_busiest_speaker():
    meeting = run(in_turn(["Host"] * 3 + [f"P{number}" for number in range(MAX_SPEAKERS + 50)]))
    assert meeting.readings["participation"]["speaker_count"] == MAX_SPEAKERS
    assert len(rows(meeting)) == 20 and next(iter(rows(meeting))) == "Host"


def test_it_abstains_while_over_a_third_of_the_talk_has_no_speaker():
    meeting = run(in_turn([None] * 20 + ["A"] * 30))
    assert meeting.readings["participation"] is None and meeting.alerts == []
    meeting.feed_all(in_turn("B" * 11, start=500))
    assert set(rows(meeting)) == {"A", "B"}
