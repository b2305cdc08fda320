"""Conceptual recurrence analysis of one stretch of talk."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from monitor.analyzer import Json
from monitor.analyzers.alignment.metrics import NO_SPEAKER, Codes, Totals, share
from monitor.analyzers.alignment.space import ConceptSpace
from monitor.analyzers.alignment.wording import Remark
from monitor.analyzers.attribution import Attribution
from monitor.shared import Shared


class Recurrence(Shared):
    """The similarity of two utterances is the dot product of their rows in `vectors`."""

    def __init__(self, remarks: Sequence[Remark], concepts: list[str]) -> None:
        self.remarks = remarks
        self.space = ConceptSpace(remarks, concepts)
        unnamed = sum(remark.seconds for remark in remarks if remark.speaker is None)
        attributed = remarks if Attribution(sum(remark.seconds for remark in remarks), unnamed).is_enough else ()
        self.names = list(dict.fromkeys(remark.speaker for remark in attributed if remark.speaker))
        """Empty if too little of the talk has a speaker."""
        codes: dict[str | None, int] = {name: code for code, name in enumerate(self.names)}
        self.speakers: Codes = np.array([codes.get(remark.speaker, NO_SPEAKER) for remark in remarks], np.intp)
        self.vectors = self.space.project(remarks)
        self.placed = np.flatnonzero(self.vectors.any(axis=1))
        """The utterances that are like at least one key concept."""

    @cached_property
    def totals(self) -> Totals:
        return Totals.of(self.vectors[self.placed], self.speakers[self.placed])

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each term as it was first said."""
        return {term: word for remark in reversed(self.remarks) for term, word in remark.terms.items()}

    def companions(self, terms: Collection[str]) -> frozenset[str]:
        """The terms with a similarity above zero to any of these. An utterance that holds one is related to them."""
        contexts = [context for remark in self.remarks for context in remark.contexts]
        return frozenset(
            other for term in terms for context in contexts if term in context for other in context if other != term
        )

    def kept(self, include: Collection[str], exclude: Collection[str]) -> list[int]:
        """The utterances related to any concept of `include`, if it has one, and to none of `exclude`."""
        wanted, unwanted = self.companions(include), self.companions(exclude)
        return [
            at
            for at in self.placed.tolist()
            if unwanted.isdisjoint(terms := self.remarks[at].terms) and not (include and wanted.isdisjoint(terms))
        ]

    def filtered(self, include: Collection[str], exclude: Collection[str]) -> Json:
        """The metrics of equations 12 to 14, and the share of the whole that the filter keeps."""
        kept = self.kept(include, exclude)
        totals = Totals.of(self.vectors[kept], self.speakers[kept])
        return {
            "utterances": len(kept),
            **totals.metrics(len(self.remarks), bool(self.names)),
            **self._shares(totals.all.similarity, totals.all.recurrent),
        }

    @cached_property
    def users(self) -> dict[str, list[str | None]]:
        """The speaker of each use of each key concept that was said, the most used concept first."""
        users: dict[str, list[str | None]] = {term: [] for term in self.space.concepts}
        for remark in self.remarks:
            for term in remark.terms.keys() & users.keys():
                users[term].append(remark.speaker)
        return {term: users[term] for term in sorted(users, key=lambda term: -len(users[term])) if users[term]}

    def concepts(self, most: int | None = None) -> list[Json]:
        """Each concept's `share` of TS, and what a filter on it would keep. Only the first add up to 1."""
        terms = list(self.users)[:most]
        loads = self.vectors[:, [self.space.concepts.index(term) for term in terms]]
        parts = np.maximum(0, loads.sum(axis=0) ** 2 - np.einsum("nc,nc->c", loads, loads)) / 2
        related, sums = np.count_nonzero(loads, axis=0), np.sign(loads).T @ self.vectors
        kept = np.maximum(0, np.einsum("ck,ck->c", sums, sums) - related) / 2
        return [
            {
                "concept": self.spellings[term],
                "utterances": len(self.users[term]),
                "speakers": len(set(self.users[term]) - {None}),
                "share": share(part, self.totals.all.similarity),
                **self._shares(similarity, count * (count - 1) // 2),
            }
            for term, part, similarity, count in zip(terms, parts, kept, related.tolist(), strict=True)
        ]

    def _shares(self, similarity: float, recurrent: float) -> Json:
        whole = self.totals.all
        return {"TS_share": share(similarity, whole.similarity), "REC_share": share(recurrent, whole.recurrent)}
