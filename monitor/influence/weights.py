"""Each member's posterior as a weighted sum of everyone's priors, by least squares with no intercept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from monitor.analyzer import Json
from monitor.influence.answers import Floats, Panel

LEVEL = 0.95
TOLERANCE = 1e-8


@dataclass(frozen=True, slots=True)
class Fit:
    """One member's weights, and the half-widths of their intervals. Both are NaN where there is a reason."""

    weights: Floats
    margins: Floats
    reasons: list[str | None]
    questions: int

    @property
    def unusable(self) -> str | None:
        """Why the weights have no direction that could be compared with another."""
        still = "every weight is zero" if np.abs(self.weights).max() < TOLERANCE else None
        return next(filter(None, self.reasons), still)


def fit_members(panel: Panel) -> list[Fit]:
    return [
        _fit(panel.priors[usable], posteriors[usable], panel.members)
        for usable, posteriors in zip(panel.usable.T, panel.posteriors.T, strict=True)
    ]


def weight_rows(members: Sequence[str], fits: Sequence[Fit]) -> list[Json]:
    """`relative` weights add up to 1. `clear` says that the interval leaves out zero."""
    return [
        {
            "member": member,
            "toward": toward,
            "weight": number(weight),
            "low": number(weight - margin),
            "high": number(weight + margin),
            "clear": bool(abs(weight) - margin > TOLERANCE),
            "relative": number(weight / total) if total > TOLERANCE else None,
            "questions": fit.questions,
            "reason": reason,
        }
        for member, fit in zip(members, fits, strict=True)
        for total in [fit.weights.sum()]
        for toward, weight, margin, reason in zip(members, fit.weights, fit.margins, fit.reasons, strict=True)
    ]


def number(value: float) -> float | None:
    return None if value != value else round(float(value), 9) + 0.0  # adding 0.0 turns -0.0 into 0.0


def _fit(priors: Floats, posteriors: Floats, members: list[str]) -> Fit:
    from scipy.special import stdtrit

    questions = len(posteriors)
    inverse = np.linalg.pinv(priors, TOLERANCE)
    # A weight is identified if its axis lies in the row space of the priors, where this projection's diagonal is 1.
    reach = np.einsum("mq,qm->m", inverse, priors)
    freedom = questions - round(reach.sum())
    if freedom < 1:
        reason = f"too few fully answered questions: {questions}, and {len(members)} members need {len(members) + 1}"
        unknown = np.full(len(members), np.nan)
        return Fit(unknown, unknown, [reason] * len(members), questions)
    weights = inverse @ posteriors
    noise = np.linalg.norm(posteriors - priors @ weights) / np.sqrt(freedom)
    margins = stdtrit(freedom, (1 + LEVEL) / 2) * noise * np.linalg.norm(inverse, axis=1)
    hidden = reach < 1 - TOLERANCE
    weights[hidden] = margins[hidden] = np.nan
    reasons = [_why_hidden(name, priors[:, at]) if hidden[at] else None for at, name in enumerate(members)]
    return Fit(weights, margins, reasons, questions)


def _why_hidden(member: str, priors: Floats) -> str:
    if priors.any():
        return f"{member}'s first answers follow those of other members, so their influence cannot be told apart"
    return f"{member} leaned neither way, or was absent, before each of these questions"
