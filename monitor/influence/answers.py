"""Members' answers, and the matrices that one group's answers make."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from monitor.errors import TooLarge
from monitor.shared import Shared

Floats = NDArray[np.floating[Any]]
Key = TypeVar("Key", bound=Hashable)

MOST_CERTAIN = 0.99
MAX_GROUP_COST = 50_000_000


@dataclass(frozen=True, slots=True)
class Answer(Shared):
    """One member's probability that the first option is right, before and after discussion. None is a blank."""

    member: str
    question: str
    prior: float | None
    posterior: float | None
    group: str | None = None
    condition: str | None = None
    truth: bool | None = None
    """Whether the first option is right."""


def log_odds(probabilities: ArrayLike) -> Floats:
    """Written so that a probability and its complement cancel exactly, as two opposite votes must."""
    lead = np.round(2 * np.clip(np.asarray(probabilities, float), 1 - MOST_CERTAIN, MOST_CERTAIN) - 1, 12)
    odds: Floats = np.log1p(lead) - np.log1p(-lead)
    return odds


def split(answers: Iterable[Answer], key: Callable[[Answer], Key]) -> dict[Key, list[Answer]]:
    parts: dict[Key, list[Answer]] = {}
    for answer in answers:
        parts.setdefault(key(answer), []).append(answer)
    return parts


@dataclass(frozen=True, slots=True)
class Panel:
    """Log-odds, questions by members. Someone with no answer to a question was absent, and moved no one."""

    members: list[str]
    priors: Floats
    posteriors: Floats
    usable: NDArray[np.bool_]
    """Where that member's posterior is known, and so is the prior of everyone present. Other posteriors are 0."""

    @classmethod
    def of(cls, answers: Sequence[Answer], members: Sequence[str] = ()) -> "Panel":
        """The columns begin with `members`."""
        columns = {name: at for at, name in enumerate(dict.fromkeys([*members, *(each.member for each in answers)]))}
        rows = {question: at for at, question in enumerate(dict.fromkeys(each.question for each in answers))}
        if len(rows) * len(columns) ** 2 > MAX_GROUP_COST:
            raise TooLarge(f"in one group, questions × members × members can be at most {MAX_GROUP_COST:,}")
        cells = [rows[each.question] for each in answers], [columns[each.member] for each in answers]
        priors, posteriors = np.zeros((len(rows), len(columns))), np.full((len(rows), len(columns)), np.nan)
        priors[cells] = log_odds(np.array([each.prior for each in answers], float))
        posteriors[cells] = log_odds(np.array([each.posterior for each in answers], float))
        usable = ~np.isnan(posteriors) & ~np.isnan(priors).any(axis=1, keepdims=True)
        return cls(list(columns), np.nan_to_num(priors), np.where(usable, posteriors, 0), usable)

    def joined(self, other: "Panel") -> "Panel":
        """The questions of both, which have the same members."""
        priors, posteriors = np.vstack([self.priors, other.priors]), np.vstack([self.posteriors, other.posteriors])
        return Panel(self.members, priors, posteriors, np.vstack([self.usable, other.usable]))
