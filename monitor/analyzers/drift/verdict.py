"""Whether one forum post is on topic."""

import re
from collections.abc import Sequence

import numpy as np

from monitor.analyzers.drift.anchor import MAX_READ_TERMS, Anchor
from monitor.analyzers.drift.fitted import Fitted, rarity
from monitor.analyzers.drift.passages import GREETINGS, Passage
from monitor.analyzers.drift.space import CONTEXTS, Array, Context, encode, meaning
from monitor.language import Text
from monitor.language.vectors import unit

FOLLOW_UP_WORDS = 20
BARE_QUESTION_WORDS = 12
PARENT_SHARE = 0.85  # a post near an on-topic parent is nearly as good as one near the question
RELATED, CLOSE, PLAINLY_ON_TOPIC = 0.22, 0.33, 0.5  # cosines

_LAUGHTER = re.compile(r"\b(?:lol|lmao|rofl|h[ae]h[ae])|[:;]-?[)pd](?!\w)|[😂🤣😜😉]", re.IGNORECASE)
_POINTS_BACK = frozenset({"it", "that", "this", "they", "them", "there", "one", "those", "these"})

Measures = dict[str, float]


def is_short_question(text: Text) -> bool:
    return "?" in text.raw and 0 < len(text.words) <= FOLLOW_UP_WORDS


def is_reaction(text: Text) -> bool:
    """Of a post without substance: "thanks" and "lol" say nothing, whereas "yes, it is" answers."""
    return not text.words or not GREETINGS.isdisjoint(text.words) or bool(_LAUGHTER.search(text.raw))


class Verdicts:
    """A post must keep to the subject, and read as a contribution and not as banter."""

    def __init__(self, fitted: Fitted, variant: str, context: Context) -> None:
        self._fitted, self._variant, self._context = fitted, variant, context
        self._talk = encode([])
        self._centre: Array | float = 0

    def odds(
        self, anchor: Anchor, topics: Sequence[Passage], post: Passage, text: Text, parent: Passage | None, astray: bool
    ) -> float:
        """Log-odds of being on topic. It replies to `parent` if that is on topic, and is `astray` if it is not."""
        measures = self._by_words(anchor, post, parent) | _manner(text)
        if post.vector is not None and anchor.vectors is not None:
            measures |= self._by_meaning(anchor.vectors, topics, post.vector, parent)
        closeness = measures.get("question", measures[self._context])
        if closeness >= CLOSE:
            self._talk = np.concatenate([self._talk, post.codes])[-MAX_READ_TERMS:]
        odds = self.weigh(measures, post.vector)
        follows_up = is_short_question(text) and (closeness >= RELATED or (not astray and _is_bare(text, measures)))
        is_safe = follows_up or closeness >= PLAINLY_ON_TOPIC or measures.get("taught", 0) >= CLOSE
        return max(odds, closeness / 10, 0) if is_safe else odds

    def weigh(self, measures: Measures, vector: Array | None) -> float:
        networks = self._fitted.networks
        contributes = float(networks[f"answer_{self._variant}"](measures))
        if vector is not None:
            contributes += float(vector @ self._fitted.directions["answer"])
        return min(contributes, float(networks[f"subject_{self._variant}"](measures)))

    def _by_words(self, anchor: Anchor, post: Passage, parent: Passage | None) -> Measures:
        words, first = np.unique(post.codes, return_index=True)
        rare = rarity(post.rates[first])
        named, heard = anchor.counts(words) > 0, np.isin(words, self._talk)
        read = [anchor.text, self._talk]
        contexts = meaning(post.codes, rarity(post.rates), read)
        cosines = (contexts * anchor.meaning(self._talk)).sum(axis=1)
        if parent:
            named |= np.isin(words, parent.codes)
            to_parent = (contexts * meaning(parent.codes, rarity(parent.rates), read)).sum(axis=1)
            cosines = np.maximum(cosines, PARENT_SHARE * to_parent)
        return {
            **dict(zip(CONTEXTS, cosines.tolist(), strict=True)),
            "anchor_words": float(np.log1p(rare @ named)),
            "thread_words": float(np.log1p(rare @ (heard & ~named))),
            "new_rare_words": float(((rare > 0.75) & ~named & ~heard).sum()),
            "length": float(np.log(min(len(words), 40))),
        }

    def _by_meaning(self, pieces: Array, topics: Sequence[Passage], vector: Array, parent: Passage | None) -> Measures:
        subjects = np.array([topic.vector for topic in topics])
        closeness = float((subjects @ vector).max())
        thread = float(unit(subjects[0] + self._centre) @ vector)
        self._centre = 0.95 * self._centre + 3 * max(0, closeness) ** 2 * vector
        piece = float((pieces @ vector).max())
        if parent and parent.vector is not None:
            support = PARENT_SHARE * float(parent.vector @ vector)
            closeness, piece, thread = (max(cosine, support) for cosine in (closeness, piece, thread))
        return {
            "question": closeness,
            "question_near": min(closeness, 0.2),
            "piece": piece,
            "thread": thread,
            "taught": float((subjects[1:] @ vector).max(initial=0)),
        }


def _manner(text: Text) -> Measures:
    return {
        "laughter": bool(_LAUGHTER.search(text.raw)),
        "numbers": any(word[0].isdecimal() for word in text.words),
        "asks": "?" in text.raw,
        "about_self": not {"i", "me", "my"}.isdisjoint(text.words),
        "thanks": not {"thank", "thanks", "thanx"}.isdisjoint(text.words),
    }


def _is_bare(question: Text, measures: Measures) -> bool:
    """A question such as "How much does it cost?" brings no subject of its own, so it has that of the thread."""
    allowed = 2 if not _POINTS_BACK.isdisjoint(question.words) else measures["anchor_words"] > 0
    is_plain = len(question.words) <= BARE_QUESTION_WORDS and not measures["laughter"]
    return is_plain and measures["new_rare_words"] <= allowed
