"""A cohort's figures, as tables of plain values."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np
from scipy import stats

from monitor.analysis import Progress
from monitor.analyzer import Json
from monitor.cohort.calls import GROUPINGS, Call, Cohort
from monitor.cohort.coverage import covered_steps, step_rows
from monitor.cohort.measures import PREPROCESSINGS, Floats, Measures, Preprocessing
from monitor.errors import BadInput
from monitor.settings import Settings

ALL = "all"
MAX_MATRIX_GROUPS = 100
MIN_FOR_OUTLIERS = MIN_FOR_TREND = 5
SAMPLE_CALLS = 4
UNKNOWN = "(not given)"


def cohort_report(
    cohort: Cohort,
    preprocessing: Preprocessing = "tfidf",
    coverage: int | None = None,
    settings: Settings | None = None,
    progress: Progress = lambda share: None,
) -> Json:
    """Adherence comes under all five preprocessings, and the rest under the one given.

    `coverage` is how many calls to check step by step: by default all of a small cohort, and a sample of a large one.
    """
    calls = cohort.calls
    if not calls:
        raise BadInput("\n  ".join(["there is no call to report on", *cohort.problems[:5]]))
    measures = Measures(calls)
    scores = measures.adherence[preprocessing]
    covered = covered_steps(calls, (settings or Settings()).model, coverage, progress)
    rows = [
        {"call": call.name, **{by: call.groups.get(by) for by in GROUPINGS}, "date": call.day and call.day.isoformat()}
        | {"speaker": call.deliverer, "variant": measures.variants[number]}
        | {name: float(measures.adherence[name][number]) for name in PREPROCESSINGS}
        | {"covered": covered[number]}
        for number, call in enumerate(calls)
    ]
    groups: list[Json] = []
    replicability: list[Json] = []
    for by, members in _memberships(calls).items():
        own = [_group(by, name, numbers, measures, preprocessing, rows) for name, numbers in members.items()]
        groups += sorted(own, key=lambda group: group["median"])
        if 1 < len(members) <= MAX_MATRIX_GROUPS:
            matrix = measures.across([*members.values()], preprocessing)
            replicability += [
                {"by": by, "group": group["group"], "with": other["group"]}
                | {"replicability": group["replicability"] if group is other else float(matrix[row, column])}
                for row, group in enumerate(own)
                for column, other in enumerate(own)
            ]
    return {
        "preprocessing": preprocessing,
        "calls": rows,
        "groups": groups,
        "agreement": _agreement(measures),
        "replicability": replicability,
        "steps": step_rows(calls, covered, measures.variants),
        **_trend(calls, scores),
        "sample": _sample(calls, scores),
        "problems": cohort.problems,
    }


def _memberships(calls: Sequence[Call]) -> dict[str, dict[str, list[int]]]:
    memberships = {ALL: {ALL: list(range(len(calls)))}}
    for by in GROUPINGS:
        members = defaultdict(list)
        for number, call in enumerate(calls):
            members[call.groups.get(by, UNKNOWN)].append(number)
        if members.keys() != {UNKNOWN}:
            memberships[by] = dict(sorted(members.items()))
    return memberships


def _group(
    by: str, name: str, members: list[int], measures: Measures, preprocessing: Preprocessing, rows: list[Json]
) -> Json:
    """The group's row. Its members' rows gain their replicability in it, and whether they are outliers in it."""
    scores = measures.adherence[preprocessing][members]
    lowest, lower, median, upper, highest = map(float, np.percentile(scores, [0, 25, 50, 75, 100]))
    reach = 1.5 * (upper - lower) + 1e-9 if len(members) >= MIN_FOR_OUTLIERS else np.inf  # Tukey's fences
    within = measures.within(members, preprocessing) if len(members) > 1 else None
    outliers = ["low" if score < lower - reach else "high" if score > upper + reach else None for score in scores]
    for number, outlier, replicability in zip(
        members, outliers, [None] if within is None else within.tolist(), strict=True
    ):
        rows[number] |= {f"outlier_{by}": outlier, f"replicability_{by}": replicability}
    return (
        {"by": by, "group": name, "calls": len(members)}
        | {each: float(measures.adherence[each][members].mean()) for each in PREPROCESSINGS}
        | {"lowest": lowest, "lower_quartile": lower, "median": median, "upper_quartile": upper, "highest": highest}
        | {"low_outliers": outliers.count("low"), "high_outliers": outliers.count("high")}
        | {"replicability": None if within is None else float(within.mean())}
    )


def _agreement(measures: Measures) -> list[Json]:
    """Spearman's correlation between the calls' rankings. None where a preprocessing ranks nothing."""
    scores = {name: values.round(12) for name, values in measures.adherence.items()}

    def correlation(first: Floats, second: Floats) -> float | None:
        ranks_something = len(first) > 2 and np.ptp(first) and np.ptp(second)
        return float(stats.spearmanr(first, second).statistic) if ranks_something else None

    return [{"preprocessing": a} | {b: correlation(scores[a], scores[b]) for b in scores} for a in scores]


def _trend(calls: Sequence[Call], scores: Floats) -> Json:
    dated = sorted((call.day, float(score)) for call, score in zip(calls, scores, strict=True) if call.day)
    span = (dated[-1][0] - dated[0][0]).days if dated else 0
    period = "day" if span <= 21 else "week" if span <= 180 else "month"

    def start(day: date) -> date:
        return day - timedelta({"day": 0, "week": day.weekday(), "month": day.day - 1}[period])

    periods = defaultdict(list)
    for day, score in dated:
        periods[start(day)].append(score)
    trend = [
        {"period": period, "start": day.isoformat(), "calls": len(own)}
        | dict(
            zip(("lower_quartile", "median", "upper_quartile"), np.percentile(own, [25, 50, 75]).tolist(), strict=True)
        )
        for day, own in periods.items()
    ]
    if not span or len(dated) < MIN_FOR_TREND:
        return {"trend": trend, "change_per_30_days": None}
    line = stats.linregress([day.toordinal() / 30 for day, _ in dated], [score for _, score in dated])
    slope, margin = float(line.slope), float(np.nan_to_num(line.stderr) * stats.t.ppf(0.975, len(dated) - 2))
    return {"trend": trend, "change_per_30_days": {"estimate": slope, "low": slope - margin, "high": slope + margin}}


def _sample(calls: Sequence[Call], scores: Floats) -> list[Json]:
    """The calls to read: the lowest, those around the median, and the highest."""
    order, size = np.argsort(scores, kind="stable"), max(1, min(SAMPLE_CALLS, len(calls) // 3))
    middle = (len(calls) - size) // 2
    bands = {"lowest": order[:size], "median": order[middle : middle + size], "highest": order[::-1][:size]}
    band_of = {int(number): band for band, numbers in reversed(bands.items()) for number in numbers}
    return [
        {"band": band_of[number], "call": calls[number].name, "coach": calls[number].groups.get("coach")}
        | {"adherence": float(scores[number]), "speaker": calls[number].deliverer, "lines": calls[number].lines}
        for number in sorted(band_of, key=lambda number: scores[number])
    ]


def table_rows(report: Json, table: str) -> list[Json]:
    """One of the report's tables, with a single value in each cell."""
    return [
        {name: "; ".join(value) if isinstance(value, list) else value for name, value in row.items() if name != "lines"}
        for row in report[table]
    ]
