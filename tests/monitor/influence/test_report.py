from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logit

from monitor.errors import BadInput, TooLarge
from monitor.influence import Answer, influence_report


def simulate(weights, questions, seed=0, noise=0.3, group=None, condition=None):
    """`weights` has a row for each member. Log-odds are kept small, so that few are clipped."""
    random = np.random.default_rng(seed)
    before = random.uniform(-1, 1, (questions, len(weights)))
    after = before @ np.transpose(weights) + noise * random.normal(size=before.shape)
    return [
        Answer(str(member), str(at), expit(before[at, member]), expit(after[at, member]), group, condition)
        for at, member in np.ndindex(before.shape)
    ]


def column(rows, name, **where):
    return [row[name] for row in rows if all(row[key] == value for key, value in where.items())]


def angle(one, other):
    return np.arccos(min(1, np.dot(one, other) / np.linalg.norm(one) / np.linalg.norm(other)))


def test_weights_and_intervals_are_those_of_least_squares_on_clipped_log_odds():
    answers = simulate([[1, 0.2], [0.5, 0.5]], 12)
    answers[0] = replace(answers[0], prior=1.0, posterior=1.0)
    priors = logit(np.clip([each.prior for each in answers], 0.01, 0.99)).reshape(12, 2)
    posteriors = logit(np.clip([each.posterior for each in answers[::2]], 0.01, 0.99))
    weights, (squares,), *_ = np.linalg.lstsq(priors, posteriors)
    margins = stats.t.ppf(0.975, 10) * np.sqrt(squares / 10 * np.diag(np.linalg.inv(priors.T @ priors)))
    rows = influence_report(answers)["weights"]
    assert column(rows, "weight", member="0") == pytest.approx(weights)
    assert column(rows, "low", member="0") == pytest.approx(weights - margins)
    assert column(rows, "relative", member="0") == pytest.approx(weights / weights.sum())


@pytest.mark.parametrize("size", [2, 3, 8])
def test_weights_and_their_statistics_are_recovered_for_any_group_size(size):
    weights = np.random.default_rng(size).uniform(0.1, 1.5, (size, size)) / size
    report = influence_report(simulate(weights, 84, noise=0.003))
    assert column(report["weights"], "weight") == pytest.approx(weights.ravel(), abs=0.01)
    expected = [angle(weights[1], np.eye(size)[1]), angle(weights[1], np.ones(size))]
    expected.append(sum(angle(weights[1], other) for other in weights) / (size - 1))
    assert column(report["statistics"], "value", member="1") == pytest.approx(expected, abs=0.02)
    assert all(row["low"] < row["value"] < row["high"] < row["low"] + 0.05 for row in report["statistics"])
    pairs = [angle(*pair) for pair in combinations(weights, 2)]
    assert column(report["pairs"], "similarity") == pytest.approx(pairs, abs=0.02)


def test_a_blank_posterior_costs_one_member_a_question_and_a_blank_prior_costs_all():
    answers = simulate([[1, 0.2], [0.5, 0.5]], 10, noise=0)
    answers[0], answers[3] = replace(answers[0], posterior=None), replace(answers[3], prior=None)
    report = influence_report(answers)
    assert column(report["weights"], "questions", toward="0") == [8, 9]
    assert column(report["weights"], "weight") == pytest.approx([1, 0.2, 0.5, 0.5])
    angles = column(report["statistics"], "value", statistic="self_weighting")
    assert angles == pytest.approx([np.arctan(0.2), np.pi / 4])


def test_an_absent_member_moved_no_one():
    alone = [replace(each, question=f"alone {each.question}") for each in simulate([[1]], 5, 1, noise=0)]
    rows = influence_report(simulate([[1, 0.2], [0.5, 0.5]], 5, noise=0) + alone)["weights"]
    assert column(rows, "questions", toward="0") == [10, 5]
    assert column(rows, "weight") == pytest.approx([1, 0.2, 0.5, 0.5])


@pytest.mark.parametrize(
    ("questions", "prior", "unknown", "cause"),
    [
        (3, lambda own, first: own, {"0", "1", "2"}, "too few"),
        (20, lambda own, first: 0.5, {"2"}, "neither way"),
        (20, lambda own, first: first, {"0", "2"}, "told apart"),
        (20, lambda own, first: 1 - first, {"0", "2"}, "told apart"),
    ],
)
def test_weights_that_cannot_be_identified_are_null_with_the_reason(questions, prior, unknown, cause):
    answers = simulate(np.eye(3), questions)
    answers[2::3] = [
        replace(a, prior=prior(a.prior, b.prior)) for a, b in zip(answers[2::3], answers[::3], strict=True)
    ]
    report = influence_report(answers)
    for row in report["weights"]:
        assert (row["weight"] is None) == (row["low"] is None) == (row["toward"] in unknown)
        assert cause in row["reason"] if row["toward"] in unknown else row["reason"] is None
    assert report["statistics"] == []


def study(groups, first, second, questions=30, seed=0):
    return [
        answer
        for group in range(groups)
        for at, (condition, weights) in enumerate({"quiet": first, "noise": second}.items())
        for answer in simulate(weights, questions, [seed, group, at], group=str(group), condition=condition)
    ]


def test_a_real_change_is_found_at_every_level():
    report = influence_report(study(5, np.full((3, 3), 0.5), np.eye(3)), 999)
    tests = report["tests"]
    assert set(column(tests, "level")) == {"member", "group", "population", "population_by_group"}
    assert max(column(tests, "p")) < 0.05
    (low,), (high,) = (column(tests, end, level="population", statistic="similarity") for end in ("low", "high"))
    assert 1 < low < np.pi / 2 < high < 2
    assert max(column(tests, "high", statistic="self_weighting")) < 0
    members = column(tests, "value", level="member", statistic="equality")
    assert column(tests, "value", level="population", statistic="equality") == [pytest.approx(np.median(members))]
    assert column(report["pooled"], "value") == pytest.approx([0.5, 0.5, 1, 0], abs=0.06)


def test_the_tests_hold_their_level_on_null_data():
    weights = [[0.8, 0.3], [0.4, 0.6]]
    tests = influence_report(study(150, weights, weights, questions=10), 199)["tests"]
    for level in ("member", "group"):
        assert 0.025 < np.mean(np.array(column(tests, "p", level=level)) <= 0.05) < 0.075


def test_members_who_never_move_show_no_change():
    answers = [replace(each, posterior=each.prior) for each in study(2, np.eye(2), np.eye(2), questions=12)]
    report = influence_report(answers, 199)
    assert set(column(report["tests"], "p")) == {1}
    assert column(report["weights"], "clear", group="0", condition="quiet") == [True, False, False, True]


def test_a_group_in_one_condition_is_left_out_with_the_reason():
    answers = study(1, np.eye(2), np.eye(2)) + simulate(np.eye(2), 9, group="late", condition="noise")
    report = influence_report(answers, 99, ("NOISE", "quiet"))
    assert set(column(report["tests"], "group", first="noise")) == {"0"}
    assert all("too few" in reason for reason in column(report["untested"], "reason", group="late"))
    assert len(report["untested"]) == 2
    assert report == influence_report(answers, 99, ("noise", "quiet"))
    with pytest.raises(BadInput, match="quiet, noise"):
        influence_report(answers, 99, ("loud", "quiet"))


def test_decisions_are_scored_against_the_truth():
    answers = [Answer(who, "q", prior, 0.9, truth=True) for who, prior in zip("abc", (0.4, 0.4, 0.95), strict=True)]
    (scores,) = influence_report(answers)["accuracy"]
    assert (scores["majority_before"], scores["weighted_before"], scores["majority_after"]) == (0, 1, 1)


def test_a_group_past_the_limit_is_refused():
    with pytest.raises(TooLarge):
        influence_report([Answer(str(at), str(at), 0.2, 0.3) for at in range(400)])
