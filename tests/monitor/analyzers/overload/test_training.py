import numpy as np
import pytest

from monitor.analyzers.overload import FEATURES
from monitor.analyzers.overload.model import Predictor
from monitor.analyzers.overload.recorded import RatedMeeting, add_table
from monitor.analyzers.overload.training import MODELS, compare, fit_predictor
from monitor.analyzers.ratings import Rating
from monitor.errors import BadInput

TABLE = np.random.default_rng(0).normal(size=(40, 27)) * np.logspace(-5, 2, 27)
MEETINGS = [dict(zip(FEATURES, row, strict=True)) for row in TABLE.tolist()]
RATINGS = np.random.default_rng(1).uniform(1, 7, 40).tolist()


@pytest.mark.parametrize("method", MODELS)
def test_a_stored_model_predicts_as_scikit_learn_does(method):
    stored = Predictor.model_validate_json(fit_predictor(method, MEETINGS[:30], RATINGS[:30]).model_dump_json())
    expected = MODELS[method]().fit(TABLE[:30], RATINGS[:30]).predict(TABLE)
    assert [stored.predict(row) for row in TABLE.tolist()] == pytest.approx(expected)


@pytest.mark.parametrize(("ratings", "problem"), [(RATINGS[:9], "at least 10"), ([4] * 10, "same rating")])
def test_too_little_to_learn_from_is_refused(ratings, problem):
    with pytest.raises(BadInput, match=problem):
        compare(MEETINGS[: len(ratings)], ratings)


def test_table_rows_join_a_meetings_own_ratings():
    repeated = Rating(id="1", overload=7, information_use=1)
    meetings = [RatedMeeting("talks/Monday.v2.vtt", [repeated, repeated]), RatedMeeting("cafe\u0301.jsonl.gz", [])]
    table = "Our ratings\n\nMeeting;There was too much information.;Information use\nmonday.v2;2,5;\nCafé;3;4\nx;1;1"
    assert add_table(meetings, table.encode()) == ["x"]
    assert meetings[0].answers == {"overload": [7, 2.5], "information_use": [1]}
    assert meetings[1].answers == {"overload": [3], "information_use": [4]}


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ("meeting,overload\na/one.vtt,21", "row 2, column overload: must be from 1 to 7"),
        ("meeting,overload\na/one.vtt,lots", "is not a number"),
        ("meeting,overload\none,2", "could be a/one.vtt or b/one.vtt"),
        ("meeting,overload\n,2", "not named"),
        ("meeting,mood\none,2", "--column"),
    ],
)
def test_a_bad_table_is_explained(table, problem):
    with pytest.raises(BadInput, match=problem):
        add_table([RatedMeeting("a/one.vtt", []), RatedMeeting("b/one.vtt", [])], table.encode())
