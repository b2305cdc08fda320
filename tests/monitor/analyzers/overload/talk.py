"""Invented talk for the overload tests."""

import random
from pathlib import Path

from monitor.batch import corrected
from monitor.parsing import parse_events

WORDS_PER_SECOND = 2.6
_COMMON = "the a we it is to and that of you i so in yeah think but for this have on"


def briefing():
    """A dense monologue of about 400 words."""
    return Path(__file__).with_name("briefing.txt").read_text(encoding="utf-8").splitlines()


def chatter(count, seed=0, speakers=4, topics=150):
    """(speaker, text) pairs with the rough statistics of talk: short runs, a few common words, a tail of rare ones."""
    chance = random.Random(seed)
    vocabulary = [*_COMMON.split(), *(f"topic{number}" for number in range(topics))]
    weights = [1 / rank for rank in range(1, len(vocabulary) + 1)]
    lines, speaker = [], 0
    for _ in range(count):
        speaker = chance.randrange(speakers) if chance.random() < 0.7 else speaker
        lines.append((f"P{speaker}", " ".join(chance.choices(vocabulary, weights, k=chance.randint(1, 12)))))
    return lines


def spoken(lines, start=0.0):
    """Utterance events, one after another at an ordinary pace."""
    utterances = []
    for speaker, text in lines:
        end = start + len(text.split()) / WORDS_PER_SECOND
        utterances.append({"speaker": speaker, "text": text, "start": start, "end": end})
        start = end
    return utterances


def turns_of(lines):
    return corrected(parse_events(spoken(lines)))[1]
