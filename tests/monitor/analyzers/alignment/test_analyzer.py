import random

import pytest

from monitor import BadInput, Meeting, Settings
from monitor.analyzers.alignment import Alignment
from monitor.testing import AnalyzerContract, sample_talk

THEMES = {
    "Ana": "budget invoice supplier forecast margin discount contract payment".split(),  # noqa: SIM905
    "Ben": "server latency cache database outage deploy backup firewall".split(),  # noqa: SIM905
}


class TestContract(AnalyzerContract):
    analyzer = Alignment
    settings = Settings(model="none", alignment={"rivals": ["budget", "puppy"]})


def meeting_with(talk, info=None, **options):
    meeting = Meeting(settings=Settings(model="none", alignment=options), analyzers=[Alignment], **(info or {}))
    meeting.feed_all({"speaker": each[0], "text": each[1]} if isinstance(each, tuple) else each for each in talk)
    return meeting


def final_reading(talk, info=None, **options):
    meeting = meeting_with(talk, info, **options)
    meeting.end()
    return meeting.readings["alignment"]


def concepts_of(reading):
    return {each["concept"]: each["utterances"] for each in reading["concepts"]}


def dialogue(count, apart, speakers=("Ana", "Ben"), start=0):
    chance = random.Random(count)
    for at in range(start, start + count):
        speaker = chance.choice(speakers)
        words = chance.sample(THEMES[speaker] if apart else THEMES["Ana"] + THEMES["Ben"], 3)
        yield {"speaker": speaker, "text": " ".join(words), "start": at * 5, "end": at * 5 + 5}


def test_live_covers_a_window_and_the_end_covers_everything():
    talk = sample_talk(131)
    meeting = meeting_with(talk, window=20)
    live, of_the_window = meeting.readings["alignment"], final_reading(talk[-20:])
    assert (live["scope"], live["utterances"]) == ("window", 20)
    assert all(live[name] == of_the_window[name] for name in ("TS", "REC", "OS", "MS", "PREC", "self", "shared"))
    meeting.end()
    assert (meeting.readings["alignment"]["scope"], meeting.readings["alignment"]["utterances"]) == ("meeting", 131)


def test_every_utterance_counts_at_once():
    meeting = meeting_with(sample_talk(100), rivals=["budget", "puppy"])
    for _ in range(12):
        before = meeting.readings["alignment"]
        after = meeting.say("The budget forecast", "Newcomer").readings["alignment"]
        assert after["utterances"] == before["utterances"] + 1
        assert after["shared"]["REC"] > before["shared"]["REC"]
        assert after["rivals"][0]["mentions"] == before["rivals"][0]["mentions"] + 1


def test_variants_merge_and_synonyms_apply():
    talk = [("Ana", "The attack on New Zealand"), ("Ben", "They attacked NZ")]
    assert concepts_of(final_reading(talk, synonyms={"Zealand": ["NZ", "New Zealand"]})) == {"attack": 2, "zealand": 2}
    assert concepts_of(final_reading(talk, merge_variants=False))["attack"] == 1


def test_concepts_are_capped_or_fixed_beforehand():
    talk = sample_talk(40)
    assert len(final_reading(talk, concepts=5)["concepts"]) == 5
    assert set(concepts_of(final_reading(talk, document="Budgets for the launch."))) == {"budget", "launch"}
    info = {"agenda": ["Budget (10 min)"], "anchor": "Salaries"}
    assert set(concepts_of(final_reading(talk, info, source="agenda"))) == {"budget", "salary"}


@pytest.mark.parametrize(
    ("talk", "options", "reason"),
    [
        ([("Ana", "The budget forecast")], {}, "two utterances"),
        ([("Ana", "Yeah"), ("Ben", "Okay")], {}, "No key concept"),
        (sample_talk(5), {"source": "agenda"}, "agenda"),
    ],
)
def test_it_abstains_and_says_why(talk, options, reason):
    result = meeting_with(talk, **options).result()
    assert result["alignment"] is None
    assert reason in result["analyzers"]["alignment"]["reason"]


def test_rivals_named_in_mid_meeting_get_the_attention_of_all_of_it():
    talk = ["Vendor A has quick delivery", "I trust vendor A", "Acme is fine", "Quick delivery matters"]
    meeting = meeting_with([("Ana", text) for text in (*talk, "Vendor B is cheaper", "Lunch at noon")])
    options = {"rivals": ["vendor A", "Vendor B"], "synonyms": {"vendor a": ["Acme"]}}
    reading = meeting.feed({"type": "settings", "analyzers": {"alignment": options}}).readings["alignment"]
    assert [(each["mentions"], each["attention"]) for each in reading["rivals"]] == [(3, 0.8), (1, 0.2)]
    assert [each["exclusive"]["utterances"] for each in reading["rivals"]] == [4, 1]
    assert "vendor A 80%" in Alignment.describe(reading)


def test_uptake_runs_from_the_one_who_spoke_first():
    talk = [("Ana", "Solar panel"), ("Ben", "Solar panel, yes"), ("Cy", "Rubber case"), ("Ana", "Yellow logo")]
    assert final_reading(talk)["uptake"] == [{"speaker": "Ben", "from": "Ana", "share": 1, "similarity": 1}]
    assert final_reading([(None, text) for _, text in talk])["uptake"] is None


def test_concepts_recur_or_are_dropped():
    reading = final_reading([("Ana", "solar")] * 3 + [("Ana", "case logo"), ("Ben", "case"), ("Ana", "logo")])
    assert (reading["recurring"], reading["dropped"]) == (["case"], ["solar"])


def test_a_concept_that_comes_back_is_at_once_no_longer_dropped():
    for filler in range(40, 46):
        meeting = meeting_with([("Ana", "solar")] * 3 + [("Ben", "case")] * filler)
        assert meeting.readings["alignment"]["dropped"] == ["solar"]
        assert meeting.say("solar").readings["alignment"]["dropped"] == []


def test_talking_past_each_other_raises_one_quiet_alert_that_clears():
    meeting = meeting_with(dialogue(150, apart=True))
    (alert,) = meeting.result()["alerts"]
    assert (alert["kind"], alert["severity"]) == ("alignment", "info")
    assert all(set(alert["keywords"]) & set(words) for words in THEMES.values())
    last = meeting.result()["utterances"][-1]
    assert last["alignment_shared"] == 0 < last["alignment_self"]
    meeting.feed_all(dialogue(250, apart=False, start=150))
    assert [each["status"] for each in meeting.result()["alerts"]] == ["cleared"]


@pytest.mark.parametrize(
    ("talk", "kind"),
    [
        (list(dialogue(150, apart=False)), "meeting"),
        (list(dialogue(40, apart=True)), "meeting"),
        ([*dialogue(80, True, ["Ana"]), *dialogue(80, True, ["Ben"], 80)], "meeting"),
        (list(dialogue(150, apart=True)), "forum"),
    ],
    ids=["together", "brief", "two presentations", "forum"],
)
def test_no_alert(talk, kind):
    assert meeting_with(talk, {"kind": kind}).alerts == []


@pytest.mark.parametrize(
    "options", [{"concepts": 0}, {"rivals": ["?"]}, {"filters": [{}]}, {"synonyms": {"a": ["x"], "b": ["x"]}}]
)
def test_bad_settings_are_refused(options):
    with pytest.raises(BadInput, match="alignment"):
        meeting_with([], **options)


def test_with_much_unnamed_talk_only_what_needs_no_speakers_is_given():
    talk = [each | {"speaker": each["speaker"] if at % 2 else None} for at, each in enumerate(dialogue(300, True))]
    meeting = meeting_with(talk)
    reading = meeting.readings["alignment"]
    assert reading["REC"] > 0
    assert reading["self"] is reading["shared"] is reading["uptake"] is None
    assert "named speakers" in reading["reason"]
    assert meeting.alerts == []
