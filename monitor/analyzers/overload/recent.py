"""The last two minutes or so of talk: who spoke, and which terms were new."""

from collections import Counter, deque
from dataclasses import dataclass

from monitor.analyzer import Turn
from monitor.shared import Shared

STRETCH_WORDS = 300
REMEMBERED_TERMS = 1500
FASTEST_WORDS_PER_SECOND = 5


@dataclass(frozen=True, slots=True)
class Remark(Shared):
    id: str
    speaker: str
    words: int
    new_words: tuple[str, ...]
    seconds: float
    start: float | None
    end: float | None


class RecentTalk:
    def __init__(self) -> None:
        self.remarks: deque[Remark] = deque()
        self.words = 0
        self.words_before = 0
        self.new_terms = 0
        self._seconds = 0.0
        self._words_by: Counter[str] = Counter()
        self._known_terms: dict[str, None] = {}  # least recently heard first

    def add(self, speaker: str, turn: Turn) -> None:
        words = len(turn.text.words)
        seconds = max(turn.seconds, words / FASTEST_WORDS_PER_SECOND)
        self.remarks.append(Remark(turn.id, speaker, words, self._learn(turn), seconds, turn.start, turn.end))
        self._count(self.remarks[-1], 1)
        while self.words - self.remarks[0].words >= STRETCH_WORDS:
            self.words_before += self.remarks[0].words
            self._count(self.remarks.popleft(), -1)

    @property
    def new_terms_per_minute(self) -> float:
        return 60 * self.new_terms / self._seconds

    @property
    def top_share(self) -> float:
        """The share of the words that came from the person who said most."""
        return max(self._words_by.values()) / self.words

    @property
    def minutes(self) -> float | None:
        """How long it lasted, where the utterances have times."""
        start, end = self.remarks[0].start, self.remarks[-1].end
        return None if start is None or end is None else (end - start) / 60

    def _learn(self, turn: Turn) -> tuple[str, ...]:
        known, new_words = self._known_terms, []
        for word, term in zip(turn.text.content, turn.text.terms, strict=True):
            if term in known:
                del known[term]
            else:
                new_words.append(word)
            known[term] = None
            if len(known) > REMEMBERED_TERMS:
                del known[next(iter(known))]
        return tuple(new_words)

    def _count(self, remark: Remark, sign: int) -> None:
        self.words += sign * remark.words
        self.new_terms += sign * len(remark.new_words)
        self._seconds += sign * remark.seconds
        self._words_by[remark.speaker] += sign * remark.words
        if not self._words_by[remark.speaker]:
            del self._words_by[remark.speaker]
