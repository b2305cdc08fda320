"""Finds the things not to say."""

from collections.abc import Sequence

from monitor.analyzers.adherence.index import ScriptIndex
from monitor.language.words import split_words, stem
from monitor.script import Avoid
from monitor.shared import Shared

HESITATIONS = frozenset({"uh", "um", "uhm", "umm", "er", "erm", "hm", "hmm"})
NEGATIONS = frozenset({"not", "never"})
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "'re": " are"}
_CONTRACTIONS |= {"'m": " am", "'ll": " will", "'ve": " have", "'s": " is"}


def _spelt_out(text: str) -> list[str]:
    """Stems, without hesitations, so that "you're, um, failing" holds "you are failing"."""
    spoken = " ".join(word for word in split_words(text) if word not in HESITATIONS)
    for short, long in _CONTRACTIONS.items():
        spoken = spoken.replace(short, long)
    return stem(spoken.split())


class Phrases(Shared):
    def __init__(self, avoid: Sequence[Avoid], index: ScriptIndex) -> None:
        self._by_first_word: dict[str, list[tuple[list[str], Avoid]]] = {}
        for phrase in avoid:
            if words := _spelt_out(index.normalise(index.read(phrase.text)).raw):
                self._by_first_word.setdefault(words[0], []).append((words, phrase))

    def find(self, before: str, sentence: str) -> list[Avoid]:
        """The phrases that end in `sentence`, and are not denied as in "I can't guarantee". It continues `before`."""
        if not self._by_first_word:
            return []
        words = _spelt_out(before)
        old = len(words)
        words += _spelt_out(sentence)
        return [
            phrase
            for start, word in enumerate(words)
            for wanted, phrase in self._by_first_word.get(word, ())
            if start + len(wanted) > old
            and words[start : start + len(wanted)] == wanted
            and not (start and words[start - 1] in NEGATIONS)
        ]
