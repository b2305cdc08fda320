"""Trained models as plain numbers, so that they can be stored as JSON and applied without scikit-learn."""

from array import array
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from monitor.analyzers.overload.features import FEATURES
from monitor.errors import BadInput, explain, naming
from monitor.events import Event
from monitor.shared import Shared

Question = Literal["overload", "information_use"]
Leaf = tuple[float]
Split = tuple[Annotated[int, Field(ge=0, lt=len(FEATURES))], float, int, int]
"""A feature, a threshold, and the nodes to go to at or below it and above it."""


class Predictor(Shared, BaseModel):
    """A rating is the intercept, plus the weighted features, plus one leaf of each tree."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    method: str
    meetings: int
    intercept: float = 0
    weights: Annotated[list[float], Field(min_length=len(FEATURES), max_length=len(FEATURES))] | None = None
    trees: list[Annotated[list[Split | Leaf], Field(min_length=1)]] = Field(default_factory=list)

    @model_validator(mode="after")
    def _trees_end_in_leaves(self) -> Self:
        for tree in self.trees:
            for position, node in enumerate(tree):
                if len(node) == 4 and not all(position < child < len(tree) for child in node[2:]):
                    raise ValueError("a split must lead to later nodes of its tree")
        return self

    def predict(self, features: list[float]) -> float:
        rating = self.intercept
        if self.weights:
            rating += sum(weight * value for weight, value in zip(self.weights, features, strict=True))
        rounded = array("f", features)  # scikit-learn's trees compare in single precision
        for tree in self.trees:
            node = tree[0]
            while len(node) == 4:
                node = tree[node[2] if rounded[node[0]] <= node[1] else node[3]]
            rating += node[0]
        return rating


class TrainedModel(Event):
    """The file that `train` writes. It enters a meeting's log, so that a replay uses the same model."""

    type: Literal["overload_model"] = "overload_model"
    format: Literal[1] = 1
    predictors: dict[Question, Predictor]


def read_model(path: Path) -> TrainedModel:
    with naming(f"overload.model: {path}"):
        written = path.expanduser().read_bytes()
    try:
        return TrainedModel.model_validate_json(written)
    except ValidationError as error:
        raise BadInput(f"overload.model: {path} is not a file from `train` ({explain(error)})") from error
