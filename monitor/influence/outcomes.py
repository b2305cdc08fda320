"""The confidence-weighted decision beside the plain majority (Meyen et al. 2021), and how opinion moved."""

import math
from collections.abc import Sequence

from monitor.analyzer import Json
from monitor.influence.answers import Answer, log_odds


def tally(probabilities: Sequence[float | None]) -> Json | None:
    """One round. The winner is "first" or "second", a tie is None, and 50% is a vote for neither."""
    given = [probability for probability in probabilities if probability is not None]
    if not given:
        return None
    votes = [sum(probability > 0.5 for probability in given), sum(probability < 0.5 for probability in given)]
    evidence = round(math.fsum(log_odds(given)), 9)
    return {
        "votes": votes,
        "undecided": len(given) - sum(votes),
        "majority": _leader(votes[0] - votes[1]),
        "weighted": _leader(evidence),
        "confidence": round(1 / (1 + math.exp(-abs(evidence))), 6),
    }


def outcome(answers: Sequence[Answer]) -> Json:
    """One question. `shift` is the mean move toward the first option, among those who answered twice."""
    moves = [(each.prior, each.posterior) for each in answers if each.prior is not None and each.posterior is not None]
    return {
        "before": tally([each.prior for each in answers]),
        "after": tally([each.posterior for each in answers]),
        "shift": round(math.fsum(after - before for before, after in moves) / len(moves), 6) if moves else None,
        "switched": sum((before - 0.5) * (after - 0.5) < 0 for before, after in moves),
    }


def accuracy(decisions: Sequence[Json]) -> Json:
    """How often each way of deciding was right, where the truth is known. A tie counts as half."""
    scores: Json = {}
    for stage in ("before", "after"):
        known = [each for each in decisions if each[stage] and each["correct"] is not None]
        for rule in ("majority", "weighted"):
            right = sum(0.5 if each[stage][rule] is None else each[stage][rule] == each["correct"] for each in known)
            scores[f"{rule}_{stage}"] = round(right / len(known), 6) if known else None
    return scores


def _leader(lead: float) -> str | None:
    return None if lead == 0 else "first" if lead > 0 else "second"
