"""Fits what is usual in AMI and ICSI meetings, and writes the overload index's calibration.json."""

import json
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from monitor import Meeting, Settings
from monitor.analyzer import Finding, Json, Turn
from monitor.analyzers import overload
from monitor.analyzers.overload.index import WEIGHTS, Signs
from tests.bench.common import arguments
from tests.bench.overload.corpus import read_meeting, split_corpora

QUANTILES = 201


def smaller_group(utterances: list[Json], size: int) -> list[Json]:
    """The corpora have no pairs and few threes, so a meeting's busiest speakers stand in for them."""
    busiest = dict(Counter(row["speaker"] for row in utterances).most_common(size))
    return [row for row in utterances if row["speaker"] in busiest]


def collect_signs(meetings: list[list[Json]]) -> dict[str, list[tuple[Signs, float]]]:
    """The signs after each utterance, with its length in seconds."""
    collected = defaultdict(list)

    class Recorder(overload.Overload):
        def hear(self, turn: Turn) -> Finding | None:
            finding = super().hear(turn)
            for question, signs in self.signs.items():
                collected[question].append((signs, turn.seconds))
            return finding

    for utterances in meetings:
        Meeting(settings=Settings(model="none"), analyzers=[Recorder]).feed_all(utterances)
    return dict(collected)


def fit_scale(observed: list[tuple[Signs, float]], weights: dict[str, float]) -> Json:
    """Every second of talk counts alike."""
    settings = np.array([signs.setting for signs, _ in observed])
    values = np.array([[signs.values[name] for name in weights] for signs, _ in observed])
    seconds = np.array([seconds for _, seconds in observed])
    root = np.sqrt(seconds)[:, None]
    usual = np.linalg.lstsq(settings * root, values * root)[0]
    residuals = values - settings @ usual
    spread = np.sqrt(np.average(residuals**2, axis=0, weights=seconds))
    scores = residuals / spread @ list(weights.values())
    quantiles = np.quantile(scores, np.linspace(0, 1, QUANTILES), weights=seconds, method="inverted_cdf")
    return {
        "usual": dict(zip(weights, usual.T.round(4).tolist(), strict=True)),
        "spread": dict(zip(weights, spread.round(4).tolist(), strict=True)),
        "quantiles": quantiles.round(4).tolist(),
    }


def main() -> None:
    calibration, _ = split_corpora(arguments(__doc__).parse_args().data)
    meetings = [read_meeting(path) for path in calibration]
    small = [smaller_group(utterances, 2 + number % 2) for number, utterances in enumerate(meetings[::3])]
    signs = collect_signs(meetings + small)
    credit = f"Fitted on {len(calibration)} meetings of the AMI and ICSI corpora (CC BY 4.0)."
    scales = {question: fit_scale(signs[question], weights) for question, weights in WEIGHTS.items()}
    Path(overload.__file__).with_name("calibration.json").write_text(json.dumps({"credit": credit, **scales}) + "\n")
    print(credit)


if __name__ == "__main__":
    main()
