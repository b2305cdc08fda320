"""A piece of text with everything derived from it, each part computed on first use."""

from collections.abc import Callable
from functools import lru_cache

from monitor.language.embedding import Embedder, Vector, load_embedder
from monitor.language.words import is_content, split_sentences, split_words, stem
from monitor.shared import Shared

NO_MODEL = "none"
REMEMBERED_VECTORS = 64
_ITSELF: "list[Text]" = []  # a text that held itself would outlive its meeting


class Language(Shared):
    """One meeting's maker of `Text`. With the model "none", nothing is downloaded and vectors are None."""

    def __init__(self, model: str) -> None:
        self._model = model
        self.embedder: Embedder | None = None if model == NO_MODEL else load_embedder(model)
        # Analyzers make the same texts of their own again when a late utterance is refolded.
        self.embed: Callable[[str], Vector] | None = (
            lru_cache(REMEMBERED_VECTORS)(self.embedder.embed) if self.embedder else None
        )

    def __reduce__(self) -> tuple[type["Language"], tuple[str]]:
        return Language, (self._model,)  # between a cluster's processes, each of which has the model

    def read(self, raw: str) -> "Text":
        return Text(raw, self)


class Text(Shared):
    # Not `cached_property`: in Python 3.11 it holds one lock for all instances, so threads would embed in turn.
    __slots__ = ("_content", "_language", "_sentences", "_terms", "_vector", "_words", "raw")

    def __init__(self, raw: str, language: Language) -> None:
        self.raw = raw
        self._language = language
        self.release()

    def release(self) -> None:
        """Free what has been derived, which is many times the size of the text."""
        self._words: list[str] | None = None
        self._content: list[str] | None = None
        self._terms: list[str] | None = None
        self._sentences: list[Text] | None = None
        self._vector: Vector | None = None

    @property
    def words(self) -> list[str]:
        """Every word, in lower case."""
        if (words := self._words) is None:
            words = self._words = split_words(self.raw)
        return words

    @property
    def content(self) -> list[str]:
        """The words that are neither stop words nor fillers."""
        if (content := self._content) is None:
            content = self._content = [word for word in self.words if is_content(word)]
        return content

    @property
    def terms(self) -> list[str]:
        """The stem of each word of `content`, in the same order."""
        if (terms := self._terms) is None:
            terms = self._terms = stem(self.content)
        return terms

    @property
    def sentences(self) -> "list[Text]":
        if (parts := self._sentences) is None:
            raws = split_sentences(self.raw)
            parts = self._sentences = [Text(raw, self._language) for raw in raws] if len(raws) != 1 else _ITSELF
        return [self] if parts is _ITSELF else parts

    @property
    def vector(self) -> Vector | None:
        """The sentence embedding, of unit length."""
        if (vector := self._vector) is None and self._language.embed:
            vector = self._vector = self._language.embed(self.raw)
        return vector
