import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor import Meeting
from monitor.analyzers.adherence import Adherence
from monitor.errors import BadInput
from monitor.script import read_script
from monitor.settings import Settings
from monitor.testing import AnalyzerContract
from tests.bench.coaching import scripted_calls
from tests.support import DEMO, read_events

STEPS = {
    "greet": "Hello, thank you for calling the bank. How can I help you?",
    "verify": "Could you confirm your date of birth and your postcode?",
    "block": "I will block your card now, so that nobody can use it.",
    "replace": "A new card will arrive by post within five working days.",
    "close": "Is there anything else I can do for you today?",
}
SAID = {
    "greet": "Hi there, thanks for ringing the bank, what can I help with?",
    "verify": "Can I just check your birth date and postcode, please?",
    "block": "I'm blocking the card right now so no one else can spend on it.",
    "replace": "You should get the new card in the post in about five days.",
    "close": "Anything else you need from me today?",
}
CHATTER = [
    "My brother just got back from a fishing trip in Norway, and he caught an enormous salmon.",
    "They stayed in a wooden cabin beside the fjord, with a sauna and no electricity at all.",
    "Apparently the northern lights came out on the last evening and the whole sky went green.",
    "Now he wants to sell his flat, buy a boat and grow a beard, which his wife finds hilarious.",
    "She would rather spend the summer in Sicily eating ice cream and reading detective novels.",
]


class TestContract(AnalyzerContract):
    analyzer = Adherence
    own_events = ({"type": "step", "step": "time"}, {"type": "earlier_calls", "script": "x", "calls": []})


def script(changes=None, **fields):
    steps = [{"id": id, "text": text, **(changes or {}).get(id, {})} for id, text in STEPS.items()]
    return {"speaker": "agent", "steps": steps, **fields}


def call(*said, settings=None, speaker="Agent", **info):
    meeting = Meeting(analyzers=[Adherence], settings=settings, **{"script": script(), **info})
    for text in said:
        meeting.say(SAID.get(text, text), speaker)
    return meeting


def reading(meeting):
    return meeting.readings["adherence"]


def alerts(meeting):
    return [(alert.kind, alert.status) for alert in meeting.alerts]


@pytest.mark.parametrize("settings", [Settings(), Settings(model="none")], ids=["model", "no model"])
def test_a_paraphrased_call_ticks_each_step_with_its_utterance_and_raises_nothing(settings):
    meeting = call(*STEPS, settings=settings)
    meeting.end()
    assert reading(meeting)["covered"] == list(STEPS)
    assert [step["evidence"][-1] for step in reading(meeting)["steps"]] == [turn.id for turn in meeting.turns]
    assert reading(meeting)["score"] > 0.8
    assert alerts(meeting) == []


@pytest.mark.parametrize("settings", [Settings(), Settings(model="none")], ids=["model", "no model"])
@pytest.mark.parametrize(
    "said", ["I will block the card now, so nobody can use it.", "Let me block that card for you."]
)
def test_the_step_after_a_skipped_one_ticks_though_only_its_wording_says_no_one(settings, said):
    example = read_script((Path(__file__).parents[3] / "docs" / "examples" / "script.md").read_bytes())
    meeting = call(example.steps[0].text, said, example.steps[3].text, script=example, settings=settings)
    assert [step["id"] for step in reading(meeting)["steps"] if step["state"] == "skipped"] == ["verify"]


def test_a_step_ticks_across_short_utterances_and_several_tick_in_one():
    meeting = call("greet", "Could you confirm", "um, your date of birth", "and the postcode")
    assert reading(meeting)["covered"] == ["greet", "verify"]
    meeting.say(f"{SAID['block']} {SAID['replace']}", "Agent")
    assert reading(meeting)["covered"] == ["greet", "verify", "block", "replace"]
    assert alerts(meeting) == []


def test_the_other_party_ticks_nothing():
    meeting = call("greet")
    for text in STEPS.values():
        meeting.say(text, "Customer")
    assert reading(meeting)["covered"] == ["greet"]


@pytest.mark.parametrize("size", [1, 2, 5])
def test_unrelated_talk_ticks_nothing(size):
    assert (
        reading(
            call("Okay.", *CHATTER, "Um, right, so.", script={"speaker": "Agent", "steps": [*STEPS.values()][:size]})
        )["covered"]
        == []
    )


def test_good_news_does_not_tick_the_step_that_gives_bad_news():
    steps = {"yes": "Your booking has been completed.", "no": "I am sorry, your booking could not be completed."}
    assert reading(call("Great, the booking is complete.", script={"steps": steps}))["covered"] == ["yes"]


def test_another_wording_and_a_synonym_tick():
    plain = Settings(model="none")
    assert reading(call("greet", "Please quote the memorable word.", settings=plain))["covered"] == ["greet"]
    worded = script({"verify": {"wordings": ["Please quote your memorable word."]}})
    assert "verify" in reading(call("greet", "Please quote the memorable word.", script=worded))["covered"]
    jargon = ("greet", "verify", "Freezing the Visa.")
    synonyms = script(synonyms={"block": ["freeze"], "card": ["Visa"]})
    assert "block" not in reading(call(*jargon, settings=plain))["covered"]
    assert "block" in reading(call(*jargon, settings=plain, script=synonyms))["covered"]


def test_a_skipped_step_alerts_and_when_it_comes_late_it_is_out_of_order():
    meeting = call("greet", "block")
    assert alerts(meeting) == [("step_skipped", "active")]
    assert "verify" in meeting.alerts[0].message
    meeting.say(SAID["verify"], "Agent")
    assert alerts(meeting) == [("step_skipped", "cleared"), ("out_of_order", "active")]


def test_steps_skipped_together_make_one_alert_and_the_end_reports_the_rest():
    meeting = call("greet", "replace")
    meeting.end()
    first, second = (alert.message for alert in meeting.alerts)
    assert "“verify”, “block”" in first
    assert second == "The call ended without “close”."


@pytest.mark.parametrize("lenient", [script(ordered=False), script({"verify": {"ordered": False}})])
def test_steps_in_any_order_raise_nothing(lenient):
    meeting = call("greet", "block", "verify", script=lenient)
    assert (reading(meeting)["covered"], alerts(meeting)) == (["greet", "verify", "block"], [])


def test_an_optional_step_may_be_left_out():
    meeting = call("greet", "block", "replace", "close", script=script({"verify": {"required": False}}))
    meeting.end()
    assert alerts(meeting) == []
    assert reading(meeting)["score"] > 0.8


@pytest.mark.parametrize("origin", [0, 1_800_000_000])
def test_a_step_falls_overdue_in_silence(origin):
    meeting = call(script=script({"verify": {"due": "0:30"}}))
    meeting.say(SAID["greet"], "Agent", start=origin, end=origin + 4)
    meeting.feed({"type": "tick", "time": origin + 29})
    assert alerts(meeting) == []
    meeting.feed({"type": "tick", "time": origin + 30})
    assert alerts(meeting) == [("step_overdue", "active")]
    meeting.say(SAID["verify"], "Agent", start=origin + 40, end=origin + 44)
    assert alerts(meeting) == [("step_overdue", "cleared")]


def test_only_sustained_talk_off_script_alerts():
    assert alerts(call("greet", CHATTER[0], "verify")) == []
    meeting = call("greet", *CHATTER)
    assert alerts(meeting) == [("off_script", "active")]
    assert meeting.alerts[0].evidence[0] == meeting.turns[1].id
    for step in ("verify", "block", "replace", "close"):
        meeting.say(SAID[step], "Agent")
    assert alerts(meeting) == [("off_script", "cleared")]


@pytest.mark.parametrize(
    ("said", "times"),
    [
        (["It is GUARANTEED, really."], 1),
        (["I can't guarantee that."], 0),
        (["Please calm, um, down."], 1),
        (["I need you to calm", "down a little."], 1),
        (["Stay calm.", "Down the page is a box."], 0),
        (["That is your fault.", "Yes, that's your fault."], 2),
    ],
)
def test_things_not_to_say(said, times):
    meeting = call(*said, script=script(avoid=["guarantee", "calm down", "that's your fault"]))
    meeting.say("You guarantee it? Calm down!", "Customer")
    assert [alert.kind for alert in meeting.alerts].count("forbidden_phrase") == times


def test_the_supervisor_ticks_and_unticks():
    meeting = call("greet", "block")
    meeting.feed({"type": "step", "step": "verify"})
    assert alerts(meeting) == [("step_skipped", "cleared")]
    meeting.feed({"type": "step", "step": "block", "done": False})
    meeting.say("Okay.", "Agent")
    assert reading(meeting)["covered"] == ["greet", "verify"]
    meeting.say(STEPS["block"], "Agent")
    assert reading(meeting)["covered"] == ["greet", "verify", "block"]
    with pytest.raises(BadInput, match="nonsense"):
        meeting.feed({"type": "step", "step": "nonsense"})


def test_an_unknown_deliverer_abstains_offers_the_speakers_and_can_be_chosen():
    meeting = call(*STEPS, *["Okay."] * 3, speaker="Dana")
    assert reading(meeting) is None
    assert "Speakers heard: Dana" in meeting.result()["analyzers"]["adherence"]["reason"]
    assert alerts(meeting) == [("no_deliverer", "active")]
    meeting.feed({"type": "settings", "analyzers": {"adherence": {"speaker": "Dana"}}})
    assert reading(meeting)["covered"] == list(STEPS)
    assert alerts(meeting) == [("no_deliverer", "withdrawn")]


@pytest.mark.parametrize(
    ("speaker", "covered"), [(None, ["greet", "verify"]), ("everyone", ["greet", "verify", "block"])]
)
def test_without_a_name_the_closest_speaker_delivers(speaker, covered):
    meeting = call(script=script(speaker=speaker))
    for who, text in [("Lee", CHATTER[0]), ("Dana", SAID["greet"]), ("Dana", SAID["verify"]), ("Lee", SAID["block"])]:
        meeting.say(text, who)
    assert (reading(meeting)["speaker"], reading(meeting)["covered"]) == (speaker or "Dana", covered)


def test_the_closest_variant_is_recognised():
    variants = {"lost": {"block": STEPS["block"]}, "abroad": {"block": "I will unlock payments in other countries."}}
    for said, variant in ((SAID["block"], "lost"), ("I'm unlocking it for payments in foreign countries.", "abroad")):
        meeting = call("greet", "verify", said, script=script(variants=variants))
        assert (reading(meeting)["variant"], reading(meeting)["covered"]) == (variant, ["greet", "verify", "block"])


def test_a_script_that_arrives_late_is_held_against_what_was_said():
    meeting = call("greet", "verify", script=None)
    assert reading(meeting) is None
    meeting.feed({"type": "meeting", "script": script()})
    meeting.say(SAID["block"], "Agent")
    assert (reading(meeting)["covered"], alerts(meeting)) == (["greet", "verify", "block"], [])


def test_the_score_is_fair_early_and_counts_every_step_at_the_end():
    meeting = call("greet")
    assert reading(meeting)["score"] > 0.85
    meeting.end()
    assert reading(meeting)["score"] < 0.6


def test_the_score_falls_as_steps_give_way_to_chatter_but_not_for_a_chant():
    def final(*said):
        meeting = call(*said)
        meeting.end()
        return reading(meeting)["score"]

    scores = [final(*[*STEPS][:kept], *CHATTER[kept:]) for kept in (5, 4, 3, 1)]
    assert scores == sorted(set(scores), reverse=True)
    chanting = ("greet", "verify", *["Ba da ba da ba da ba da ba da."] * 20, "block", "replace", "close")
    assert final(*chanting) > scores[0] - 0.1
    assert alerts(call(*chanting)) == []


def test_a_call_is_placed_among_earlier_ones_at_the_same_point(server, meeting_id):
    info = {"type": "meeting", "script": script({"close": {"wordings": [meeting_id]}})}

    def events(*said):
        return [info, *({"speaker": "Agent", "text": SAID.get(text, text)} for text in said)]

    for number in range(5):
        server.send(f"{meeting_id}-{number}", [*events("greet", *CHATTER[: number + 1]), {"type": "end"}])
    server.send(meeting_id, events("greet"))
    standing = server.result(meeting_id)["adherence"]["standing"]
    assert (standing["calls"], standing["percentile"]) == (5, 50)
    server.send(meeting_id, [*events("verify", "block", "replace", "close")[1:], {"type": "end"}])
    assert server.result(meeting_id)["adherence"]["standing"]["percentile"] == 100


def test_spoken_calls_with_steps_a_paragraph_long():
    """These scripts played no part in the fit."""
    calls = scripted_calls.coaching_calls(scripted_calls.COACHING / "held_out")
    wrong = 0
    for each in calls:
        meeting = Meeting(analyzers=[Adherence])
        meeting.feed_all(each.events())
        wrong += len(each.delivered ^ set(reading(meeting)["covered"]))
    assert wrong <= 0.1 * 5 * len(calls)


def test_the_demo_call_strays_and_skips_a_step():
    meeting = Meeting(analyzers=[Adherence])
    meeting.feed_all(read_events(DEMO / "coaching-call.jsonl"))
    assert [step["id"] for step in reading(meeting)["steps"] if step["state"] != "done"] == ["practise-it"]
    assert [alert.kind for alert in meeting.alerts] == ["off_script", "forbidden_phrase", "step_skipped"]


@given(
    st.lists(st.text(min_size=1, max_size=30).filter(str.strip), min_size=1, max_size=3),
    st.lists(st.text(), max_size=4),
)
def test_any_wording_and_any_talk_give_a_score_in_range(wordings, said):
    try:
        meeting = call("greet", *said, settings=Settings(model="none"), script={"steps": wordings, "avoid": wordings})
    except BadInput:
        return
    assert 0 <= reading(meeting)["score"] <= 1
    json.dumps(reading(meeting), allow_nan=False)
