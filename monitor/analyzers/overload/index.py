"""The untrained index: a few signs, each set against what is usual in AMI and ICSI meetings at a like point."""

import json
from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import log, sqrt
from statistics import fmean

from monitor.analyzers.overload.features import density_changes, mean_closeness, speakers_of
from monitor.analyzers.overload.recent import STRETCH_WORDS, RecentTalk
from monitor.analyzers.overload.windows import Window
from monitor.shared import Shared

# Chosen, not fitted: there are no public overload ratings to fit them to.
WEIGHTS = {
    "overload": {"new_terms": 0.55, "one_voice": 0.3, "few_strands": 0.15},
    "information_use": {"central_speaker": -0.7, "density_change": -0.3},
}
COMMUNITY_WINDOWS = 3
USE_WINDOWS = 10
GROUP_WINDOWS = 30
# Past these, the corpora say nothing of what is usual.
GROUP_SIZES = (2, 8)
MAX_WORDS_BEFORE = 12_000


@dataclass(frozen=True, slots=True)
class Signs(Shared):
    values: Mapping[str, float]
    setting: tuple[float, ...]
    """What the usual values depend on: the size of the group, and how much has been said."""


@dataclass(frozen=True, slots=True)
class Placing(Shared):
    rank: float
    """The share of the corpora's talk that scores lower."""
    deviations: Mapping[str, float]
    """How far each sign is from the usual, in standard deviations."""


@dataclass(frozen=True, slots=True)
class Scale(Shared):
    weights: Mapping[str, float]
    usual: Mapping[str, Sequence[float]]
    """Each sign's regression on `Signs.setting`."""
    spread: Mapping[str, float]
    quantiles: Sequence[float]

    def place(self, signs: Signs) -> Placing:
        deviations = {
            name: (value - sum(a * b for a, b in zip(self.usual[name], signs.setting, strict=True))) / self.spread[name]
            for name, value in signs.values.items()
        }
        return Placing(self._rank(sum(self.weights[name] * deviations[name] for name in deviations)), deviations)

    def _rank(self, score: float) -> float:
        above = bisect(self.quantiles, score)
        if above in (0, len(self.quantiles)):
            return float(above > 0)
        low, high = self.quantiles[above - 1 : above + 1]
        return (above - 1 + (score - low) / (high - low)) / (len(self.quantiles) - 1)


@cache
def load_scale(name: str) -> Scale:
    calibration = json.loads((files(__package__) / "calibration.json").read_bytes())
    return Scale(WEIGHTS[name], **calibration[name])


def group_size(windows: Sequence[Window]) -> int:
    return min(max(len(speakers_of(windows[-GROUP_WINDOWS:])), GROUP_SIZES[0]), GROUP_SIZES[1])


def overload_signs(recent: RecentTalk, windows: Sequence[Window], size: int) -> Signs:
    values = {
        "new_terms": sqrt(recent.new_terms_per_minute),  # the root gives counts the same spread early and late
        "one_voice": recent.top_share,
        "few_strands": -fmean([window.window_communities for window in windows[-COMMUNITY_WINDOWS:]]),
    }
    return Signs(values, _setting(recent, size))


def use_signs(recent: RecentTalk, windows: Sequence[Window], size: int) -> Signs | None:
    latest = windows[-USE_WINDOWS:]
    if len(speakers_of(latest)) < 2 or not (changes := density_changes(latest)):
        return None
    values = {"central_speaker": max(mean_closeness(latest)), "density_change": 1000 * fmean(changes)}
    return Signs(values, _setting(recent, size))


def _setting(recent: RecentTalk, size: int) -> tuple[float, ...]:
    progress = log(1 + min(recent.words_before, MAX_WORDS_BEFORE) / STRETCH_WORDS)
    return 1, log(size), 1 / size, progress, progress**2
