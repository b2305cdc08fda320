"""The paper's comparison of models, by leave-one-out error, on a team's own meetings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import wilcoxon
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from monitor.analyzers.overload.features import FEATURES, LANGUAGE_FEATURES, TURN_FEATURES, Features, as_vector
from monitor.analyzers.overload.model import Leaf, Predictor, Split
from monitor.errors import BadInput

Floats = NDArray[np.float64]

MIN_MEETINGS = 10
SIGNIFICANCE = 0.05
BASELINES: dict[str, Callable[[], Any]] = {
    "mean baseline": DummyRegressor,
    "median baseline": lambda: DummyRegressor(strategy="median"),
}
MODELS: dict[str, Callable[[], Any]] = {
    "linear regression": lambda: make_pipeline(StandardScaler(), LinearRegression()),
    "gradient boosting": lambda: GradientBoostingRegressor(random_state=0),
    "random forest": lambda: RandomForestRegressor(random_state=0),
}
ABLATIONS = {"language only": LANGUAGE_FEATURES, "turn-taking only": TURN_FEATURES}


@dataclass(frozen=True)
class Score:
    method: str
    mse: float
    p: float | None
    """Two-sided Wilcoxon test of its squared errors against those of the best model. None for that model."""


@dataclass(frozen=True)
class Comparison:
    meetings: int
    scores: list[Score]
    ablations: dict[str, Score]
    """The best model on each class of features."""
    importances: dict[str, float]
    """From the random forest, highest first."""
    best: str
    beats_baselines: bool


def compare(
    meetings: Sequence[Features], ratings: Sequence[float], progress: Callable[[float], None] = lambda share: None
) -> Comparison:
    """The best model beats the baselines if its error is lower than both of theirs, and significantly so."""
    if len(meetings) < MIN_MEETINGS:
        raise BadInput(f"training needs at least {MIN_MEETINGS} rated meetings, and there are {len(meetings)}")
    if len(set(ratings)) == 1:
        raise BadInput("every meeting has the same rating, so there is nothing to learn")
    x, y = np.array([as_vector(features) for features in meetings]), np.array(ratings)

    by_class: dict[str, dict[str, Floats]] = {}
    for label, names in {"all": FEATURES, **ABLATIONS}.items():
        columns = [FEATURES.index(name) for name in names]
        by_class[label] = {method: _errors(make(), x[:, columns], y) for method, make in MODELS.items()}
        progress(len(by_class) / (1 + len(ABLATIONS)))
    winners = {label: _lowest(errors) for label, errors in by_class.items()}
    best = by_class["all"][winners["all"]]

    def score(method: str, errors: Floats) -> Score:
        p = float(wilcoxon(errors, best).pvalue) if (errors != best).any() else None
        return Score(method, float(errors.mean()), p)

    baselines = [score(method, _errors(make(), x, y)) for method, make in BASELINES.items()]
    importances = MODELS["random forest"]().fit(x, y).feature_importances_.tolist()
    return Comparison(
        meetings=len(y),
        scores=baselines + [score(*item) for item in by_class["all"].items()],
        ablations={label: score(winners[label], by_class[label][winners[label]]) for label in ABLATIONS},
        importances=dict(sorted(zip(FEATURES, importances, strict=True), key=lambda item: -item[1])),
        best=winners["all"],
        beats_baselines=all(best.mean() < base.mse and (base.p or 1) < SIGNIFICANCE for base in baselines),
    )


def fit_predictor(method: str, meetings: Sequence[Features], ratings: Sequence[float]) -> Predictor:
    model = MODELS[method]().fit([as_vector(features) for features in meetings], ratings)
    parts: dict[str, Any]
    if isinstance(model, RandomForestRegressor):
        parts = {"trees": [_nodes(tree.tree_, 1 / len(model.estimators_)) for tree in model.estimators_]}
    elif isinstance(model, GradientBoostingRegressor):
        trees = [_nodes(tree.tree_, model.learning_rate) for tree in model.estimators_[:, 0]]
        parts = {"intercept": model.init_.constant_.item(), "trees": trees}
    else:
        scaler, line = model
        weights = line.coef_ / scaler.scale_
        parts = {"intercept": line.intercept_ - weights @ scaler.mean_, "weights": weights.tolist()}
    return Predictor(method=method, meetings=len(meetings), **parts)


def _errors(model: Any, x: Floats, y: Floats) -> Floats:
    errors: Floats = (cross_val_predict(model, x, y, cv=LeaveOneOut()) - y) ** 2
    return errors


def _lowest(errors: dict[str, Floats]) -> str:
    return min(errors, key=lambda method: errors[method].mean())


def _nodes(tree: Any, weight: float) -> list[Split | Leaf]:
    columns = (tree.feature, tree.threshold, tree.children_left, tree.children_right, tree.value.ravel() * weight)
    return [
        (value,) if low < 0 else (feature, threshold, low, high)
        for feature, threshold, low, high, value in zip(*(column.tolist() for column in columns), strict=True)
    ]
