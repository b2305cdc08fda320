"""The reading for one stretch of talk, which can take in a few more utterances before it is made afresh."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from monitor.analyzer import Json
from monitor.analyzers.alignment.fates import Fates
from monitor.analyzers.alignment.method import Method
from monitor.analyzers.alignment.metrics import NO_SPEAKER
from monitor.analyzers.alignment.recurrence import Recurrence
from monitor.analyzers.alignment.rivals import Rivals
from monitor.analyzers.alignment.uptake import Uptake
from monitor.analyzers.alignment.wording import Remark
from monitor.analyzers.attribution import TOO_FEW_NAMED


@dataclass
class Survey:
    """`later` utterances are placed in the concept space of `remarks`, and count in the metrics and in attention."""

    method: Method
    remarks: list[Remark]
    most_concepts: int | None = None
    later: list[Remark] = field(default_factory=list)

    def __deepcopy__(self, memo: object) -> "Survey":
        """A checkpoint keeps no matrix. They are built again if it is ever used."""
        return replace(self, later=self.later.copy())

    @cached_property
    def recurrence(self) -> Recurrence:
        return self.method.analyse(self.remarks)

    @cached_property
    def uptake(self) -> Uptake:
        return Uptake(self.recurrence)

    def reading(self, mentions: Counter[str]) -> Json:
        running = self._running
        for remark in self.later[running.utterances - len(self.remarks) :]:
            running.add(remark)
        return {
            **running.totals.metrics(running.utterances, bool(self.recurrence.names)),
            "utterances": running.utterances,
            **self._details,
            **running.fates.reading(),
            "rivals": running.rivals.reading(mentions),
        }

    @cached_property
    def _running(self) -> "_Running":
        return _Running(self.method, self.recurrence)

    @cached_property
    def _details(self) -> Json:
        recurrence, named = self.recurrence, self.method.wording.named
        return {
            "standing": self.uptake.standing,
            "reason": None if recurrence.names else TOO_FEW_NAMED.reason,
            "concepts": recurrence.concepts(self.most_concepts),
            "uptake": self.uptake.couples() if recurrence.names else None,
            "filters": [
                each.model_dump() | recurrence.filtered(named(each.include), named(each.exclude))
                for each in self.method.options.filters
            ],
        }


class _Running:
    def __init__(self, method: Method, recurrence: Recurrence) -> None:
        self.utterances = len(recurrence.remarks)
        self.totals = recurrence.totals
        self.rivals = Rivals(method, recurrence)
        self.fates = Fates(recurrence)
        self._space = recurrence.space
        self._codes = {name: code for code, name in enumerate(recurrence.names)}
        self._vectors, self._speakers = recurrence.vectors[recurrence.placed], recurrence.speakers[recurrence.placed]

    def add(self, remark: Remark) -> None:
        self.utterances += 1
        self.rivals.add(remark)
        self.fates.add(remark)
        speaker = self._codes.setdefault(remark.speaker, len(self._codes)) if remark.speaker else NO_SPEAKER
        if remark.terms and (vector := self._space.project_new(remark)).any():
            self.totals = self.totals.extended(self._vectors @ vector, self._speakers, speaker)
            self._vectors = np.concatenate([self._vectors, vector[None]])
            self._speakers = np.append(self._speakers, speaker)
