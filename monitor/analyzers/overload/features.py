"""The 27 features of Murray (2019), under the paper's names."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

from monitor.analyzer import Turn
from monitor.analyzers.overload.units import Unit, transcript_units
from monitor.analyzers.overload.windows import CUMULATIVE, LIVE, Window, Windows
from monitor.errors import TooLarge

Features = dict[str, float | None]

MAX_CUMULATIVE_WORDS = 30_000
MAX_CUMULATIVE_UNITS = 5_000


def _names(*measures: str) -> tuple[str, ...]:
    return tuple(f"{statistic}_{measure}" for measure in measures for statistic in ("min", "max", "mean"))


LANGUAGE_FEATURES = _names("lingcent", "num_comms", "num_win_comms", "num_speak_comms", "density_change")
TURN_FEATURES = _names("close", "deg", "bet")
FEATURES = LANGUAGE_FEATURES + TURN_FEATURES + _names("freq")


def meeting_features(
    turns: Sequence[Turn],
    *,
    live: bool = False,
    split: bool | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Features | None:
    """The features of `Meeting.turns`. None if too little of the talk has a speaker.

    `live` gives them as the analyzer has them after the last utterance. `split` is whether to cut utterances into
    sentence-like units; by default they are cut unless they are such units already, and always when `live`.
    """
    units = transcript_units(turns, True if live else split)
    if not live:
        check_cumulative_size(units)
    windows = Windows(LIVE if live else CUMULATIVE)
    for count, unit in enumerate(units, 1):
        if windows.add(unit):
            windows.closed[-1].linguistic_centrality  # noqa: B018 (the slow part, done here so that progress shows it)
            progress((count / len(units)) ** (1 if live else 3))
    if windows.open and not live:
        windows.close()
    return summarise(windows.closed) if windows.closed else None


def check_cumulative_size(units: Sequence[Unit]) -> None:
    if sum(len(unit.words) for unit in units) > MAX_CUMULATIVE_WORDS or len(units) > MAX_CUMULATIVE_UNITS:
        raise TooLarge(
            f"the graph of a whole meeting is limited to {MAX_CUMULATIVE_WORDS:,} words and "
            f"{MAX_CUMULATIVE_UNITS:,} units, about three hours of talk; the live features have no limit"
        )


def as_vector(features: Features) -> list[float]:
    return [features[name] or 0 for name in FEATURES]


def summarise(windows: Sequence[Window]) -> Features:
    """A feature with nothing to sum up is None, as is the density change of a single window."""
    others = len(speakers_of(windows)) - 1
    measures: dict[str, Sequence[float]] = {
        "lingcent": _speaker_means([window.linguistic_centrality for window in windows]),
        "num_comms": [window.communities for window in windows],
        "num_win_comms": [window.window_communities for window in windows],
        "num_speak_comms": [window.speaker_communities for window in windows],
        "density_change": density_changes(windows),
        "close": mean_closeness(windows),
        # networkx gives the only node of a graph a degree centrality of 1.
        "deg": _speaker_means([window.turns.degree for window in windows], others) if others else [1.0],
        "bet": _speaker_means([window.turns.betweenness for window in windows], others * (others - 1)),
        "freq": _speaker_means([window.frequency for window in windows]),
    }
    features: Features = {}
    for measure, values in measures.items():
        summary = (min(values), max(values), fmean(values)) if values else (None, None, None)
        features.update(zip(_names(measure), summary, strict=True))
    return features


def speakers_of(windows: Iterable[Window]) -> set[str]:
    return {name for window in windows for name in window.frequency}


def mean_closeness(windows: Sequence[Window]) -> list[float]:
    return _speaker_means([window.turns.closeness for window in windows], len(speakers_of(windows)) - 1)


def density_changes(windows: Iterable[Window]) -> list[float]:
    return [window.density_change for window in windows if window.density_change is not None]


def _speaker_means(scores: Sequence[Mapping[str, float]], scale: int = 1) -> list[float]:
    """Each speaker's mean over all windows, with 0 for a window that lacks them."""
    totals: dict[str, float] = defaultdict(float)
    for window in scores:
        for name, score in window.items():
            totals[name] += score
    return [total / max(scale, 1) / len(scores) for total in totals.values()]
