"""A script's wordings as vectors, and what is said as vectors in the same three spaces."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import numpy as np

from monitor.language import Language, Text, Vector
from monitor.language.synonyms import Synonyms
from monitor.language.vectors import unit
from monitor.language.words import is_content, split_words, stem
from monitor.script import Script, Step
from monitor.script.model import PLACEHOLDER, without_placeholders
from monitor.shared import Shared

PIECE_WORDS = 40  # speech recognisers may give no punctuation
UNSCRIPTED_SLOTS = 128
MAX_VOCABULARY = 6000
STOP_WORD_WEIGHT = 0.4  # not 0: "Is there anything else?" has no other words
REMEMBERED_SCRIPTS = 16

# Embeddings put "it is booked" close to "the booking failed", and a question close to its answer.
# "No one" is left out, or it would count as the opposite of "nobody".
_BAD_NEWS = re.compile(
    r"n't\b|\b(no(?![ -]one\b)|not|never|cannot|unable|unfortunately|sorry|afraid|fail(ed|ure)?|wrong|incorrect"
    r"|unavailable|unsuccessful|impossible|invalid)\b"
)
_OPENS_QUESTION = re.compile(
    r"(what|when|where|which|whom?|how|why|do|does|did|is|are|can|could|may|would|will|shall|should|have|has|any)\b"
)


def _cues(text: Text) -> tuple[bool, bool, bool]:
    """Whether it brings bad news, asks, and states. Without punctuation it may do neither of the last two."""
    words, states = " ".join(text.words), text.raw.rstrip().endswith((".", "!"))
    asks = "?" in text.raw or (not states and bool(_OPENS_QUESTION.match(words)))
    return bool(_BAD_NEWS.search(words)), asks, states and not asks


def _stop(sentence: Text) -> str:
    return sentence.raw[-1] if sentence.raw.endswith((".", "?", "!")) else ""


def _stems(text: Text) -> list[str]:
    """Stop words are marked with a leading space."""
    return [root if is_content(word) else f" {root}" for word, root in zip(text.words, stem(text.words), strict=True)]


def _fragments(text: Text) -> list[str]:
    """Runs of four letters, which survive typing and transcription errors, and pairs of words."""
    padded = [f" {word} " for word in text.content]
    pairs = [f"{first}_{second}" for first, second in pairwise(text.words)]
    return [word[start : start + 4] for word in padded for start in range(len(word) - 3)] + pairs


class _TermSpace:
    """Tf-idf fitted to the script. Terms outside it keep their weight, so that they lower a cosine."""

    def __init__(self, split: Callable[[Text], list[str]], wordings: Sequence[Text]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer

        self._split = split
        # The extra document keeps the vocabulary from being empty.
        documents = [*map(split, wordings), [""]]
        tfidf = TfidfVectorizer(analyzer=list, binary=True, max_features=MAX_VOCABULARY).fit(documents)
        self._columns: dict[str, int] = tfidf.vocabulary_
        self._weights = np.append(tfidf.idf_ / tfidf.idf_.max(), np.ones(UNSCRIPTED_SLOTS))

    def __call__(self, text: Text) -> Vector:
        """A term counts once, however often it is repeated."""
        vector = np.zeros(len(self._weights), np.float32)
        for term in self._split(text):
            column = self._columns.get(term)
            if column is None:
                column = -1 - zlib.crc32(term.encode(errors="replace")) % UNSCRIPTED_SLOTS
            is_stop_word = self._split is _stems and term[0] == " "
            vector[column] = self._weights[column] * (STOP_WORD_WEIGHT if is_stop_word else 1)
        return vector


@dataclass(frozen=True, slots=True, eq=False)
class Piece(Shared):
    """A sentence, or part of a very long one, by its stems, its fragments and its meaning."""

    utterance: str
    words: frozenset[str]
    vectors: tuple[Vector, ...]
    cues: tuple[bool, bool, bool]


def _telling_names(steps: list[Step]) -> list[str]:
    """Each title or id, without numbers and the words that most of them share, such as "step"."""
    names = [split_words(step.name) for step in steps]
    uses = Counter(word for name in names for word in set(name))
    return [" ".join(word for word in name if word.isalpha() and uses[word] <= len(steps) / 2) for name in names]


class Variant(Shared):
    """The steps of one variant. Matrices have a row for each wording, step by step, and come one for each space."""

    def __init__(self, name: str | None, steps: list[Step], index: "ScriptIndex") -> None:
        self.name = name
        self.steps = steps
        written = [wording for step in steps for wording in (step.text, *step.wordings)]
        texts = [index.wordings[wording] for wording in written]
        self.first_wording = np.cumsum([0, *(1 + len(step.wordings) for step in steps)])[:-1]
        self.step_of_wording = np.repeat(np.arange(len(steps)), [1 + len(step.wordings) for step in steps])
        self.wordings = [unit(np.stack(rows)) for rows in zip(*map(index.vectors, texts), strict=True)]
        self.words = np.array([len(text.words) for text in texts])
        blanks = np.array([len(PLACEHOLDER.findall(wording)) for wording in written])
        self.blank_share = blanks / (blanks + self.words + 1)
        self.cues = np.array([_cues(text) for text in texts])
        self.typicality = (self.wordings[2] @ self.wordings[2].T).mean(axis=1)
        self.centre = unit(self.wordings[2].mean(axis=0))
        self.distinctive = unit(self.wordings[2] - self.wordings[2].mean(axis=0))
        names = [index.vectors(name) for name in map(index.read, _telling_names(steps))]
        self.names = [unit(np.stack(rows)) for rows in zip(*names, strict=True)]
        pieces = [index.pieces(text) or [Piece("", frozenset(), index.vectors(text), _cues(text))] for text in texts]
        self.sentences = [
            unit(np.stack(rows)) for rows in zip(*(piece.vectors for own in pieces for piece in own), strict=True)
        ]
        self.first_sentence = np.cumsum([0, *map(len, pieces)])[:-1]


class ScriptIndex(Shared):
    def __init__(self, script: Script, language: Language) -> None:
        self.read = language.read
        self._synonyms = Synonyms(script.synonyms)
        self.wordings = {
            wording: self.normalise(language.read(without_placeholders(wording)))
            for step in script.steps
            for wording in (step.text, *step.wordings)
        }
        self._spaces = [_TermSpace(split, [*self.wordings.values()]) for split in (_stems, _fragments)]
        self.has_meaning = language.embed is not None
        self.variants = [Variant(name, script.steps_of(name), self) for name in script.variants]

    def normalise(self, text: Text) -> Text:
        """With synonyms replaced. Unchanged text keeps the embedding that other analyzers share."""
        if self._synonyms.words(text) == text.words:
            return text
        return self.read("\n".join(" ".join(self._synonyms.words(each)) + _stop(each) for each in text.sentences))

    def vectors(self, text: Text) -> tuple[Vector, ...]:
        stems, fragments = (space(text) for space in self._spaces)
        # Scaled so that in a sum of pieces a long sentence outweighs "Okay."
        meaning = unit(fragments) if text.vector is None else text.vector
        return stems, fragments, meaning * np.float32(np.sqrt(len(set(text.words))))

    def pieces(self, text: Text, utterance: str = "") -> list[Piece]:
        parts = [part for sentence in text.sentences for part in self._cut(sentence) if part.words]
        return [Piece(utterance, frozenset(part.words), self.vectors(part), _cues(part)) for part in parts]

    def _cut(self, sentence: Text) -> list[Text]:
        if len(sentence.words) <= PIECE_WORDS:
            return [sentence]
        words, size = sentence.raw.split(), PIECE_WORDS // 2
        return [self.read(" ".join(words[start : start + size])) for start in range(0, len(words), size)]


@dataclass(frozen=True)
class _Request:
    key: tuple[str, str | None]
    script: Script = field(compare=False)
    language: Language = field(compare=False)


def index_of(script: Script, language: Language) -> ScriptIndex:
    """Calls with the same script and model share one index."""
    model = language.embedder.version if language.embedder else None
    return _index(_Request((script.model_dump_json(), model), script, language))


@lru_cache(REMEMBERED_SCRIPTS)
def _index(request: _Request) -> ScriptIndex:
    return ScriptIndex(request.script, request.language)
