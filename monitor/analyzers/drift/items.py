"""Follows talk through an agenda, with a forward filter whose states are the items."""

from collections.abc import Sequence

import numpy as np

from monitor.agenda import Item, parse_item
from monitor.analyzer import Turn
from monitor.analyzers.drift.fitted import rarity
from monitor.analyzers.drift.passages import Passage, PassageMaker
from monitor.analyzers.drift.shifts import SHIFTS, Shifts
from monitor.analyzers.drift.space import Array, encode, locate
from monitor.language.vectors import unit
from monitor.shared import Shared

MATCHES = 7
WEIGHTS = 4 * MATCHES + SHIFTS + 2
SWITCH_MARGIN = 1.2
NAMED_SHARE = 0.45  # of the weight of a title's words
BRISK_PASSAGES = 100


def advance(
    belief: Array, dwell: Array, matches: Array, shift: Array, exists: Array, weights: Array
) -> tuple[Array, Array]:
    """One step of the filter. `dwell` is, for each item, how many passages it has lasted if it is the present one.

    Items are the last axis of `belief`. Axes before it run many meetings and weights at once, for fitting.
    """
    by_match = weights[..., : 4 * MATCHES].reshape(*weights.shape[:-1], 4, MATCHES) @ matches
    fits, pull, far_pull, hold = (np.exp(by_match[..., row, :]) * exists for row in range(4))
    urge = np.exp((weights[..., 4 * MATCHES : -2] * shift).sum(axis=-1, keepdims=True))
    urge = urge * hold * (1 + dwell) ** weights[..., -2:-1]
    far_pull = far_pull * np.exp(weights[..., -1:]) / exists.sum(axis=-1, keepdims=True)
    following = np.concatenate([pull[..., 1:], np.zeros_like(pull[..., :1])], axis=-1)
    stays = belief / (1 + urge * (following + far_pull.sum(axis=-1, keepdims=True)))
    leaves = stays * urge
    arrives = leaves.sum(axis=-1, keepdims=True) * far_pull
    arrives[..., 1:] += (leaves * following)[..., :-1]
    after = (stays + arrives) * fits
    return after / after.sum(axis=-1, keepdims=True), stays * (dwell + 1) / (stays + arrives + 1e-30)


def first_belief(count: int) -> Array:
    """Meetings nearly always begin with the first item."""
    return np.array([0.98, *[0.02 / count] * (count - 1)])


class Plan(Shared):
    """An agenda, ready to be compared with talk."""

    def __init__(self, maker: PassageMaker, agenda: Sequence[str]) -> None:
        self.items = [parse_item(line) for line in agenda]
        self.passages = [maker.whole(item.text) for item in self.items]
        self.vectors = np.array([passage.vector for passage in self.passages]) if maker.embeds else None
        self.words = np.unique(np.concatenate([passage.codes for passage in self.passages]))
        weights = np.zeros((len(agenda), len(self.words)), np.float32)
        in_title = np.zeros_like(weights)
        for at, (item, passage) in enumerate(zip(self.items, self.passages, strict=True)):
            weights[at, np.searchsorted(self.words, passage.codes)] = rarity(passage.rates)
            in_title[at] = self.named_in(maker.language.read(item.title).terms)
        self.word_weights = weights / (weights > 0).sum(axis=0)  # a word of several items tells them apart less
        self.title_shares = unit(self.word_weights * in_title) ** 2

    def named_in(self, terms: Sequence[str]) -> Array:
        """For each word of the agenda, 1 if it is among the terms."""
        named = np.zeros(len(self.words))
        named[locate(self.words, encode(terms))[1]] = 1
        return named

    def places_in(self, old: "Plan") -> list[int | None]:
        """Where each item stood before an edit. One that takes the place of a removed item is that item, reworded."""
        before, after = ([item.title.casefold() for item in plan.items] for plan in (old, self))
        places: list[int | None] = []
        for at, title in enumerate(after):
            same = (place for place, other in enumerate(before) if other == title and place not in places)
            reworded = len(before) == len(after) and before[at] not in after
            places.append(next(same, at if reworded else None))
        return places


class Follower:
    def __init__(self, maker: PassageMaker, plan: Plan) -> None:
        self._maker = maker
        self._shifts = Shifts()
        self._heard = self._words = self._content_words = 0
        self._begin(plan)

    def _begin(self, plan: Plan) -> None:
        self.plan, self.current = plan, 0
        self._belief = first_belief(len(plan.items))
        zeros: Array = np.zeros(len(plan.items))
        self._dwell = self._usual = self._owned = zeros
        self._word_counts = np.zeros(len(plan.words))

    def replan(self, plan: Plan) -> None:
        places, current = plan.places_in(self.plan), self.current
        old = np.array([self._belief, self._dwell, self._usual])
        self._begin(plan)
        self.current = places.index(current) if current in places else min(current, len(places) - 1)
        new = np.array([(0.01, 0, old[2].mean()) if place is None else old[:, place] for place in places])
        self._belief, self._dwell, self._usual = new.T
        self._belief[self.current] = max(self._belief[self.current], 0.5)

    @property
    def item(self) -> Item:
        return self.plan.items[self.current]

    def hear(self, turn: Turn, passages: Sequence[Passage]) -> None:
        """`passages` are those that the turn completes."""
        name = "items" if self._maker.embeds else "items_by_words"
        for matches, shift in self.observe(turn, passages):
            slow, brisk = self._maker.fitted.directions[name]
            weights, exists = slow + self._briskness() * (brisk - slow), np.ones_like(self._belief)
            self._belief, self._dwell = advance(self._belief, self._dwell, matches, shift, exists, weights)
        if (announced := self._announced(turn)) is not None:
            self._belief = 0.1 * self._belief + 0.9 * (np.arange(len(self._belief)) == announced)
        if self._belief.max() > SWITCH_MARGIN * self._belief[self.current]:
            self.current = int(self._belief.argmax())

    def observe(self, turn: Turn, passages: Sequence[Passage]) -> list[tuple[Array, Array]]:
        """For each passage: how well it matches each item, and how much it sounds like a change of subject."""
        self._shifts.listen(turn)
        self._words += len(turn.text.words)
        self._content_words += len(turn.text.content)
        if passages:
            name = self.plan.named_in(self._maker.language.read(turn.speaker or "").terms)
            self._owned = (self.plan.word_weights @ name > 0).astype(float)
        return [(self._matches(passage), self._shifts.measure(passage, len(self._belief))) for passage in passages]

    def _briskness(self) -> float:
        """Dense, prepared talk gets through an item in a minute or two. Spontaneous talk takes ten."""
        density = (self._content_words + 9) / (self._words + 25)
        return min(1, max(0, (density - 0.37) / 0.08)) * min(1, BRISK_PASSAGES / self._heard)

    def _announced(self, turn: Turn) -> int | None:
        """The item in "Let's move on to hiring" or "Item three", unless others are named with it."""
        if (number := self._shifts.item_number) and number <= len(self._belief):
            return number - 1
        if not self._shifts.announces:
            return None
        named = np.flatnonzero(self.plan.title_shares @ self.plan.named_in(turn.text.terms) >= NAMED_SHARE)
        others = [int(item) for item in named if item != self.current]
        return others[0] if len(others) == 1 else None

    def _matches(self, passage: Passage) -> Array:
        named = np.zeros(len(self.plan.words))
        named[locate(self.plan.words, passage.codes)[1]] = 1
        fresh = named / (1 + self._word_counts)
        self._word_counts = 0.98 * self._word_counts + named
        cosines = np.zeros_like(self._usual)
        if passage.vector is not None and self.plan.vectors is not None:
            cosines = self.plan.vectors @ passage.vector
        gain = cosines - self._usual
        self._heard += 1
        self._usual = self._usual + gain / min(self._heard + 2, 60)
        shares = self.plan.title_shares @ named
        by_embedding = [4 * (cosines - cosines.mean()), 4 * (gain - gain.mean()), 4 * (cosines - 0.3).clip(0)]
        by_words = [np.sqrt(self.plan.word_weights @ fresh), shares, shares * self._shifts.cues[:2].max(), self._owned]
        return np.array([*by_embedding, *by_words])
