"""The fitted numbers, which `python -m tests.bench.drift.fit` writes to fitted.json."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import numpy as np
import orjson

from monitor.analyzer import Json
from monitor.analyzers.drift.space import Array, encode
from monitor.language import Language
from monitor.shared import Shared

FILE = Path(__file__).with_name("fitted.json")
RARE = 2e-5  # the rate taken for any term outside the table

Features = dict[str, Array]


class Network(Shared):
    """Layers of weights with ReLU between them. With one layer, it is logistic regression."""

    def __init__(self, data: Json) -> None:
        self.inputs: list[str] = data["inputs"]
        self._layers = [(np.array(weights), np.array(bias)) for weights, bias in data["layers"]]

    def __call__(self, features: Mapping[str, Array | float]) -> Array:
        """Log-odds, in the shape that each feature has."""
        values: Array = np.array([features[name] for name in self.inputs]).T
        for weights, bias in self._layers[:-1]:
            values = np.maximum(values @ weights + bias, 0)
        weights, bias = self._layers[-1]
        odds: Array = (values @ weights + bias)[..., 0]
        return odds


class Fitted(Shared):
    def __init__(self, data: Json) -> None:
        self.model: str = data["model"]
        self.common: dict[str, float] = {term: count / 1e6 for term, count in data["per_million"].items()}
        """How often the terms come up that are common whatever the subject."""
        self.casual = np.sort(encode(data["casual"]))
        """The terms that belong to casual chat far more than to meetings."""
        self.directions = {name: np.array(vector, np.float32) for name, vector in data["directions"].items()}
        self.networks = {name: Network(network) for name, network in data["networks"].items()}

    def rates(self, terms: Iterable[str]) -> Array:
        return np.array([self.common.get(term, RARE) for term in terms], np.float32)

    def suits(self, language: Language) -> bool:
        """Weights for one embedding model mean nothing for another."""
        return language.embedder is not None and language.embedder.version == self.model


@cache
def shipped() -> Fitted:
    return Fitted(orjson.loads(FILE.read_bytes()))


def rarity(rates: Array) -> Array:
    """About 1 for a rare term, and near 0 for one such as "good" or "time"."""
    scaled: Array = np.log(0.01 / rates).clip(0.3) / 6
    return scaled
