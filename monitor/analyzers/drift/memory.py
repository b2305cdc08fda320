"""The talk so far, and how like it and the anchor the newest stretches are.

Every feature is an array over stretches: the last passage, the last two, and so on. Each stretch is compared only
with what came before it, so the one that stands out most shows where a digression began.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from monitor.analyzers.drift.anchor import MAX_READ_TERMS, Anchor
from monitor.analyzers.drift.fitted import Features, Fitted, rarity
from monitor.analyzers.drift.passages import Passage
from monitor.analyzers.drift.space import CONTEXTS, Array, Codes, locate, meaning
from monitor.language.vectors import unit
from monitor.shared import Shared

LONGEST_STRETCH = 8
REMEMBERED = 256  # passages, which is about 40 minutes of talk
REMEMBERED_CONTEXTS = 24
ANCHOR_REFRESH = 16
# The meeting's own usual level of these features is a feature too.
USUAL = (
    "word_odds",
    "new_words",
    "anchor_words",
    "casual_words",
    "all_talk",
    "last_talk",
    "nearest",
    "best_topic",
    "small_talk",
)


@dataclass(frozen=True, slots=True, eq=False)
class _Heard(Shared):
    passage: Passage
    contexts: Array | None
    own: Array
    """Its `USUAL` features when it was new."""


@cache
def _weights(longest: int, apart: bool, kept: float) -> Array:
    """For each stretch, the weight of each remembered passage: 0 within it, and then falling by `kept` with age."""
    lengths = np.full(longest, longest) if apart else np.arange(1, longest + 1)
    age = np.arange(REMEMBERED)[::-1] - lengths[:, None]
    weights: Array = ((age >= 0) * kept ** age.clip(0)).astype(np.float32)
    weights[weights < 1e-9] = 0  # arithmetic on denormal numbers is slow
    return weights


class _Stretches:
    """Which of `count` passages each stretch holds, and which came before it."""

    def __init__(self, count: int, longest: int, apart: bool) -> None:
        self._count, self._apart = count, apart
        self.lengths = np.arange(1, longest + 1, dtype=np.float32)
        self.holds = np.tri(longest, dtype=np.float32)[:, ::-1].copy()
        self.before = self.fading(1)

    def fading(self, kept: float) -> Array:
        return _weights(len(self.lengths), self._apart, kept)[:, -self._count :]


class Memory:
    def __init__(self, fitted: Fitted, anchor: Anchor) -> None:
        self._fitted = fitted
        self._heard: list[_Heard] = []
        self.aim_at(anchor)

    def aim_at(self, anchor: Anchor) -> None:
        self.anchor, self._anchor_age = anchor, 0
        self._anchor_casual = len(locate(self._fitted.casual, anchor.text)[0]) / (len(anchor.text) + 3)

    @property
    def passages(self) -> list[Passage]:
        return [heard.passage for heard in self._heard]

    def forget(self, count: int, sparing: int = 0) -> None:
        """Drop the last `count` passages, short of the very last `sparing`."""
        del self._heard[len(self._heard) - count : len(self._heard) - sparing]

    def add(self, passage: Passage, doubtful: int | None = None) -> Features:
        """With `doubtful`, only stretches of the last so many passages are judged, and none against the others."""
        earlier = self._heard = self._heard[1 - REMEMBERED :]
        passages = [*self.passages, passage]
        stretches = _Stretches(len(passages), doubtful or min(len(passages), LONGEST_STRETCH), doubtful is not None)
        sizes = np.array([len(one.codes) for one in passages])
        text = np.concatenate([one.codes for one in passages])
        # The word space reads a passage only once it is too old to be part of a digression.
        settled = text[: sizes[: -len(stretches.lengths)].sum()]
        contexts = meaning(passage.codes, rarity(passage.rates), [self.anchor.text, settled])

        features = self._words(passages, text, sizes, stretches) | self._contexts(contexts, settled, stretches)
        if self.anchor.vectors is not None:
            features |= self._meanings(np.array([one.vector for one in passages]), self.anchor.vectors, stretches)
        names = [name for name in USUAL if name in features]
        earlier.append(_Heard(passage, contexts, np.array([features[name][0] for name in names], np.float32)))
        known = stretches.before.sum(axis=1)
        usual = stretches.before @ np.array([heard.own for heard in earlier]) / np.maximum(known, 1)[:, None]
        if len(earlier) > REMEMBERED_CONTEXTS:
            earlier[-1 - REMEMBERED_CONTEXTS] = replace(earlier[-1 - REMEMBERED_CONTEXTS], contexts=None)
        return {
            **features,
            **{f"usual_{name}": column for name, column in zip(names, usual.T, strict=True)},
            "passages": np.log(stretches.lengths),
            "history": np.log1p(known.clip(max=150)),
            "anchor_casual_words": np.full_like(known, self._anchor_casual),
            "anchor_size": np.full_like(known, np.log(min(self.anchor.size, 300))),
        }

    def _words(self, passages: list[Passage], text: Codes, sizes: Codes, stretches: _Stretches) -> Features:
        """Whether a stretch's words, above all its rare ones, have come up before."""
        longest, count = len(stretches.lengths), len(passages)
        words, first = np.unique(text[-sizes[-longest:].sum() :], return_index=True)
        rates = np.concatenate([passage.rates for passage in passages[-longest:]])[first]
        places, which = locate(words, text)
        cells = np.repeat(np.arange(count), sizes)[places] * len(words) + which
        occurs = np.zeros((count, len(words)), np.float32)
        occurs.flat[cells] = 1
        said = stretches.holds @ occurs[-longest:]
        distinct = (said > 0).sum(axis=1, dtype=np.float32)
        share, rare = (said > 0) / distinct[:, None], rarity(rates)

        in_anchor, anchor_weight = self.anchor.counts(words), min(1, MAX_READ_TERMS / self.anchor.size)
        heard = stretches.before @ occurs + in_anchor * anchor_weight
        total = stretches.before @ sizes + self.anchor.size * anchor_weight + 100
        new = (heard == 0) * rare**2
        return {
            "word_odds": (share * np.log(0.5 + 0.5 * heard / total[:, None] / rates)).sum(axis=1),
            "recent_word_odds": (share * np.log(0.8 + stretches.fading(0.87) @ occurs / 300 / rates)).sum(axis=1),
            "new_words": (share * new).sum(axis=1),
            "new_words_repeated": (share * new * (said - 1)).sum(axis=1),
            "familiar_words": (share * (heard >= 3)) @ rare**2,
            "anchor_words": share @ ((in_anchor > 0) * rare),
            "casual_words": share[:, locate(self._fitted.casual, words)[0]].sum(axis=1),
            "rarity": share @ rare,
            "words": np.log(distinct),
        }

    def _contexts(self, newest: Array, settled: Codes, stretches: _Stretches) -> Features:
        """Cosines in the random-indexing space."""
        if self._anchor_age % ANCHOR_REFRESH == 0:
            self._anchor_contexts = self.anchor.meaning(settled)
        self._anchor_age += 1
        rows = [heard.contexts for heard in self._heard[-REMEMBERED_CONTEXTS:] if heard.contexts is not None]
        vectors = np.stack([*rows, newest], axis=1)
        recent = slice(-vectors.shape[1], None)
        stretch = unit(stretches.holds @ vectors[:, -len(stretches.lengths) :])
        targets = {
            "anchor": self._anchor_contexts[:, None],
            "talk": unit(stretches.before[:, recent] @ vectors),
            "last_talk": unit(stretches.fading(0.6)[:, recent] @ vectors),
        }
        return {
            f"{context}_{name}": cosines
            for name, target in targets.items()
            for context, cosines in zip(CONTEXTS, (stretch * target).sum(axis=2), strict=True)
        }

    def _meanings(self, vectors: Array, topics: Array, stretches: _Stretches) -> Features:
        """Cosines between sentence embeddings."""
        longest = len(stretches.lengths)
        newest = vectors[-longest:]
        total = stretches.holds @ newest
        stretch = unit(total)
        by_topic, each_by_topic = stretch @ topics.T, (newest @ topics.T).max(axis=1)
        sums = np.array([stretches.before, stretches.fading(0.93), stretches.fading(0.6)]) @ vectors
        all_talk, recent_talk, last_talk = (unit(sums) * stretch).sum(axis=2)
        usual_by_topic = sums[0] @ topics.T / (stretches.before.sum(axis=1)[:, None] + 1)

        # For each stretch and each of the newest passages: the mean of its two best matches before that stretch.
        matches = np.zeros((longest, longest, 2 + len(vectors)), np.float32)
        matches[..., 2:] = stretches.before[:, None] * (newest @ vectors.T)
        nearest = np.partition(matches, -2, axis=2)[..., -2:].mean(axis=2) * stretches.holds
        threes = vectors.copy()
        threes[1:] += vectors[:-1]
        threes[2:] += vectors[:-2]
        small_talk = self._fitted.directions["small_talk"]
        return {
            "all_talk": all_talk,
            "recent_talk": recent_talk,
            "last_talk": last_talk,
            "best_talk": (stretches.before * (stretch @ threes.T) / np.sqrt(np.einsum("ij,ij->i", threes, threes))).max(
                axis=1
            ),
            "nearest": nearest.sum(axis=1) / stretches.lengths,
            "nearest_best": nearest.max(axis=1),
            "nearest_first": nearest[:, ::-1].diagonal(),
            "nearest_last": nearest[:, -1],
            "coherence": (total * stretch).sum(axis=1) / stretches.lengths,
            "best_topic": by_topic.max(axis=1),
            "all_topics": by_topic.mean(axis=1),
            "fresh_topic": (by_topic - usual_by_topic).max(axis=1),
            "topic_named": (stretches.holds * each_by_topic).max(axis=1),
            "small_talk": total @ small_talk / stretches.lengths,
            "anchor_small_talk": np.full(longest, (topics @ small_talk).mean()),
        }
