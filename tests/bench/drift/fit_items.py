"""Fits the filter that follows an agenda, by the likelihood of each passage's item given the talk up to it."""

import numpy as np
from scipy.optimize import minimize

from monitor.analyzers.drift.items import MATCHES, SHIFTS, WEIGHTS, Follower, Plan, advance, first_belief
from monitor.analyzers.drift.passages import Cutter
from monitor.analyzers.drift.posts import own_words
from tests.bench.drift.corpora import corpus_of, function_of, turns_of

MAX_ITEMS = 12
WRITTEN_MEETINGS = 50
STEP = 1e-3
BY_EMBEDDING = 3  # the first so many matches


def observed(maker, said):
    """Matches, shifts and the true item (-1 for none) of each passage."""
    agenda = list(dict.fromkeys(one["topic"] for one in said if not function_of(one)))
    if not 1 < len(agenda) <= MAX_ITEMS:
        return None
    follower, cutter, rows = Follower(maker, Plan(maker, agenda)), Cutter(maker), []
    for one, turn in zip(said, turns_of(maker.language, said), strict=True):
        item = -1 if function_of(one) else agenda.index(one["topic"])
        rows += [(*seen, item) for seen in follower.observe(turn, cutter.add(turn.id, turn.text))]
    return [np.array(column) for column in zip(*rows, strict=True)]


def _shortened(said, chance):
    """The first minute or two of each of three topics."""
    topics = list(dict.fromkeys(one["topic"] for one in said if not function_of(one)))
    first = chance.randint(0, max(0, len(topics) - 3))
    runs = ([one for one in said if one.get("topic") == topic] for topic in topics[first : first + 3])
    return [{**one, "end": None} for run in runs for one in run[: chance.randint(25, 70)]]


def _written(threads, chance):
    """Three threads in a row, each under the first words of its question."""
    said = []
    for question, posts in chance.sample(threads, 3):
        words, length = own_words(question).split(), chance.randint(3, 6)
        opening = " ".join(words[chance.choice([0, length]) :])
        texts = [opening, *(own_words(post["text"]) for post in posts if post["relevant"])][:6]
        said += [{"text": text, "topic": " ".join(words[:length])} for text in texts]
    return said


def training_meetings(maker, meetings, threads, chance):
    """Slow meetings and brisk ones. AMI's topics, such as "discussion", say too little, and serve only without ICSI."""
    slow = [said for name, said in meetings.items() if corpus_of(name) == "icsi"] or list(meetings.values())[::3]
    threads = [thread for thread in threads.values() if sum(bool(post["relevant"]) for post in thread[1]) >= 3]
    brisk = [_shortened(said, chance) for said in slow] + [_written(threads, chance) for _ in range(WRITTEN_MEETINGS)]
    return [[rows for said in group if (rows := observed(maker, said))] for group in (slow, brisk)]


class _Batch:
    """Meetings padded to one shape, longest first, so that each step works on those that are still going."""

    def __init__(self, meetings):
        meetings = sorted(meetings, key=lambda rows: -len(rows[2]))
        count, steps, width = len(meetings), len(meetings[0][2]), max(rows[0].shape[2] for rows in meetings)
        self.matches, self.shifts = (
            np.zeros((steps, count, MATCHES, width), "f4"),
            np.zeros((steps, count, SHIFTS), "f4"),
        )
        self.truth, self.first = np.zeros((steps, count, width), "f4"), np.zeros((count, width), "f4")
        for at, (matches, shifts, items) in enumerate(meetings):
            length, size = len(items), matches.shape[2]
            self.matches[:length, at, :, :size], self.shifts[:length, at] = matches, shifts
            self.truth[:length, at, :size] = (items[:, None] == np.arange(size)) / length**0.75
            self.first[at, :size] = first_belief(size)
        self.going = [sum(len(rows[2]) > step for rows in meetings) for step in range(steps)]

    def losses(self, weights):
        belief, dwell, exists = self.first[None], np.zeros_like(self.first)[None], (self.first > 0).astype("f4")
        total = np.zeros(len(weights))
        for step, count in enumerate(self.going):
            inputs = self.matches[step, :count], self.shifts[step, :count], exists[:count]
            belief, dwell = advance(belief[:, :count], dwell[:, :count], *inputs, weights[:, None].astype("f4"))
            # The floor keeps a meeting whose labels defy its words from deciding the fit.
            total -= (self.truth[step, :count] * np.log(belief + 0.03)).sum(axis=(1, 2))
        return total


def fit_items(meetings, embeds, iterations=30, shrinkage=0.3):
    batch = _Batch(meetings)
    free = np.ones(WEIGHTS, bool)
    if not embeds:
        free[: 4 * MATCHES] = np.tile(np.arange(MATCHES) >= BY_EMBEDDING, 4)
        free[4 * MATCHES + 4] = False
    start = np.zeros(WEIGHTS)
    start[:MATCHES], start[MATCHES : 3 * MATCHES], start[4 * MATCHES], start[-1] = 0.1, 0.4, -5, -3
    start *= free

    def loss(values):
        trials = np.tile(start, (1 + free.sum(), 1))
        trials[:, free] = values + STEP * np.eye(1 + free.sum(), free.sum(), -1)
        losses = batch.losses(trials) + shrinkage * ((trials - start) ** 2).sum(axis=1)
        return losses[0], (losses[1:] - losses[0]) / STEP

    bounds = [(value - 4, value + 4) for value in start[free]]
    fitted = start.copy()
    fitted[free] = minimize(loss, start[free], jac=True, bounds=bounds, options={"maxfun": iterations}).x
    return fitted
