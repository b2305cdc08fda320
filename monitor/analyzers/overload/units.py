"""Sentence-like units, which stand in for the paper's dialogue acts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from sys import intern

from monitor.analyzer import Turn
from monitor.analyzers.attribution import Attribution
from monitor.language import Text
from monitor.language.words import split_words
from monitor.shared import Shared

MAX_UNIT_WORDS = 30
LONG_UTTERANCE_WORDS = 50
MAX_SHARE_IN_LONG_TURNS = 0.25
_CLAUSE_END = re.compile(
    r"(?<=[,;])\s+(?=(?:and|but|so|because|'?cause|which|then|i|we|you|it|that's|they|yeah|okay)\b)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Unit(Shared):
    speaker: str
    words: tuple[str, ...]


def split_units(speaker: str, text: Text) -> Iterator[Unit]:
    """Cut at the ends of sentences and clauses, and into even parts where the text runs on without either."""
    for sentence in text.sentences:
        clauses = _CLAUSE_END.split(sentence.raw)
        for words in [sentence.words] if len(clauses) == 1 else map(split_words, clauses):
            parts = ceil(len(words) / MAX_UNIT_WORDS)
            for part in range(parts):
                piece = words[part * len(words) // parts : (part + 1) * len(words) // parts]
                yield Unit(speaker, tuple(map(intern, piece)))


def transcript_units(turns: Sequence[Turn], split: bool | None = None) -> list[Unit]:
    """Unless told, split only if the utterances are not sentence-like already, as dialogue acts are."""
    attribution = Attribution()
    for turn in turns:
        attribution.add(turn)
    if not attribution.is_enough:
        return []
    transcript = [(turn.speaker, turn.text) for turn in turns if turn.speaker]
    if _has_long_turns([text for _, text in transcript]) if split is None else split:
        return [unit for speaker, text in transcript for unit in split_units(speaker, text)]
    return [Unit(speaker, tuple(text.words)) for speaker, text in transcript if text.words]


def _has_long_turns(texts: Sequence[Text]) -> bool:
    long = [text for text in texts if len(text.sentences) > 1 or len(text.words) > LONG_UTTERANCE_WORDS]
    return sum(len(text.words) for text in long) > MAX_SHARE_IN_LONG_TURNS * sum(len(text.words) for text in texts)
