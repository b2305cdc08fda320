"""Permutation tests between two conditions, at the level of members, groups and the population."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from monitor.analyzer import Json
from monitor.influence.answers import Answer, Floats, Panel
from monitor.influence.distances import BOOTSTRAPS, STATISTICS, Resampler, angle, draws, estimate
from monitor.influence.weights import fit_members, number

CHANGES = ("overall_change", *STATISTICS)
LEAST_GROUPS_TO_RESAMPLE = 5
TIE = 1e-6


@dataclass(frozen=True, slots=True)
class _Changes:
    """Each as statistic by member by resample. In `permuted`, the first resample is what was observed."""

    members: list[str]
    permuted: Floats
    bootstrapped: Floats


def compare(
    groups: Mapping[str | None, tuple[Sequence[Answer], Sequence[Answer]]],
    permutations: int,
    random: np.random.Generator,
) -> tuple[list[Json], list[Json]]:
    """The tests, and the members who had to be left out. A change is the second condition minus the first.

    A question's label is shuffled for its whole group at once, because its members' answers depend on each other.
    """
    tests: list[Json] = []
    left_out: list[Json] = []
    permuted = []
    for group, (first, second) in groups.items():
        members = list(dict.fromkeys(answer.member for answer in (*first, *second)))
        panels = Panel.of(first, members), Panel.of(second, members)
        reasons = [one.unusable or two.unusable for one, two in zip(*map(fit_members, panels), strict=True)]
        left_out += [
            {"group": group, "member": member, "reason": reason}
            for member, reason in zip(members, reasons, strict=True)
            if reason
        ]
        if chosen := [at for at, reason in enumerate(reasons) if not reason]:
            changes = _resample(*panels, chosen, permutations, random)
            tests += _group_tests(group, changes)
            permuted.append(changes.permuted.astype(np.float32))
    return tests + (_population_tests(permuted, random) if len(permuted) > 1 else []), left_out


def _resample(
    first: Panel, second: Panel, chosen: list[int], permutations: int, random: np.random.Generator
) -> _Changes:
    both = Resampler(first.joined(second), chosen)
    sizes = len(first.priors), len(second.priors)

    def changes(in_first: Floats, in_second: Floats) -> Floats:
        one, two = both.directions(in_first), both.directions(in_second)
        overall = angle(np.einsum("amr,amr->mr", one, two))
        return np.concatenate([overall[None], both.statistics(two) - both.statistics(one)])

    observed = np.repeat([1.0, 0.0], sizes)[:, None]
    permuted = [changes(observed, 1 - observed)]
    for block in both.blocks(permutations):
        labels = random.permuted(np.repeat(observed.T, block, axis=0), axis=1).T
        permuted.append(changes(labels, 1 - labels))
    bootstrapped = []
    for block in both.blocks(BOOTSTRAPS):
        counts = np.vstack([draws(random, size, block) for size in sizes])
        bootstrapped.append(changes(counts * observed, counts * (1 - observed)))
    return _Changes([first.members[at] for at in chosen], np.dstack(permuted), np.dstack(bootstrapped))


def _group_tests(group: str | None, changes: _Changes) -> list[Json]:
    tests = []
    for name, permuted, bootstrapped in zip(CHANGES, changes.permuted, changes.bootstrapped, strict=True):
        if not np.isnan(permuted[0, 0]):
            for member, *resamples in zip(changes.members, permuted, bootstrapped, strict=True):
                tests.append(_test("member", name, *resamples) | {"group": group, "member": member})
            tests.append(_test("group", name, _median(permuted), _median(bootstrapped)) | {"group": group})
    return tests


def _population_tests(groups: Sequence[Floats], random: np.random.Generator) -> list[Json]:
    """The median of all members, and the median of the groups' medians. Intervals resample whole groups."""
    tests = []
    for at, name in enumerate(CHANGES):
        by_member = [group[at] for group in groups if not np.isnan(group[at, 0, 0])]
        by_group = [_median(group)[None] for group in by_member]
        for level, parts in (("population", by_member), ("population_by_group", by_group)):
            if len(parts) > 1:
                tests.append(_test(level, name, _median(np.vstack(parts)), _resampled_medians(parts, random)))
    return tests


def _resampled_medians(groups: Sequence[Floats], random: np.random.Generator) -> Floats | None:
    if len(groups) < LEAST_GROUPS_TO_RESAMPLE:
        return None
    observed = np.concatenate([group[:, 0] for group in groups])
    counts = np.repeat(draws(random, len(groups), BOOTSTRAPS), [len(group) for group in groups], axis=0)
    order = np.argsort(observed)
    reached = counts[order].cumsum(axis=0)
    lower, upper = (reached < reached[-1] / 2).sum(axis=0), (reached <= reached[-1] / 2).sum(axis=0)
    medians: Floats = (observed[order][lower] + observed[order][upper]) / 2
    return medians


def _median(values: Floats) -> Floats:
    # np.median partitions each column by itself, which is slow for thousands of short ones.
    ordered = values if len(values) <= 2 else np.sort(values, axis=0)
    median: Floats = (ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2
    return median


def _test(level: str, name: str, permuted: Floats, bootstrapped: Floats | None) -> Json:
    """Overall change is never negative, so its test has one tail. The others double the smaller of two."""
    observed = permuted[0]
    above, below = np.count_nonzero(permuted >= observed - TIE), np.count_nonzero(permuted <= observed + TIE)
    p = (above if name == "overall_change" else 2 * min(above, below)) / len(permuted)
    return {
        "level": level,
        "group": None,
        "member": None,
        "statistic": name,
        **estimate(observed, bootstrapped),
        "p": number(min(1, p)),
    }
