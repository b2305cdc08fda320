"""Judges each post of a forum thread, and finds where the thread leaves its subject."""

from dataclasses import dataclass
from os.path import commonprefix

from monitor.analyzer import Turn
from monitor.analyzers.drift.anchor import Anchor
from monitor.analyzers.drift.passages import English, Passage, PassageMaker, has_substance, keywords
from monitor.analyzers.drift.posts import own_words
from monitor.analyzers.drift.space import encode
from monitor.analyzers.drift.subject import MAX_DOCUMENT_PIECES, MAX_TAUGHT, DriftOptions, Subject, chance
from monitor.analyzers.drift.verdict import Verdicts, is_reaction, is_short_question
from monitor.language import Text
from monitor.policy import Notice, Rule, Signal
from monitor.shared import Shared

REMEMBERED_POSTS = 200
POST_WORDS = 400  # content words of a post that are compared one by one; its embedding covers all of it
SIGNATURE_CHARACTERS = range(20, 300)
KEPT_OF_DIGRESSION = 12
SUPPORTS_FROM = 0.35  # a parent of this relevance, even if a little chatty, vouches for replies that are like it
ALERT_AT = {"low": 2.4, "normal": 1.6, "high": 1.1}  # a post adds at most 1 to the doubt, and takes away at most 1


@dataclass(frozen=True, slots=True, eq=False)
class _Post(Shared):
    passage: Passage
    relevance: float


class Thread:
    def __init__(self, maker: PassageMaker, options: DriftOptions) -> None:
        self._maker = maker
        self.verdicts = Verdicts(maker.fitted, "combined" if maker.embeds else options.context, options.context)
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
        if not self._english.hear(text):
            return None, []
        if not has_substance(text) and not (text.content and is_short_question(text)):
            return None if is_reaction(text) or self._anchor is None else 0.5, []
        post = self._passage(text, turn.id)
        if self._anchor is None or not (self._subject.document or self._subject.agenda or self._posts):
            self._opening, self.relevance = text.raw, 1.0
            self.aim_at(self._subject)
        else:
            parent = self._posts.get(turn.reply_to or "")
            support, astray = (
                (parent.passage, False) if parent and parent.relevance >= SUPPORTS_FROM else (None, bool(parent))
            )
            topics = [*self._question, *self._taught]
            self.relevance = chance(self.verdicts.odds(self._anchor, topics, post, text, support, astray))
        self._posts[turn.id] = _Post(post, self.relevance)
        if len(self._posts) > REMEMBERED_POSTS:
            del self._posts[next(iter(self._posts))]
        # Page's cumulative sum. It is capped, so that two posts on topic end a digression of any length.
        step = -self._rule.raise_at / 2 if self.drifting and self.relevance >= 0.5 else 1 - 2 * self.relevance
        self._doubt = min(self._rule.raise_at, max(0, self._doubt + step))
        self._run = [*self._run[:KEPT_OF_DIGRESSION], post] if self._doubt >= self._rule.clear_at else []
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
        self._posts |= {id: _Post(post.passage, 1) for id, post in self._posts.items() if post.passage in passages}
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

    def _strays(self) -> list[Passage]:
        posts = (self._posts.get(passage.utterances[0]) for passage in self._run)
        return [post.passage for post in posts if post and post.relevance < 0.5]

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
