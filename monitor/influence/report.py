"""Everything that a set of answers shows, as tables."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from monitor.analyzer import Json
from monitor.errors import BadInput
from monitor.influence.answers import Answer, Panel, split
from monitor.influence.comparison import LEAST_GROUPS_TO_RESAMPLE, compare
from monitor.influence.distances import BOOTSTRAPS, STATISTICS, Resampler, angle, draws, estimate
from monitor.influence.outcomes import accuracy, outcome
from monitor.influence.weights import Fit, fit_members, number, weight_rows

PERMUTATIONS = 10_000
MAX_PERMUTATIONS = 100_000
MOST_CONDITIONS_PAIRED = 6


def influence_report(
    answers: Sequence[Answer],
    permutations: int = PERMUTATIONS,
    conditions: tuple[str, str] | None = None,
    seed: int = 0,
) -> Json:
    """Tests `conditions`, or else every two conditions. With 0 permutations there are no tests."""
    if not 0 <= permutations <= MAX_PERMUTATIONS:
        raise BadInput(f"permutations must be from 0 to {MAX_PERMUTATIONS:,}")
    random = np.random.default_rng(seed)
    by_condition = split(answers, lambda answer: answer.condition)
    named = [condition for condition in by_condition if condition]
    contrasts = [_chosen(conditions, named)] if conditions else combinations(named, 2)
    report: Json = {name: [] for name in ("weights", "statistics", "pairs", "pooled", "tests", "untested")}
    panels: dict[str | None, list[Panel]] = {condition: [] for condition in by_condition}
    for (group, condition), part in split(answers, lambda answer: (answer.group, answer.condition)).items():
        panel = Panel.of(part)
        panels[condition].append(panel)
        fits = fit_members(panel)
        tables = {"weights": weight_rows(panel.members, fits), **_statistics(panel, fits, random)}
        for name, rows in tables.items():
            report[name] += [{"group": group, "condition": condition} | row for row in rows]
    for condition, its_panels in panels.items():
        report["pooled"] += [{"condition": condition} | row for row in _pooled(its_panels, random)]
    if permutations and not conditions and len(named) > MOST_CONDITIONS_PAIRED:
        contrasts = []
        report["untested"].append({"reason": f"with over {MOST_CONDITIONS_PAIRED} conditions, name two to compare"})
    for first, second in contrasts if permutations else ():
        ones, twos = (split(by_condition[each], lambda answer: answer.group) for each in (first, second))
        groups = {group: (ones.get(group, []), twos.get(group, [])) for group in ones | twos}
        for name, rows in zip(("tests", "untested"), compare(groups, permutations, random), strict=True):
            report[name] += [{"first": first, "second": second} | row for row in rows]
    return report | _decisions(answers)


def _chosen(wanted: tuple[str, str], conditions: list[str]) -> tuple[str, str]:
    known = {condition.casefold(): condition for condition in conditions}
    first, second = (known.get(name.strip().casefold()) for name in wanted)
    if first is None or second is None or first == second:
        raise BadInput(f"name two different conditions from these: {', '.join(known.values()) or 'there are none'}")
    return first, second


def _statistics(panel: Panel, fits: list[Fit], random: np.random.Generator) -> dict[str, list[Json]]:
    """For the members whose weights are all known."""
    chosen = [at for at, fit in enumerate(fits) if not fit.unusable]
    if not chosen:
        return {}
    resampler, names = Resampler(panel, chosen), [panel.members[at] for at in chosen]
    directions = resampler.directions(np.ones((resampler.questions, 1)))
    observed = resampler.statistics(directions)[..., 0]
    counts = (draws(random, resampler.questions, block) for block in resampler.blocks(BOOTSTRAPS))
    resampled = np.dstack([resampler.statistics(resampler.directions(block)) for block in counts])
    apart = angle(directions[..., 0].T @ directions[..., 0])
    return {
        "statistics": [
            {"member": member, "statistic": name, **estimate(observed[which, at], resampled[which, at])}
            for at, member in enumerate(names)
            for which, name in enumerate(STATISTICS)
        ],
        "pairs": [
            {"member": names[one], "other": names[two], "similarity": number(apart[one, two])}
            for one, two in combinations(range(len(names)), 2)
        ],
    }


def _pooled(panels: list[Panel], random: np.random.Generator) -> list[Json]:
    """One weight on oneself and one on each other member, for everyone together. Intervals resample whole groups."""
    sums = []
    for panel in panels:
        others = panel.priors.sum(axis=1, keepdims=True) - panel.priors
        columns = np.stack([panel.priors, others, panel.posteriors])[:, panel.usable]
        sums.append(columns[:2] @ columns.T)
    total = np.sum(sums, axis=0)
    if np.linalg.matrix_rank(total[:, :2], rtol=1e-10) < 2 or sum(panel.usable.sum() for panel in panels) < 3:
        return []
    counts = np.hstack([np.ones((len(panels), 1)), draws(random, len(panels), BOOTSTRAPS)])
    resampled = np.tensordot(counts, sums, (0, 0))
    weights = (np.linalg.pinv(resampled[..., :2]) @ resampled[..., 2:])[..., 0].T
    return [
        {"toward": toward, **estimate(values[0], values[1:] if len(panels) >= LEAST_GROUPS_TO_RESAMPLE else None)}
        for toward, values in zip(("self", "others"), weights, strict=True)
    ]


def _decisions(answers: Sequence[Answer]) -> Json:
    decisions: dict[str | None, list[Json]] = {}
    for (group, condition, question), part in split(answers, lambda a: (a.group, a.condition, a.question)).items():
        truths = {answer.truth for answer in part} - {None}
        if len(truths) > 1:
            raise BadInput(f"the rows of question {question} disagree about its truth")
        about = {"group": group, "condition": condition, "question": question}
        correct = ("first" if truths.pop() else "second") if truths else None
        decisions.setdefault(condition, []).append(about | outcome(part) | {"correct": correct})
    return {
        "decisions": [decision for part in decisions.values() for decision in part],
        "accuracy": [
            {"condition": condition} | accuracy(part)
            for condition, part in decisions.items()
            if any(decision["correct"] is not None for decision in part)
        ],
    }
