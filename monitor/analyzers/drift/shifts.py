"""Signs that talk is passing from one agenda item to another, whichever they are."""

import re

import numpy as np

from monitor.analyzer import Turn
from monitor.analyzers.drift.fitted import rarity
from monitor.analyzers.drift.passages import Passage
from monitor.analyzers.drift.space import Array, encode
from monitor.language.vectors import unit

SHIFTS = 11
RECENT_WORDS = 80
RECENT_SPEAKERS = 16

_NUMBERS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_ITEM_NUMBER = re.compile(rf"(?:^(?:\w+ )?|\b(?:to|agenda) )item (?:number )?(\d\d?|{'|'.join(_NUMBERS)})\b")
_ANNOUNCEMENT = re.compile(
    r"\b(?:(?:next|last|second|third|final) (?:item|thing|topic|point|up)|mov(?:e|ing) on|brings us to"
    r"|let's (?:now )?(?:talk about|discuss|turn to|move to|start with|begin with|(?:get|go) back to|return to))\b"
    r"|^(?:\w+ ){0,2}(?:next(?! (?:week|month|year|quarter|time|\w+day))|finally|lastly|on to|back to)\b"
)
_CUES = (
    re.compile(rf"{_ANNOUNCEMENT.pattern}|\b(?:(?:an)?other (?:item|thing|topic)|agenda|anything else|your turn)\b"),
    re.compile(r"\b(?:let's|talk about|(?:what|how) about|update|status|wanted to|(?:can|should|shall) we|back to)\b"),
    re.compile(r"^(?:okay|ok|all right|alright|anyway|good)\b"),
)


class Shifts:
    def __init__(self) -> None:
        self.cues = np.zeros(len(_CUES))
        self.announces = False
        self.item_number: int | None = None
        self._speaker: str | None = None
        self._speakers: list[str | None] = []
        self._quiet_since: float | None = None
        self._pause = 0.0
        self._words = encode([])
        self._talk: Array | None = None
        self._heard = 0

    def listen(self, turn: Turn) -> None:
        """Phrases such as "anything else" hold no content word, so passages do not show them."""
        said = " ".join(turn.text.words)
        self.cues = np.maximum(self.cues, [bool(cue.search(said)) for cue in _CUES])
        self.announces = bool(_ANNOUNCEMENT.search(said))
        numbers = [int(word) if word.isdecimal() else 1 + _NUMBERS.index(word) for word in _ITEM_NUMBER.findall(said)]
        self.item_number = numbers[0] if len(numbers) == 1 else None
        if turn.start is not None and turn.end is not None and self._quiet_since is not None:
            self._pause = max(self._pause, turn.start - self._quiet_since)
        self._speaker, self._quiet_since = turn.speaker, turn.now if turn.end is not None else None

    def measure(self, passage: Passage, items: int) -> Array:
        rare = rarity(passage.rates)
        repeated = rare @ (passage.codes[:, None] == self._words).any(axis=1) / rare.sum()
        self._words = np.concatenate([self._words, passage.codes])[-RECENT_WORDS:]
        carries_on = 0.3
        if passage.vector is not None:
            if self._talk is not None:
                carries_on = float(unit(self._talk) @ passage.vector)
            self._talk = passage.vector + (0 if self._talk is None else 0.75 * self._talk)
        self._speakers = [*self._speakers[-RECENT_SPEAKERS:], self._speaker]
        newcomer = 1 - self._speakers[:-3].count(self._speaker) / max(1, len(self._speakers) - 3)
        takes_over = newcomer * (self._speakers[-3:].count(self._speaker) == 3) * (self._speaker is not None)
        self._heard += 1
        stage = [np.log(items / 4), np.log(min(self._heard, 100) / 50)]
        pause = np.log1p(min(self._pause, 10))
        shift = [1, *self.cues, 4 * (carries_on - 0.3), repeated, *stage, pause, newcomer - 0.5, takes_over]
        self.cues, self._pause = 0.4 * self.cues, 0.3 * self._pause
        return np.array(shift)
