"""How utterances echo the ones just before them: who takes up whose ideas, and whether anyone does."""

import numpy as np

from monitor.analyzer import Json
from monitor.analyzers.alignment.metrics import DIGITS, NO_SPEAKER, share
from monitor.analyzers.alignment.recurrence import Recurrence
from monitor.policy import Notice, Rule
from monitor.shared import Shared

REACH = 10  # utterances that are like some key concept; the "medium" time scale of Discursis
MOST_COUPLES = 20
MOST_QUOTED = 4
# With less than this there is a monologue, or too little said, and no exchange to judge.
LEAST_PAIRS = 255
LEAST_OWN_PAIRS = 30
LEAST_SHARED_PART = 0.3

# Fitted by tests/bench/alignment/fit_alert.py on AMI (Carletta et al. 2005) and ICSI (Janin et al. 2003).
TALKING_PAST = Rule(raise_at=0.5, clear_at=0.4, persistence=180, recovery=60, cooldown=600, severity="info")
LOOSE_GAP = 0.3


class Uptake(Shared):
    def __init__(self, recurrence: Recurrence) -> None:
        self._recurrence = recurrence
        placed = recurrence.placed[recurrence.speakers[recurrence.placed] != NO_SPEAKER]
        vectors, speakers = recurrence.vectors[placed], recurrence.speakers[placed]
        lags = range(1, REACH + 1)
        similarity = np.concatenate([np.einsum("nk,nk->n", vectors[lag:], vectors[:-lag]) for lag in lags])
        later = np.concatenate([speakers[lag:] for lag in lags])
        earlier = np.concatenate([speakers[:-lag] for lag in lags])
        between = later != earlier
        own, self._shared = similarity[~between], similarity[between]
        self._couples = (later * len(recurrence.names) + earlier)[between]
        self.own_mean, self.shared_mean = share(own.sum(), len(own)), share(self._shared.sum(), len(self._shared))
        self.gap: float | None = None
        """How far people's similarity to others falls short of that to themselves, as a share of the latter."""
        exchange = len(similarity) >= LEAST_PAIRS and len(self._shared) >= LEAST_SHARED_PART * len(similarity)
        if exchange and len(own) >= LEAST_OWN_PAIRS and self.own_mean:
            self.gap = 1 - (self.shared_mean or 0) / self.own_mean

    @property
    def standing(self) -> str | None:
        if self.gap is None:
            return None
        return "apart" if self.gap >= TALKING_PAST.raise_at else "loose" if self.gap >= LOOSE_GAP else "together"

    def couples(self) -> list[Json]:
        """Each speaker's uptake from each other one, the strongest first."""
        names = self._recurrence.names
        couples, index = np.unique(self._couples, return_inverse=True)
        sums, pairs = np.bincount(index, self._shared), np.bincount(index)
        return [
            {
                "speaker": names[couples[at] // len(names)],
                "from": names[couples[at] % len(names)],
                "share": share(sums[at], self._shared.sum()),
                "similarity": share(sums[at], pairs[at]),
            }
            for at in np.argsort(-sums.round(DIGITS), kind="stable")[:MOST_COUPLES]
            if sums[at]
        ]

    def notice(self) -> Notice:
        """Quotes each of the main speakers on the concept that is most theirs alone."""
        recurrence, theme = self._recurrence, dict[str | None, str]()
        for term, users in recurrence.users.items():
            if len(set(users)) == 1 and len(theme) < MOST_QUOTED:
                theme.setdefault(users[0], term)
        quoted = [
            (remark.id, remark.terms[term])
            for remark in recurrence.remarks
            if (term := theme.get(remark.speaker, "")) in remark.terms
        ]
        quoted = quoted[:1] + quoted[1:][-2 * MOST_QUOTED :]
        return Notice(
            "People may be talking past each other: for several minutes, each has kept to their own concepts and "
            "taken up few of the others'.",
            "Ask someone to sum up another's point, then agree on which question to settle first.",
            tuple(id for id, _ in quoted),
            tuple(dict.fromkeys(word for _, word in quoted)),
        )
