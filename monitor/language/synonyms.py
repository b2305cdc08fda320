"""The user's synonym list, which maps words and phrases onto preferred terms."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

from pydantic import AfterValidator

from monitor.documents import document_text
from monitor.errors import BadInput, TooLarge
from monitor.language.text import Text
from monitor.language.words import is_content, split_words, stem
from monitor.shared import Shared

MAX_PHRASES = 10_000
MAX_PHRASE_WORDS = 12
_SEPARATOR = re.compile(r"[,;:=|\t]")


class Synonyms(Shared):
    """Matches whatever the case and word ending, longest phrase first. A preferred term is always one content word,
    even if it holds spaces ("vendor a") or is a stop word ("it")."""

    def __init__(self, table: Mapping[str, Sequence[str]]) -> None:
        """`table` gives, for each preferred term, the other ways to say it."""
        if len(table) + sum(map(len, table.values())) > MAX_PHRASES:
            raise TooLarge(f"a synonym list can have at most {MAX_PHRASES:,} words and phrases")
        self._table = table
        self._preferred: dict[tuple[str, ...], str] = {}
        self._longest_from: dict[str, int] = {}
        for term, variants in table.items():
            for phrase in (term, *variants):
                self._add(phrase, " ".join(split_words(term)))
        self._terms = frozenset(self._preferred.values())

    def joining(self, phrases: Iterable[Text]) -> "Synonyms":
        """The same list, under which each of these phrases is also one content word."""
        loose = {
            tuple(stem(phrase.words)): phrase.raw
            for phrase in phrases
            if len(self.words(phrase)) > 1 or not self.content(phrase)
        }
        return Synonyms({**self._table, **dict.fromkeys(loose.values(), ())})

    def words(self, text: Text) -> list[str]:
        """`text.words`, with each listed word or phrase replaced."""
        if not self._preferred:
            return text.words
        stems = tuple(stem(text.words))
        replaced, at = [], 0
        while at < len(stems):
            length = min(self._longest_from.get(stems[at], 0), len(stems) - at)
            while length and stems[at : at + length] not in self._preferred:
                length -= 1
            replaced.append(self._preferred[stems[at : at + length]] if length else text.words[at])
            at += length or 1
        return replaced

    def content(self, text: Text) -> list[str]:
        """`text.content`, after replacing."""
        if not self._preferred:
            return text.content
        return [word for word in self.words(text) if word in self._terms or is_content(word)]

    def terms(self, text: Text) -> list[str]:
        """`text.terms`, after replacing."""
        return stem(self.content(text)) if self._preferred else text.terms

    def _add(self, phrase: str, term: str) -> None:
        key = tuple(stem(split_words(phrase)))
        if not 0 < len(key) <= MAX_PHRASE_WORDS:
            raise BadInput(f"each synonym must have from 1 to {MAX_PHRASE_WORDS} words, unlike “{phrase[:80]}”")
        if self._preferred.setdefault(key, term) != term:
            raise BadInput(f"“{phrase}” cannot stand for both “{self._preferred[key]}” and “{term}”")
        self._longest_from[key[0]] = max(len(key), self._longest_from.get(key[0], 0))


def _checked(table: dict[str, list[str]]) -> dict[str, list[str]]:
    Synonyms(table)
    return table


SynonymTable = Annotated[dict[str, list[str]], AfterValidator(_checked)]
"""For an analyzer's options: `synonyms = { avatar = ["Ethan", "Ava"] }`."""


def read_synonyms(data: bytes) -> dict[str, list[str]]:
    """A line holds a preferred term and then its synonyms, as in `avatar: Ethan, Ava` or a row of a CSV file."""
    table: dict[str, list[str]] = {}
    if len(text := document_text(data)) > 100 * MAX_PHRASES:
        raise TooLarge(f"a synonym list can have at most {100 * MAX_PHRASES:,} characters")
    for line in text.splitlines():
        phrases = [" ".join(words) for cell in _SEPARATOR.split(line) if (words := split_words(cell))]
        if len(phrases) > 1 and not line.lstrip().startswith("#"):
            table.setdefault(phrases[0], []).extend(phrases[1:])
    if not table:
        raise BadInput("this synonym list has no line of the form “preferred term: synonym, synonym”")
    return _checked(table)
