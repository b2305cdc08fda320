import json
import pickle

import pytest

from monitor import Meeting, Settings
from monitor.analyzers.overload import FEATURES, Overload, meeting_features
from monitor.analyzers.overload.analyzer import OverloadOptions
from monitor.analyzers.overload.model import Predictor, TrainedModel
from monitor.language import Language
from monitor.testing import AnalyzerContract
from tests.monitor.analyzers.overload.talk import briefing, chatter, spoken, turns_of

CALM = chatter(200)
MONOLOGUE = [("P0", line) for line in briefing()]


class TestOverload(AnalyzerContract):
    analyzer = Overload
    settings = Settings(model="none")
    own_events = ({"type": "overload_model", "predictors": {"overload": {"method": "linear", "meetings": 10}}},)
    growth_allowance = 80_000  # its memory holds 1,500 terms


def run(events, **options):
    meeting = Meeting(settings=Settings(model="none", overload=options), analyzers=[Overload])
    meeting.feed_all(events)
    return meeting


def model_file(folder, **predictor):
    model = TrainedModel(predictors={"overload": Predictor(method="linear regression", meetings=12, **predictor)})
    (folder / "model.json").write_text(model.model_dump_json())
    return str(folder / "model.json")


def test_a_dense_monologue_raises_one_alert_that_clears_afterwards():
    meeting = run(spoken(CALM + MONOLOGUE))
    [alert] = meeting.result()["alerts"]
    assert alert["kind"] == "overload" and alert["next_step"] == "Pause and sum up."
    assert " new terms in 2 minutes." in alert["message"]
    assert meeting.readings["overload"]["summary"].startswith("One voice and ")
    assert set(alert["keywords"]) <= set(" ".join(briefing()).lower().replace(",", "").replace(".", "").split())
    assert [alert.status for alert in run(spoken(CALM + MONOLOGUE + CALM)).alerts] == ["cleared"]


def test_a_monologue_of_familiar_words_does_not_alert():
    meeting = run(spoken(CALM + [("P0", text) for _, text in CALM[:80]]))
    assert meeting.alerts == []
    assert meeting.readings["overload"]["drivers"]["one_voice"] > 1


def test_it_alerts_on_one_long_untimed_turn_and_invents_no_time():
    lines = [*CALM, ("P0", " ".join(briefing()))]
    [alert] = run({"speaker": speaker, "text": text} for speaker, text in lines).alerts
    assert alert.message.startswith("One voice and ") and "minute" not in alert.message


def test_a_central_speaker_lowers_the_use_of_information():
    hub = [("P0" if number % 2 else f"P{number // 2 % 3 + 1}", text) for number, (_, text) in enumerate(CALM)]
    runs = [(f"P{number // 5 % 4}", text) for number, (_, text) in enumerate(CALM)]
    central, shared = (run(spoken(lines)).readings["overload"]["information_use"] for lines in (hub, runs))
    assert central < 0.1 < 0.5 < shared


@pytest.mark.parametrize(
    ("events", "reason"),
    [(spoken([(None, text) for _, text in CALM] + MONOLOGUE), "named speakers"), (spoken(CALM[:10]), "20 sentences")],
)
def test_it_abstains_and_says_why(events, reason):
    result = run(events).result()
    assert result["overload"] is None and result["alerts"] == []
    assert reason in result["analyzers"]["overload"]["reason"]


def test_deleted_words_leave_the_graphs():
    meeting = run([{"id": "x", "speaker": "P0", "text": "Zanzibar. " * 9}, *spoken(CALM[:35])])
    assert "zanzibar" in json.dumps(meeting.result()["overload"])
    meeting.feed({"type": "delete", "id": "x"})
    assert "zanzibar" not in json.dumps(meeting.result()).lower()


def test_state_and_reading_are_bounded_with_200_speakers():
    analyzer, sizes = Overload(OverloadOptions(), Language("none")), []
    for count, turn in enumerate(turns_of((f"P{n * 7 % 200}", f"a term{n} b{n % 9}") for n in range(4400)), 1):
        analyzer.hear(turn)
        if count % 2200 == 0:
            sizes.append(len(pickle.dumps(analyzer)))
    assert sizes[1] < 1.05 * sizes[0]
    assert len(json.dumps(analyzer.reading())) < 4000


@pytest.mark.parametrize("name", ["max_freq", "mean_lingcent", "mean_num_win_comms"])
def test_a_trained_model_sees_the_features_that_train_fits_on(tmp_path, name):
    weights = [0.4 * (feature == name) for feature in FEATURES]
    meeting = run(spoken(CALM[:130]), model=model_file(tmp_path, intercept=1, weights=weights))
    reading = meeting.readings["overload"]
    assert reading["risk"] == round(0.4 * meeting_features(meeting.turns, live=True)[name] / 6, 3)
    assert reading["trained_on"] == {"overload": 12}


def test_a_trained_model_decides_the_alert(tmp_path):
    assert run(spoken(CALM + MONOLOGUE), model=model_file(tmp_path, intercept=2)).alerts == []
    [alert] = run(spoken(CALM), model=model_file(tmp_path, intercept=6)).alerts
    assert "6.0 of 7" in alert.message


@pytest.mark.parametrize(
    "content",
    [
        pickle.dumps({}),
        b'{"predictors": {"overload": {"method": "x", "meetings": 1, "trees": [[[0, 1.0, 0, 0]]]}}}',
        b'{"predictors": {"overload": {"method": "x", "meetings": 1, "weights": [1]}}}',
    ],
)
def test_a_bad_model_file_is_named(tmp_path, content):
    (tmp_path / "bad").write_bytes(content)
    status = run([], model=str(tmp_path / "bad")).result()["analyzers"]["overload"]
    assert status["status"] == "failed" and "is not a file from `train`" in status["reason"]
