"""One speaker's talk, followed through every variant of the script."""

from collections import deque
from collections.abc import Iterable

from monitor.analyzers.adherence.comparison import RUN_PIECES
from monitor.analyzers.adherence.delivery import Delivery
from monitor.analyzers.adherence.index import Piece, ScriptIndex, index_of
from monitor.analyzers.adherence.networks import fitted_networks
from monitor.language import Language, Text
from monitor.script import Script

ECHO_PIECES = 2
STRAYING_MEMORY_WORDS = 25
EVIDENCE_UTTERANCES = 5


class Voice:
    def __init__(self, index: ScriptIndex, ordered: bool) -> None:
        networks = fitted_networks(index.has_meaning)
        self.deliveries = [Delivery(variant, networks, ordered) for variant in index.variants]
        self.straying = 0.0
        """The share of the latest talk that was off script."""
        self.strayed_in: list[str] = []
        """The first utterances of the present stretch off script."""
        self._index = index
        self._earlier: deque[Piece] = deque(maxlen=RUN_PIECES)
        self._echo: deque[frozenset[str]] = deque(maxlen=ECHO_PIECES)

    @property
    def closest(self) -> Delivery:
        return max(self.deliveries, key=lambda delivery: delivery.resemblance)

    def hear(self, text: Text, utterance: str, now: float | None) -> None:
        pieces = self._index.pieces(text, utterance)
        for start in range(0, len(pieces), RUN_PIECES):
            new = pieces[start : start + RUN_PIECES]
            words = sum(map(self._fresh_words, new))
            earlier = [*self._earlier]
            on_script = max(each.hear(each.compare(earlier, new), words, now) for each in self.deliveries)
            self._earlier.extend(new)
            self.straying += (1 - on_script - self.straying) * words / (words + STRAYING_MEMORY_WORDS)
            if on_script > 0.5 > self.straying:
                self.strayed_in = []
            elif on_script <= 0.5 and len(self.strayed_in) < EVIDENCE_UTTERANCES and utterance not in self.strayed_in:
                self.strayed_in.append(utterance)

    def forget_recent_talk(self) -> None:
        """So that the words behind a wrong tick do not tick it again."""
        self._earlier.clear()

    def _fresh_words(self, piece: Piece) -> int:
        """Words just said do not count again, so a chant in a role-play ("ba da ba da") weighs two words."""
        fresh = len(piece.words.difference(*self._echo))
        self._echo.append(piece.words)
        return fresh


def steps_delivered(script: Script, variant: str | None, said: Iterable[str], language: Language) -> list[str]:
    """The ids of the steps in one speaker's finished talk. Without a `variant`, the closest is taken."""
    index = index_of(script, language)
    voice = Voice(index, script.ordered)
    for text in said:
        voice.hear(index.normalise(language.read(text)), "", None)
    return next((each for each in voice.deliveries if each.variant.name == variant), voice.closest).covered()
