"""Conversations to fit on, with digressions spliced in at random places."""

import random
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from monitor.analyzers.drift.fitted import rarity
from monitor.analyzers.drift.memory import LONGEST_STRETCH
from monitor.analyzers.drift.passages import Cutter, Passage
from monitor.analyzers.drift.posts import own_words
from tests.bench.drift.corpora import AMI_TITLE, SMALL_TALK, corpus_of, function_of, subject_of


@dataclass
class Part:
    passage: Passage
    topic: str | None
    function: str | None = None
    """Set for talk that is neither surely on topic nor surely off it."""


@dataclass
class Host:
    subject: str
    title: str | None
    agenda: list[str]
    parts: list[Part]
    dense: bool = False


def cut(maker, utterances):
    cutter, parts = Cutter(maker), []
    for at, one in enumerate(utterances):
        for passage in cutter.add(str(at), maker.language.read(one["text"])):
            middle = utterances[int(passage.utterances[len(passage.utterances) // 2])]
            parts.append(Part(passage, middle.get("topic"), function_of(middle)))
    return parts


def topics_of(parts):
    return list(dict.fromkeys(part.topic for part in parts if not part.function))


class Material:
    """Meetings, threads and chats as passages."""

    def __init__(self, maker, meetings, threads, chats, seed=0):
        self.maker, self.chance = maker, random.Random(seed)
        self.meetings = []
        for name, said in meetings.items():
            if agenda := topics_of(parts := cut(maker, said)):
                title = AMI_TITLE if corpus_of(name) == "ami" else None
                self.meetings.append(Host(subject_of(name), title, agenda, parts))
        self.threads = [self._thread(maker, *thread) for thread in threads.values()]
        self.chats = [[part.passage for part in cut(maker, chat)] for chat in chats]
        self.work, self.small_talk = [], []
        for host in self.meetings:
            for function, run in groupby(host.parts, lambda part: part.function):
                passages = [part.passage for part in run]
                if function is None and len(passages) >= LONGEST_STRETCH:
                    self.work.append((host.subject, passages))
                # AMI's openings and closings are about its project.
                elif function in SMALL_TALK[: 1 if host.subject == "ami" else None] and len(passages) >= 3:
                    self.small_talk.append((host.subject, passages))

    def _thread(self, maker, question, posts):
        """A thread as one agenda item of a written meeting. A question begins with its subject line."""
        words = own_words(question).split()
        length = self.chance.randint(4, 8)
        topic = " ".join(words[:length])
        texts = [" ".join(words[length:]), *(own_words(post["text"]) for post in posts if post["relevant"])]
        return cut(maker, [{"text": text, "topic": topic} for text in texts])[:24]

    def short_meeting(self, host):
        """The beginnings of three topics in a row. In some such meetings, topics are condensed."""
        first = self.chance.randint(0, max(0, len(host.agenda) - 3))
        agenda = host.agenda[first : first + 3]
        runs = [[part for part in host.parts if part.topic == topic and not part.function] for topic in agenda]
        dense, parts = self.chance.random() < 0.5, []
        for topic, run in zip(agenda, runs, strict=True):
            passages = [part.passage for part in run]
            if dense:
                plain = self.chance.randint(1, 8)
                passages = passages[:plain] + self.condensed(passages[plain:])
            parts += [Part(passage, topic) for passage in passages[: self.chance.randint(8, 25)]]
        return Host(host.subject, host.title, agenda, parts, dense)

    def condensed(self, passages, length=8):
        """Only the less common words, each once, as in a prepared report. New words then say little about drift."""
        pairs = (pair for one in passages for pair in zip(one.text.split(), rarity(one.rates), strict=True))
        words = list(dict.fromkeys(word for word, rare in pairs if rare > 0.6 and len(word) > 3))[: 20 * length]
        return [self.maker.make(words[at : at + length]) for at in range(0, len(words) - length + 1, length)]

    def written_meeting(self):
        threads = self.chance.sample([thread for thread in self.threads if len(thread) >= 6], self.chance.randint(2, 4))
        parts = [part for thread in threads for part in thread]
        return Host("forum", None, topics_of(parts), parts)

    def written_discussions(self):
        """Each of the longer threads, as a written meeting on one subject."""
        return [Host("forum", None, topics_of(thread), thread) for thread in self.threads if len(thread) >= 12]

    def digression(self, host):
        """Small talk, another group's work, a casual chat or a forum thread."""
        subjects = Counter(subject for subject, _ in self.work)
        pools = [
            (0.3, [(run, len(run)) for subject, run in self.small_talk if subject != host.subject]),
            (
                0.5,
                [(run, len(run) / subjects[subject] ** 0.5) for subject, run in self.work if subject != host.subject],
            ),
            (0.3 if host.subject == "forum" else 0.08, [(chat, 1) for chat in self.chats if len(chat) >= 4]),
            (0.6 if host.subject == "forum" else 0.08, self._other_threads(host)),
        ]
        pool = self.chance.choices([pool for _, pool in pools], [weight * bool(pool) for weight, pool in pools])[0]
        run = self.chance.choices(*zip(*pool, strict=True))[0]
        first = self.chance.randint(0, max(0, len(run) - LONGEST_STRETCH))
        condensed = host.dense and self.chance.random() < 0.5 and self.condensed(run[first : first + 30])
        return (condensed or run[first:])[:LONGEST_STRETCH]

    def _other_threads(self, host):
        others = (thread for thread in self.threads if len(thread) >= 5 and thread[0].topic not in host.agenda)
        return [([part.passage for part in thread], 1) for thread in others]
