"""Judges each post of a forum thread, and finds where the thread leaves its subject."""

import re
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np

from monitor.analyzer import Turn
from monitor.analyzers.drift.anchor import MAX_READ_TERMS, Anchor
from monitor.analyzers.drift.fitted import rarity
from monitor.analyzers.drift.passages import English, Passage, PassageMaker, has_substance, keywords
from monitor.analyzers.drift.posts import own_words
from monitor.analyzers.drift.space import CONTEXTS, Array, encode, meaning, unit
from monitor.analyzers.drift.subject import MAX_DOCUMENT_PIECES, MAX_TAUGHT, DriftOptions, Subject, chance
from monitor.language import Text
from monitor.policy import Notice, Rule, Signal
from monitor.shared import Shared

REMEMBERED_POSTS = 200
POST_WORDS = 400  # content words of a post that are compared one by one; its embedding covers all of it
SIGNATURE_CHARACTERS = range(20, 300)
SHORT_QUESTION_WORDS = 25
PARENT_SHARE = 0.85  # a post near an on-topic parent is nearly as good as one near the question

UNRELATED, RELATED, PLAINLY_ON_TOPIC = 0.15, 0.33, 0.45  # cosines
ALERT_AT = {"low": 2.4, "normal": 1.6, "high": 1.1}  # a post adds at most 1 to the doubt, and takes away at most 1

_LAUGHTER = re.compile(r"\b(?:lol|lmao|rofl|h[ae]h[ae])|[:;]-?[)pd](?!\w)|[😂🤣😜😉]", re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class _Post(Shared):
    passage: Passage
    on_topic: bool


class Thread:
    def __init__(self, maker: PassageMaker, options: DriftOptions) -> None:
        self._maker = maker
        self._context = options.context
        self._network = maker.fitted.networks[f"post_{'combined' if maker.embeds else options.context}"]
        self._rule = Rule(raise_at=ALERT_AT[options.sensitivity], clear_at=0.01)
        self._english = English(maker.fitted)
        self._subject = Subject()
        self._opening = ""
        self._question: list[Passage] = []
        self._pieces: list[Passage] = []
        self._taught: list[Passage] = []
        self._anchor: Anchor | None = None
        self._posts: dict[str, _Post] = {}
        self._endings: dict[str, str] = {}
        self._talk = encode([])
        self._centre: Array | None = None
        self._run: list[Passage] = []
        self._doubt = 0.0
        self.drifting = False
        self.relevance: float | None = None

    @property
    def is_english(self) -> bool:
        return self._english.holds

    def aim_at(self, subject: Subject) -> None:
        self._subject = subject
        about = "\n".join(filter(None, [subject.title, *subject.agenda, own_words(subject.document) or self._opening]))
        text = self._maker.language.read(about)
        if text.content:
            self._english.hear(text)
            self._question, self._pieces = [self._passage(text)], self._maker.pieces(about, MAX_DOCUMENT_PIECES)
            self._anchor = Anchor([*self._pieces, *self._taught])

    def hear(self, turn: Turn) -> tuple[float | None, list[Signal]]:
        text = self._own_text(turn)
        if not self._english.hear(text) or not (has_substance(text) or self._is_short_question(text)):
            return None, []
        post = self._passage(text, turn.id)
        if self._anchor is None or not (self._subject.document or self._subject.agenda or self._posts):
            self._opening, self.relevance = text.raw, 1.0
            self.aim_at(self._subject)
        else:
            self.relevance = chance(self._odds(self._anchor, post, text, self._posts.get(turn.reply_to or "")))
        self._posts[turn.id] = _Post(post, self.relevance >= 0.5)
        if len(self._posts) > REMEMBERED_POSTS:
            del self._posts[next(iter(self._posts))]
        # Page's cumulative sum. It is capped, so that two posts on topic end a digression of any length.
        self._doubt = min(self._rule.raise_at, max(0, self._doubt + 1 - 2 * self.relevance))
        self._run = [*self._run[: MAX_TAUGHT // 4], post] if self._doubt >= self._rule.clear_at else []
        self.drifting = self._doubt >= (self._rule.clear_at if self.drifting else self._rule.raise_at)
        return self.relevance, [self._signal()]

    def doubted(self, utterance: str | None) -> list[Passage]:
        """One post or, by default, those of the present digression, or else the latest."""
        if utterance is None:
            return self._strays() or [post.passage for post in self._posts.values()][-1:]
        return [self._posts[utterance].passage] if utterance in self._posts else []

    def accept(self, passages: list[Passage], clears: bool) -> list[Signal]:
        """Count these posts as part of the subject from now on."""
        self._taught = [*self._taught, *passages][-MAX_TAUGHT:]
        self._anchor = self._anchor and Anchor([*self._pieces, *self._taught])
        self._posts |= {id: _Post(post.passage, True) for id, post in self._posts.items() if post.passage in passages}
        if not clears and not any(post in passages for post in self._run):
            return []
        self._doubt, self._run, self.drifting = 0, [], False
        self.relevance = None if self.relevance is None else 1.0
        return [self._signal()]

    def _own_text(self, turn: Turn) -> Text:
        """An ending that its author's last post had too is a signature."""
        words = own_words(turn.text.raw)
        if turn.speaker:
            ending = words[: -SIGNATURE_CHARACTERS.stop : -1]
            shared = len(commonprefix([ending, self._endings.pop(turn.speaker, "")]))  # noqa: RUF071
            self._endings[turn.speaker] = ending
            if len(self._endings) > REMEMBERED_POSTS:
                del self._endings[next(iter(self._endings))]
            if shared in SIGNATURE_CHARACTERS and shared < len(words):
                words = words[: 1 - shared]
        return turn.text if words == turn.text.raw else self._maker.language.read(words)

    def _passage(self, text: Text, *ids: str) -> Passage:
        """Unlike talk, a post is embedded as it was written: its manner tells an answer from banter."""
        words, terms = text.content[:POST_WORDS] or ["-"], text.terms[:POST_WORDS] or ["-"]
        vector = text.vector if self._maker.embeds else None
        return Passage(" ".join(words), encode(terms), self._maker.fitted.rates(terms), vector, ids)

    def _is_short_question(self, text: Text) -> bool:
        return "?" in text.raw and 0 < len(text.words) <= SHORT_QUESTION_WORDS

    def _odds(self, anchor: Anchor, post: Passage, text: Text, parent: _Post | None) -> float:
        features, manner = self._measure(anchor, post, text, parent.passage if parent and parent.on_topic else None)
        closeness = features.get("question", features[self._context])
        if self._is_short_question(text) and (parent is None or parent.on_topic):
            is_safe = closeness >= UNRELATED or features["new_rare_words"] < 2 or features["anchor_words"] > 0.5
        else:
            is_safe = closeness >= (RELATED if "?" in text.raw else PLAINLY_ON_TOPIC)
        odds = self.weigh(features, manner)
        if closeness >= RELATED:
            self._talk = np.concatenate([self._talk, post.codes])[-MAX_READ_TERMS:]
        return max(odds, closeness / 10, 0) if is_safe else odds

    def weigh(self, features: dict[str, float], manner: Array | None) -> float:
        """The fitted log-odds of being on topic."""
        return float(
            self._network(features) + (0 if manner is None else manner @ self._maker.fitted.directions["answer"])
        )

    def _measure(
        self, anchor: Anchor, post: Passage, text: Text, parent: Passage | None
    ) -> tuple[dict[str, float], Array | None]:
        """Features, and what is left of the post's embedding once the question's subject is taken out of it."""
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
        features = {
            **dict(zip(CONTEXTS, cosines.tolist(), strict=True)),
            "anchor_words": float(np.log1p(rare @ named)),
            "thread_words": float(np.log1p(rare @ (heard & ~named))),
            "new_rare_words": float(((rare > 0.75) & ~named & ~heard).sum()),
            "length": float(np.log(min(len(words), 40))),
            "laughter": float(bool(_LAUGHTER.search(text.raw))),
            "numbers": float(any(word[0].isdecimal() for word in text.words)),
        }
        if post.vector is None or anchor.vectors is None:
            return features, None
        topics = np.array([one.vector for one in (*self._question, *self._taught)])
        by_topic = topics @ post.vector
        closeness = float(by_topic.max())
        centre = topics[0] if self._centre is None else topics[0] + self._centre
        self._centre = 0.95 * (centre - topics[0]) + max(0, closeness) ** 2 * 3 * post.vector
        if parent and parent.vector is not None:
            closeness = max(closeness, PARENT_SHARE * float(parent.vector @ post.vector))
        features |= {
            "question": closeness,
            "question_near": min(closeness, 0.2),
            "piece": float((anchor.vectors @ post.vector).max()),
            "thread": float(unit(centre) @ post.vector),
        }
        return features, post.vector - by_topic.max() * topics[by_topic.argmax()]

    def _strays(self) -> list[Passage]:
        posts = (self._posts.get(passage.utterances[0]) for passage in self._run)
        return [post.passage for post in posts if post and not post.on_topic]

    def _signal(self) -> Signal:
        return Signal("drift", self._doubt, self._rule, self._notice)

    def _notice(self) -> Notice:
        strays = self._strays()
        subject = f"“{self._subject.title}”" if self._subject.title else "the opening post"
        return Notice(
            f"The thread has moved away from its subject for {len(strays)} posts.",
            f"Bring it back to {subject}, or move these posts to a thread of their own.",
            tuple(post.utterances[0] for post in strays),
            keywords(strays),
        )
