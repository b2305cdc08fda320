"""What a conversation is meant to be about."""

from collections.abc import Sequence

import numpy as np

from monitor.analyzers.drift.fitted import rarity
from monitor.analyzers.drift.passages import Passage
from monitor.analyzers.drift.space import Array, Codes, locate, meaning
from monitor.shared import Shared

MAX_READ_TERMS = 3000
MAX_KEY_TERMS = 120


class Anchor(Shared):
    """Agenda items, the title, the pieces of a document, and what users have said is on topic."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = tuple(passages)
        vectors = [passage.vector for passage in passages if passage.vector is not None]
        self.vectors: Array | None = np.array(vectors) if vectors else None
        text = np.concatenate([passage.codes for passage in passages])
        self.size = len(text)
        self._words, first, self._counts = np.unique(text, return_index=True, return_counts=True)
        rarities = rarity(np.concatenate([passage.rates for passage in passages])[first])
        self.rare_words = int((rarities > 0.75).sum())
        weights = rarities * np.sqrt(self._counts)
        key = np.argsort(-weights, kind="stable")[:MAX_KEY_TERMS]
        key = key[np.argsort(first[key])]
        self._key_words, self._key_weights = self._words[key], weights[key]
        # Contexts are summed on demand, so for them a long document is sampled evenly.
        stride = 1 + self.size // MAX_READ_TERMS
        self.text: Codes = np.concatenate([passage.codes[: 1 + len(passage.codes) // stride] for passage in passages])

    def counts(self, words: Codes) -> Array:
        counts = np.zeros(len(words), np.float32)
        places, which = locate(self._words, words)
        counts[places] = self._counts[which]
        return counts

    def meaning(self, talk: Codes) -> Array:
        """Its place in the word space, which moves as its words are used in on-topic talk."""
        return meaning(self._key_words, self._key_weights, [self.text, talk])
