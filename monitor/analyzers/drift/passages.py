"""Talk cut into passages of about equal substance, however a transcript divides it into utterances."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from monitor.analyzers.drift.fitted import Fitted, rarity
from monitor.analyzers.drift.space import Array, Codes, encode
from monitor.language import Language, Text
from monitor.language.words import stem
from monitor.shared import Shared

PASSAGE_WORDS = 7
SENTENCE_WORDS = 4  # an utterance with so many content words is judged at once
KEYWORDS = 5

_NAME = re.compile(r"\b[A-Z][a-z]+\b")
GREETINGS = frozenset(
    "afternoon bye cheers evening goodbye hello hey hi morning sorry thank thanks thanx thx welcome".split()  # noqa: SIM905
)
PLEASANTRIES = GREETINGS | frozenset(
    """absolutely agree agreed appreciate appreciated awesome brilliant coming correct day definitely excellent fair
    fantastic fine folks glad good great guys hahaha hear helpful hope indeed interesting joining later lol lovely makes
    meet nice perfect point problem see sense soon sounds team today totally true worries""".split()  # noqa: SIM905
)


def has_substance(text: Text) -> bool:
    """False for "yeah", "sounds good" and "thanks, Ana"."""
    room_for_a_name = not GREETINGS.isdisjoint(text.words)
    return sum(word not in PLEASANTRIES for word in text.content) > room_for_a_name


@dataclass(frozen=True, slots=True, eq=False)
class Passage(Shared):
    text: str
    """Its content words. Without the others, speech and writing look alike, and embedding takes half as long."""
    codes: Codes
    rates: Array
    vector: Array | None
    utterances: tuple[str, ...]


class PassageMaker(Shared):
    def __init__(self, language: Language, fitted: Fitted, embeds: bool = True) -> None:
        self.language, self.fitted = language, fitted
        self.embeds = embeds and fitted.suits(language)

    def make(self, words: Sequence[str], utterances: tuple[str, ...] = ()) -> Passage:
        text, terms = " ".join(words), stem(list(words))
        vector = self.language.read(text).vector if self.embeds else None
        return Passage(text, encode(terms), self.fitted.rates(terms), vector, utterances)

    def whole(self, raw: str) -> Passage:
        """A title or an agenda item, which may have no content word, as "Other" has none."""
        text = self.language.read(raw)
        return self.make(text.content or text.words or ["-"])

    def pieces(self, raw: str, at_most: int) -> list[Passage]:
        """All of a document."""
        words = self.language.read(raw).content
        return [self.make(words[part]) for part in _even_parts(len(words), at_most)] if words else []


def _even_parts(words: int, at_most: int) -> list[slice]:
    count = min(max(1, words // PASSAGE_WORDS), at_most)
    return [slice(*ends) for ends in pairwise(words * part // count for part in range(count + 1))]


def keywords(passages: Sequence[Passage], count: int = KEYWORDS) -> tuple[str, ...]:
    """The words that are rare, repeated and, where there are embeddings, near to what the passages share."""
    scores: defaultdict[int, float] = defaultdict(float)
    spelling: dict[int, str] = {}
    centre = sum(passage.vector for passage in passages if passage.vector is not None)
    for passage in passages:
        centrality = 1 if passage.vector is None else float(passage.vector @ centre)
        weights = rarity(passage.rates) ** 2 * centrality
        for word, code, weight in zip(passage.text.split(), passage.codes.tolist(), weights.tolist(), strict=True):
            if len(word) > 2 and word not in PLEASANTRIES:
                scores[code] += weight * min(len(word), 7) ** 0.5
                spelling.setdefault(code, word)
    return tuple(spelling[code] for code in sorted(scores, key=lambda code: -scores[code])[:count])


class English:
    """Tells whether recent text is English, from the share of its letters that lie in common English words.

    Names and numbers count neither way.
    """

    MEMORY_LETTERS = 80
    LEAVES_BELOW, RETURNS_ABOVE = 0.3, 0.45

    def __init__(self, fitted: Fitted) -> None:
        self._fitted = fitted
        self._known = self._letters = 0.0
        self.holds = True

    def hear(self, text: Text) -> bool:
        names = {name.casefold() for name in _NAME.findall(text.raw)}
        pairs = zip(text.content, text.terms, strict=True)
        strange = [word for word, term in pairs if term not in self._fitted.common]
        unknown = sum(len(word) for word in strange if word not in names and not word.isdecimal())
        known = sum(map(len, text.words)) - sum(map(len, strange))
        letters = known + unknown
        kept = 2 ** (-letters / self.MEMORY_LETTERS)
        self._known, self._letters = kept * self._known + known, kept * self._letters + letters
        share = (self._known + 5) / (self._letters + 10)  # a word or two at the start decides nothing
        self.holds = share >= (self.LEAVES_BELOW if self.holds else self.RETURNS_ABOVE)
        return self.holds


class Cutter:
    """Joins short utterances and splits long ones. Pleasantries and other languages are left out."""

    MAX_PASSAGES = 100  # of one utterance

    def __init__(self, maker: PassageMaker) -> None:
        self._maker = maker
        self._pending: list[tuple[str, str]] = []
        self.english = English(maker.fitted)

    def add(self, utterance: str, text: Text) -> list[Passage]:
        """The passages that this utterance completes."""
        if not self.english.hear(text) or not has_substance(text):
            return []
        self._pending += [(word, utterance) for word in text.content]
        if len(self._pending) < PASSAGE_WORDS and len(text.content) < SENTENCE_WORDS:
            return []
        pending, self._pending = self._pending, []
        pieces = (zip(*pending[part], strict=True) for part in _even_parts(len(pending), self.MAX_PASSAGES))
        return [self._maker.make(words, tuple(dict.fromkeys(ids))) for words, ids in pieces]
