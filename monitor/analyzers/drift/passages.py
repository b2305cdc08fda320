"""Talk cut into passages of about equal substance, however a transcript divides it into utterances."""

from dataclasses import dataclass

from monitor.language import Text
from monitor.language.words import FILLERS, is_content, stem
from monitor.shared import Shared

CONTENT_WORDS = 7
MAX_WORDS = 80

GREETINGS = frozenset(
    """afternoon bye cheers evening goodbye hello hey hi morning sorry thank thanks thanx thx welcome""".split()  # noqa: SIM905
)
PLEASANTRIES = GREETINGS | frozenset(
    """absolutely agree agreed appreciate appreciated awesome brilliant correct definitely excellent fair fantastic fine
    folks glad good great guys hahaha hear indeed lol lovely meet nice perfect see sense sounds totally true""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Passage(Shared):
    words: tuple[str, ...]
    content: tuple[str, ...]
    terms: tuple[str, ...]
    utterances: tuple[str, ...] = ()


def has_substance(text: Text) -> bool:
    """False for "yeah", "sounds good" and "thanks, Ana"."""
    room_for_a_name = not GREETINGS.isdisjoint(text.words)
    return sum(word not in PLEASANTRIES for word in text.content) > room_for_a_name


def passage_of(words: list[str], utterances: tuple[str, ...] = ()) -> Passage:
    content = [word for word in words if is_content(word)]
    return Passage(tuple(words), tuple(content), tuple(stem(content)), utterances)


class Cutter:
    """Joins short utterances and splits long ones."""

    def __init__(self) -> None:
        self._pending: list[tuple[str, str]] = []

    def add(self, utterance: str, text: Text) -> list[Passage]:
        """The passages that this utterance completes."""
        if not has_substance(text):
            return []
        self._pending += [(word, utterance) for word in text.words if word not in FILLERS]
        ends = [at + 1 for at, (word, _) in enumerate(self._pending) if is_content(word)]
        count = len(ends) // CONTENT_WORDS
        if not count:
            return []
        cuts = [0, *(ends[len(ends) * part // count - 1] for part in range(1, count)), len(self._pending)]
        pieces = [self._pending[first:last][-MAX_WORDS:] for first, last in zip(cuts, cuts[1:], strict=False)]
        self._pending = []
        return [
            passage_of([word for word, _ in piece], tuple(dict.fromkeys(id_ for _, id_ in piece))) for piece in pieces
        ]
