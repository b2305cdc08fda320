"""From words to terms: stop words out, synonyms applied and variants merged."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from monitor.analyzer import Turn
from monitor.analyzers.alignment.options import AlignmentOptions
from monitor.language import Language, Text
from monitor.language.synonyms import Synonyms
from monitor.shared import Shared

WINDOW_SENTENCES = 3


@dataclass(frozen=True, slots=True)
class Remark(Shared):
    """An utterance, reduced to its terms."""

    id: str
    speaker: str | None
    terms: dict[str, str]
    """Each term, with a word by which it was said."""
    contexts: list[list[str]]
    """The distinct terms of each run of three sentences."""
    seconds: float

    @classmethod
    def of(cls, id: str, speaker: str | None, sentences: list[dict[str, str]], seconds: float = 0) -> "Remark":
        starts = range(max(1, len(sentences) - WINDOW_SENTENCES + 1))
        contexts = [list(dict.fromkeys(chain(*sentences[at : at + WINDOW_SENTENCES]))) for at in starts]
        terms = {term: word for sentence in sentences for term, word in sentence.items()}
        return cls(id, speaker, terms, contexts, seconds)


class Wording(Shared):
    def __init__(self, options: AlignmentOptions, language: Language) -> None:
        self._language = language
        self._merge_variants = options.merge_variants
        named = chain(options.rivals, *(each.include + each.exclude for each in options.filters))
        # "Vendor A" must be one term, or it could not be told from "vendor B".
        self._synonyms = Synonyms(options.synonyms).joining(map(language.read, named))

    def remark(self, turn: Turn) -> Remark:
        parts = turn.text.sentences if len(turn.text.sentences) > WINDOW_SENTENCES else [turn.text]
        return Remark.of(turn.id, turn.speaker, [self._terms(part) for part in parts], turn.seconds)

    def sentences(self, document: str) -> list[dict[str, str]]:
        return [self._terms(sentence) for sentence in self._language.read(document).sentences]

    def named(self, phrases: Iterable[str]) -> list[str]:
        """The terms for concepts that the options name."""
        return [term for phrase in phrases for term in self._terms(self._language.read(phrase))]

    def _terms(self, text: Text) -> dict[str, str]:
        words = self._synonyms.content(text)
        return dict(zip(self._synonyms.terms(text) if self._merge_variants else words, words, strict=True))
