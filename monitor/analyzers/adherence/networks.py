"""The two small networks that weigh a comparison. `tests.bench.coaching.fit` fits them with scikit-learn."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from monitor.analyzers.adherence.comparison import Floats
from monitor.shared import Shared

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Network(Shared):
    """One hidden layer of rectified units. The last row of each layer is its bias."""

    hidden: Floats
    output: Floats

    def chance(self, features: Floats) -> Floats:
        units = np.maximum(features @ self.hidden[:-1] + self.hidden[-1], 0)
        return np.asarray(0.5 + 0.5 * np.tanh((units @ self.output[:-1] + self.output[-1]) / 2))


@dataclass(frozen=True)
class Networks(Shared):
    step: Network
    """Whether an utterance completes a step."""
    on_script: Network
    """Whether an utterance belongs to the script at all."""


@cache
def fitted_networks(has_meaning: bool) -> Networks:
    kind = "meaning" if has_meaning else "words"
    with np.load(WEIGHTS_FILE) as weights:
        step, on_script = (
            Network(weights[f"{kind}.{name}.hidden"], weights[f"{kind}.{name}.output"])
            for name in ("step", "on_script")
        )
    return Networks(step, on_script)
