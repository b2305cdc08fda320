"""Finds digressions in a meeting or call."""

from dataclasses import dataclass

import numpy as np

from monitor.analyzer import Turn
from monitor.analyzers.drift.anchor import Anchor
from monitor.analyzers.drift.fitted import Features
from monitor.analyzers.drift.items import Follower, Plan
from monitor.analyzers.drift.memory import LONGEST_STRETCH, Memory
from monitor.analyzers.drift.passages import Cutter, Passage, PassageMaker, has_substance, keywords
from monitor.analyzers.drift.subject import MAX_DOCUMENT_PIECES, MAX_TAUGHT, DriftOptions, Subject, chance
from monitor.language.vectors import unit
from monitor.policy import Notice, Rule, Signal

OPENING_PASSAGES = 6
DIGRESSION_WORDS = 22  # different content words, or about half a minute of talk: anything shorter is an aside
KEPT_OF_DIGRESSION = 12
KEPT_DIGRESSIONS = 8
VAGUE_BELOW_RARE_WORDS = 3
NEW_SUBJECT_PASSAGES = 24

# Log-odds of being off topic, above the fitted level for the default sensitivity.
ALERT_AT = {"low": 0.7, "normal": 0.0, "high": -0.7}
DOUBT_AT = -1.0
# Talk is back once it is neither far from the meeting, nor like the digression (a cosine).
RETURN_AT, LIKENESS_ODDS, USUAL_LIKENESS = -2.6, 13, 0.2
# A long digression may be a false alert, which would keep the meeting's new subject out of its memory for good.
LONG_PASSAGES, EASING, MOST_EASING = 12, 0.1, 1.5
# Someone who holds the floor and stays near the agenda (a cosine) is more likely to be reporting than straying.
NEAR_AGENDA, REPORT_ALLOWANCE = 0.2, 2.0
# Talk that has never touched the agenda (by a cosine, or a share of its words) is like itself, and needs its own test.
TOUCHES_TOPIC, TOUCHES_WORDS, UNTOUCHED_PASSAGES = 0.35, 0.06, 10
RESUMED_WITHIN = 3  # passages: a digression that begins so soon after another is the same one, and no news
RULE = Rule()


@dataclass(slots=True)
class _Digression:
    passages: list[Passage]
    """How it began, and its latest."""
    item: str | None
    length: int
    """In passages kept out of memory. It is 0 where the meeting has not yet reached its agenda."""
    is_news: bool
    accepted_before: int
    """How many passages had been on topic when it began."""
    is_reopened: bool = False
    """The anchor has changed since, so that more of the same talk may be on topic."""


class Talk:
    def __init__(self, maker: PassageMaker, options: DriftOptions) -> None:
        self._maker = maker
        self._network = maker.fitted.networks[f"talk_{'combined' if maker.embeds else options.context}"]
        self._alert_at = ALERT_AT[options.sensitivity]
        self._cutter = Cutter(maker)
        self._subject = Subject()
        self._document: list[Passage] = []
        self._opening: list[Passage] = []
        self._taught: list[Passage] = []
        self._memory: Memory | None = None
        self._follower: Follower | None = None
        self._items: list[str | None] = []
        self._digressions: list[_Digression] = []
        self._accepted = 0
        self._speaker: str | None = None
        self._monologue = 0
        self._has_touched_anchor = False
        self.drifting = False
        self.relevance: float | None = None

    @property
    def is_english(self) -> bool:
        return self._cutter.english.holds

    def aim_at(self, subject: Subject) -> None:
        old, self._subject = self._subject, subject
        if (subject.document, subject.script) != (old.document, old.script):
            self._document = self._maker.pieces(f"{subject.document}\n{subject.script}", MAX_DOCUMENT_PIECES)
        if not subject.agenda:
            self._follower = None
        elif self._follower is None:
            self._follower = Follower(self._maker, Plan(self._maker, subject.agenda))
        elif subject.agenda != old.agenda:
            self._follower.replan(Plan(self._maker, subject.agenda))
        self._set_anchor()

    def hear(self, turn: Turn) -> tuple[float | None, list[Signal]]:
        passages = self._cutter.add(turn.id, turn.text)
        if has_substance(turn.text) and turn.speaker != self._speaker:
            self._speaker, self._monologue = turn.speaker, 0
        signals = [self._take(passage) for passage in passages]
        if self._follower:
            self._follower.hear(turn, passages)
        return self.relevance if self.is_english and has_substance(turn.text) else None, signals

    def doubted(self, utterance: str | None) -> list[Passage]:
        """The digression that holds an utterance, or else its own passages. By default, the latest talk."""
        heard = self._memory.passages if self._memory else []
        if utterance is None:
            return list(self._digressions[-1].passages) if self.drifting else heard[-3:]
        for digression in self._digressions:
            if any(utterance in passage.utterances for passage in digression.passages):
                return list(digression.passages)
        return [passage for passage in heard if utterance in passage.utterances]

    def accept(self, passages: list[Passage], clears: bool) -> list[Signal]:
        """Count these passages as part of the subject from now on."""
        self._taught = [*self._taught, *passages][-MAX_TAUGHT:]
        self._set_anchor()
        if not clears and not (self.drifting and self._digressions[-1].passages[-1] in passages):
            return []
        self.drifting, self.relevance = False, None if self.relevance is None else 1.0
        return [self._signal()]

    def _set_anchor(self) -> None:
        given = [*(self._follower.plan.passages if self._follower else []), *self._document]
        if self._subject.title:
            given.append(self._maker.whole(self._subject.title))
        if not given and self._memory:
            given = self._opening or self._memory.passages[:OPENING_PASSAGES]
        if not given and len(self._opening) < OPENING_PASSAGES:
            return
        if self.drifting:
            self._digressions[-1].is_reopened = True
        anchor = Anchor([*(given or self._opening), *self._taught])
        if self._memory:
            self._memory.aim_at(anchor)
        else:
            self._memory = Memory(self._maker.fitted, anchor)

    def _take(self, passage: Passage) -> Signal:
        self._items = [*self._items[-LONGEST_STRETCH:], self._follower.item.title if self._follower else None]
        self._monologue += self._speaker is not None
        if self._memory is None:
            self._opening.append(passage)
            self._set_anchor()
        elif self.drifting and self._digressions[-1].length:
            self._watch_for_return(self._memory, passage, self._digressions[-1])
        else:
            self._watch_for_digression(self._memory, passage)
        return self._signal()

    def _watch_for_digression(self, memory: Memory, passage: Passage) -> None:
        features = memory.add(passage)
        odds = self._network(features)
        if "best_topic" in features:
            is_report = (np.arange(1, len(odds) + 1) < self._monologue) & (features["best_topic"] >= NEAR_AGENDA)
            odds -= REPORT_ALLOWANCE * is_report
        self._accepted += 1
        self.relevance = chance(self._alert_at + DOUBT_AT - odds.max())
        if self._is_untouched(features):
            self.relevance = min(self.relevance, chance(DOUBT_AT))
            self._digressions = self._digressions or [_Digression(memory.passages, self._items[0], 0, True, 0)]
            self.drifting = True
            return
        if self.drifting:  # the meeting has begun at last, and what came before is no guide to it
            memory.forget(len(memory.passages), sparing=1)
            self.drifting, self.relevance, self._accepted = False, chance(-DOUBT_AT), 1
            return
        if self._digressions:  # what an earlier digression has left in memory does not begin another
            odds[self._accepted - self._digressions[-1].accepted_before :] = -np.inf
        odds[features["words"] < np.log(DIGRESSION_WORDS - 0.5)] = -np.inf
        if odds.max() > self._alert_at:
            length = 1 + int(odds.argmax())
            self._accepted -= length
            is_news = not self._digressions or self._accepted - self._digressions[-1].accepted_before >= RESUMED_WITHIN
            digression = _Digression(memory.passages[-length:], self._items[-length], length, is_news, self._accepted)
            self._digressions = [*self._digressions[1 - KEPT_DIGRESSIONS :], digression]
            memory.forget(length, sparing=1)  # the last is judged again together with the next
            self.drifting = True

    def _is_untouched(self, features: Features) -> bool:
        cosine = features["best_topic"][0] if "best_topic" in features else 0
        self._has_touched_anchor |= bool(cosine >= TOUCHES_TOPIC or features["anchor_words"][0] >= TOUCHES_WORDS)
        is_first = not self._taught and not any(digression.length for digression in self._digressions)
        is_due = self._subject.source in ("agenda", "document") and self._accepted >= UNTOUCHED_PASSAGES
        return is_due and is_first and not self._has_touched_anchor

    def _watch_for_return(self, memory: Memory, passage: Passage, digression: _Digression) -> None:
        odds = self._network(memory.add(passage, doubtful=2))
        likeness = USUAL_LIKENESS
        easing = min(MOST_EASING, EASING * max(0, digression.length - LONG_PASSAGES))
        if passage.vector is not None and not digression.is_reopened and not easing:
            likeness = float(passage.vector @ unit(np.array([one.vector for one in digression.passages]).sum(axis=0)))
        self.relevance = chance(RETURN_AT + easing - odds[-1] - LIKENESS_ODDS * likeness)
        self.drifting = self.relevance < 0.5
        memory.forget(2, sparing=1)
        if self.drifting:
            digression.passages[KEPT_OF_DIGRESSION - 1 :] = [passage]
            digression.length += 1
            if self._is_the_real_subject(memory, digression):
                self.accept(digression.passages, clears=True)

    def _is_the_real_subject(self, memory: Memory, digression: _Digression) -> bool:
        """Under a title such as "Weekly sync", it may be the talk before the digression that was small talk."""
        source = self._subject.source
        is_vague = source == "opening" or (source == "title" and memory.anchor.rare_words < VAGUE_BELOW_RARE_WORDS)
        return is_vague and digression.length > max(NEW_SUBJECT_PASSAGES, self._accepted)

    def _signal(self) -> Signal:
        digressions = self._digressions
        return Signal("drift", self.drifting and digressions[-1].is_news, RULE, lambda: self._notice(digressions[-1]))

    def _notice(self, digression: _Digression) -> Notice:
        target = digression.item or self._subject.title
        verb = "moved away from" if digression.length else "not yet reached"
        return Notice(
            f"The conversation has {verb} {'the agenda' if digression.item else 'its subject'}.",
            f"Return to “{target}”." if target else "Return to what was being discussed before.",
            tuple(dict.fromkeys(id for passage in digression.passages for id in passage.utterances)),
            keywords(digression.passages),
        )
