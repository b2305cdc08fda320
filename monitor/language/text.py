"""A piece of text with everything derived from it, each part computed on first use."""

from collections.abc import Callable
from functools import cached_property, lru_cache

from monitor.language.embedding import Embedder, Vector, load_embedder
from monitor.language.words import is_content, split_sentences, split_words, stem
from monitor.shared import Shared

NO_MODEL = "none"
REMEMBERED_VECTORS = 128


class Language(Shared):
    """One meeting's maker of `Text`. With the model "none", nothing is downloaded and vectors are None."""

    def __init__(self, model: str) -> None:
        self.embedder: Embedder | None = None if model == NO_MODEL else load_embedder(model)
        # "Yeah" and "okay" make up much of a meeting.
        self.embed: Callable[[str], Vector] | None = (
            lru_cache(REMEMBERED_VECTORS)(self.embedder.embed) if self.embedder else None
        )

    def read(self, raw: str) -> "Text":
        return Text(raw, self)


class Text(Shared):
    def __init__(self, raw: str, language: Language) -> None:
        self.raw = raw
        self._language = language

    @cached_property
    def words(self) -> list[str]:
        """Every word, in lower case."""
        return split_words(self.raw)

    @cached_property
    def content(self) -> list[str]:
        """The words that are neither stop words nor fillers."""
        return [word for word in self.words if is_content(word)]

    @cached_property
    def terms(self) -> list[str]:
        """The stem of each word of `content`, in the same order."""
        return stem(self.content)

    @cached_property
    def sentences(self) -> "list[Text]":
        parts = split_sentences(self.raw)
        return [self] if len(parts) == 1 else [Text(part, self._language) for part in parts]

    @cached_property
    def vector(self) -> Vector | None:
        """The sentence embedding, of unit length."""
        return self._language.embed(self.raw) if self._language.embed else None
