"""The events by which users say that something is on topic."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, StringConstraints

from monitor.analyzers.drift.fitted import RARE
from monitor.analyzers.drift.passages import Passage, PassageMaker, keywords
from monitor.analyzers.drift.space import encode
from monitor.analyzers.drift.subject import MAX_TAUGHT
from monitor.events import Event, Id
from monitor.language.vectors import unit
from monitor.language.words import stem
from monitor.shared import Shared

MAX_KEPT_SUBJECTS = MAX_TAUGHT // 2
KEPT_WORDS = 16


class OnTopic(Event):
    """Marks as on topic an utterance, a subject given in words or, with neither, what is being said now."""

    type: Literal["on_topic"] = "on_topic"
    utterance: Id | None = None
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)] | None = None
    keep: bool = Field(False, description="Keep it for later meetings or threads of the same group.")


class KeptSubject(Shared, BaseModel):
    """Hashes and an embedding, and no words, because it outlives the utterances that it came from."""

    codes: list[Annotated[int, Field(ge=-(2**63), lt=2**63)]] = Field(min_length=1, max_length=KEPT_WORDS)
    vector: list[Annotated[float, Field(ge=-1, le=1)]] = Field(max_length=4096)

    @classmethod
    def of(cls, passages: Sequence[Passage]) -> Self:
        codes = encode(stem(list(keywords(passages, KEPT_WORDS)))).tolist() or passages[0].codes[:KEPT_WORDS].tolist()
        vectors = [passage.vector for passage in passages if passage.vector is not None]
        vector = unit(np.sum(vectors, axis=0, dtype=float)).round(3).tolist() if vectors else []
        return cls(codes=codes, vector=vector)

    def passage(self, maker: PassageMaker) -> Passage:
        vector = None
        if maker.embeds:  # what was kept without embeddings counts by its words alone
            size = len(maker.fitted.directions["answer"])
            vector = np.array(self.vector, np.float32) if len(self.vector) == size else np.zeros(size, np.float32)
        return Passage("", np.array(self.codes), np.full(len(self.codes), RARE, np.float32), vector, ())


class KeptSubjects(Event):
    """What users have kept as on topic in earlier meetings or threads of this group."""

    type: Literal["kept_subjects"] = "kept_subjects"
    subjects: list[KeptSubject] = Field(max_length=MAX_KEPT_SUBJECTS)
