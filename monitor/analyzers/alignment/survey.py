"""The reading for one stretch of talk, which can take in a few more utterances before it is made afresh."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from monitor.analyzer import Json
from monitor.analyzers.alignment.method import Method
from monitor.analyzers.alignment.metrics import NO_SPEAKER, share
from monitor.analyzers.alignment.uptake import Uptake
from monitor.analyzers.alignment.wording import Remark
from monitor.shared import Shared


class Basis(Shared):
    """What is computed from the stretch as it first stood. Each part waits until it is needed."""

    def __init__(self, method: Method, remarks: Sequence[Remark], most_concepts: int | None) -> None:
        self.method = method
        self.recurrence = method.analyse(remarks)
        self.uptake = Uptake(self.recurrence)
        self._most_concepts = most_concepts

    @cached_property
    def details(self) -> Json:
        recurrence, named = self.recurrence, self.method.wording.named
        return {
            "standing": self.uptake.standing,
            "concepts": recurrence.concepts(self._most_concepts),
            **recurrence.fates(),
            "uptake": self.uptake.couples() if recurrence.names else None,
            "filters": [
                each.model_dump() | recurrence.filtered(named(each.include), named(each.exclude))
                for each in self.method.options.filters
            ],
        }

    @cached_property
    def exclusive(self) -> list[Json]:
        """For each rival, the filter that keeps it and none of the others."""
        rivals = self.method.rivals
        return [self.recurrence.filtered([rival], set(rivals) - {rival}) for rival in rivals]

    @cached_property
    def attention(self) -> Counter[str]:
        return Counter(rival for remark in self.recurrence.remarks for rival in self.attended(remark))

    def attended(self, remark: Remark) -> list[str]:
        """The rivals that it names, or else the one to which alone it is related."""
        if named := [rival for rival in self._companions if rival in remark.terms]:
            return named
        related = [rival for rival, terms in self._companions.items() if not terms.isdisjoint(remark.terms)]
        return related if len(related) == 1 else []

    @cached_property
    def _companions(self) -> dict[str, frozenset[str]]:
        return {rival: self.recurrence.companions([rival]) for rival in self.method.rivals}


class Survey:
    """Later utterances are placed in the basis's concept space, and count in the metrics and in attention."""

    def __init__(self, basis: Basis) -> None:
        self.basis = basis
        self.later: list[Remark] = []
        self._running: _Running | None = None

    def __deepcopy__(self, memo: object) -> "Survey":
        copy = Survey(self.basis)  # the running totals follow from the rest
        copy.later = self.later.copy()
        return copy

    def reading(self, mentions: Counter[str]) -> Json:
        basis = self.basis
        running = self._running = self._running or _Running(basis)
        for remark in self.later[running.utterances - len(basis.recurrence.remarks) :]:
            running.add(remark)
        rivals = zip(basis.method.options.rivals, basis.method.rivals, basis.exclusive, strict=True)
        return {
            **running.totals.metrics(running.utterances, bool(running.codes)),
            "utterances": running.utterances,
            **basis.details,
            "rivals": [
                {
                    "name": name,
                    "mentions": mentions[term],
                    "attention": share(running.attention[term], running.attention.total()),
                    "exclusive": exclusive,
                }
                for name, term, exclusive in rivals
            ],
        }


class _Running:
    def __init__(self, basis: Basis) -> None:
        self._basis, recurrence = basis, basis.recurrence
        self.utterances = len(recurrence.remarks)
        self.totals = recurrence.totals
        self.attention = basis.attention.copy()
        self.codes = {name: code for code, name in enumerate(recurrence.names)}
        self._vectors, self._speakers = recurrence.vectors[recurrence.placed], recurrence.speakers[recurrence.placed]

    def add(self, remark: Remark) -> None:
        self.utterances += 1
        self.attention.update(self._basis.attended(remark))
        speaker = self.codes.setdefault(remark.speaker, len(self.codes)) if remark.speaker else NO_SPEAKER
        if remark.terms and (vector := self._basis.recurrence.space.project_new(remark)).any():
            self.totals = self.totals.extended(self._vectors @ vector, self._speakers, speaker)
            self._vectors = np.concatenate([self._vectors, vector[None]])
            self._speakers = np.append(self._speakers, speaker)
