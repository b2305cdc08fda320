"""Decision influence: parameter recovery, the level of the permutation tests, the real pairs, and speed."""

import time
from collections import defaultdict

import numpy as np

from monitor.influence import Answer, influence_report, read_answers
from monitor.influence.answers import Floats, Panel, log_odds, split
from monitor.influence.comparison import compare
from monitor.influence.distances import Resampler, angle
from monitor.influence.weights import fit_members
from tests.bench.common import arguments, cpu_seconds, report

QUESTIONS = 84  # for each condition, as in the paper


def recovery(priors: Floats, questions: int, random: np.random.Generator) -> None:
    """The paper's simulation: 1,000 weight vectors from 0.1 to 1.5, noise of 1, and priors like real people's."""
    truths, fits, distances = [], [], []
    for _ in range(1000):
        weights, before = random.uniform(0.1, 1.5, (3, 3)), random.choice(priors, (questions, 3))
        after = before @ weights + random.normal(size=before.shape)
        panel = Panel(["a", "b", "c"], before, after, np.ones(before.shape, bool))
        truths.append(weights[:, 0])
        fits.append(fit_members(panel)[0])
        resampler = Resampler(panel, range(3))
        found = resampler.statistics(resampler.directions(np.ones((questions, 1))))[:, 0, 0]
        unit = weights / np.linalg.norm(weights, axis=0)
        true = [angle(unit[0, 0]), angle(unit[:, 0].sum() / np.sqrt(3)), angle(unit[:, 0] @ unit[:, 1:]).mean()]
        distances.append([true, found])
    estimates = np.array([fit.weights for fit in fits])
    errors = estimates - truths
    print(
        f"recovery, {questions} questions: r = {np.corrcoef(np.ravel(truths), estimates.ravel())[0, 1]:.4f}, "
        f"bias {errors.mean():+.4f}, RMSE {np.sqrt(np.mean(errors**2)):.4f}, "
        f"intervals cover {np.mean(np.abs(errors) <= [fit.margins for fit in fits]):.1%}; "
        "r of self-weighting, equality, similarity:",
        *(f"{np.corrcoef(*pair)[0, 1]:.3f}" for pair in np.array(distances).T),
    )


def null_study(priors: Floats, groups: int, size: int, questions: int, random: np.random.Generator) -> list[Answer]:
    """Each group has the same weights in both conditions, and noise that its members partly share."""
    answers = []
    for group in range(groups):
        weights = random.uniform(0.1, 1.5, (size, size)) / size
        for condition in ("quiet", "noise"):
            before = random.choice(priors, (questions, size))
            after = before @ weights + 0.7 * (random.normal(size=before.shape) + random.normal(size=(questions, 1)))
            chances = 1 / (1 + np.exp(-np.dstack([before, after])))
            answers += [
                Answer(str(member), str(question), *chances[question, member].tolist(), str(group), condition)
                for question, member in np.ndindex(before.shape)
            ]
    return answers


def level(priors: Floats, questions: int, studies: int, random: np.random.Generator) -> None:
    rejected = defaultdict(list)
    for _ in range(studies):
        groups = split(null_study(priors, 4, 3, questions, random), lambda answer: answer.group)
        halves = {group: (part[: len(part) // 2], part[len(part) // 2 :]) for group, part in groups.items()}
        for test in compare(halves, 399, random)[0]:
            rejected[test["level"]].append(test["p"] <= 0.05)
    rates = (f"{name} {np.mean(tests):.1%} of {len(tests):,}" for name, tests in rejected.items())
    print(f"rejected at 5% on null data, {questions} questions:", ", ".join(rates))


def real_pairs(answers: list[Answer]) -> None:
    began = time.process_time()
    found = influence_report(answers)
    print(f"the real pairs, with every test: {time.process_time() - began:.1f} s")
    for row in found["pooled"]:
        print(f"{row['condition']}, on {row['toward']}: {row['value']:.3f} ({row['low']:.3f} to {row['high']:.3f})")
    for condition in dict.fromkeys(answer.condition for answer in answers):
        rows = [row for row in found["weights"] if row["condition"] == condition and row["member"] != row["toward"]]
        print(f"{condition}: {np.mean([row['clear'] for row in rows]):.1%} of {len(rows)} partner weights are clear")
    for test in found["tests"]:
        if test["level"] == "population" and test["statistic"] == "self_weighting":
            print(f"{test['first']} to {test['second']}, self-weighting: {test['value']:+.2f}, p = {test['p']:.4f}")


def speed(priors: Floats, groups: int, size: int, random: np.random.Generator) -> None:
    answers = null_study(priors, groups, size, QUESTIONS, random)
    seconds, target = cpu_seconds(lambda: influence_report(answers)), groups * size / 10
    report(f"10,000 permutations and all else, {groups} groups of {size}", seconds, "s", at_most=target)


def main() -> None:
    answers = read_answers((arguments(__doc__).parse_args().data / "decisions.csv").read_bytes())
    priors, random = log_odds([answer.prior for answer in answers]), np.random.default_rng(0)
    real_pairs(answers)
    for groups, size in ((10, 3), (1, 30), (100, 3)):
        speed(priors, groups, size, random)
    for questions in (QUESTIONS, 3 * QUESTIONS, 30 * QUESTIONS):
        recovery(priors, questions, random)
    for questions in (10, QUESTIONS):
        level(priors, questions, 1000, random)


if __name__ == "__main__":
    main()
