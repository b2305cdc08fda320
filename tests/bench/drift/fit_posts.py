"""Fits the verdict on a forum post."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from monitor.analyzers.drift.space import CONTEXTS
from monitor.analyzers.drift.subject import DriftOptions, Subject
from monitor.analyzers.drift.thread import Thread
from monitor.analyzers.drift.verdict import Verdicts
from tests.bench.drift.corpora import turns_of

BY_WORDS = ["anchor_words", "thread_words", "length"]
BY_EMBEDDING = ["question", "question_near", "piece", "thread"]
MANNER = ["laughter", "numbers", "asks", "about_self", "thanks"]
EMBEDDING_SCALE = 2  # beside standardised measures, this sets how strongly the embedding's weights are shrunk
STRAYS = 2
GOOD_POSTS_LOST = 0.02  # to the test of subject
SUBJECT_STEEPNESS = 3  # so that above its threshold, the test of subject leaves the ranking to the other


class _Recorder(Verdicts):
    """Finds every post off topic, so that one judged on topic all the same is one that a rule protects."""

    def weigh(self, measures, vector):
        self.seen = measures, vector
        return -9


def examples(maker, threads, chance):
    """The scored replies, and good answers from other threads, which show that a helpful manner is not enough."""
    answers = [(name, post["text"]) for name, (_, posts) in threads.items() for post in posts if post["relevant"]]
    for name, (question, replies) in threads.items():
        strays = [text for other, text in chance.sample(answers, STRAYS) if other != name]
        posts = replies + [{"text": text, "relevant": False} for text in strays]
        thread = Thread(maker, DriftOptions())
        recorder = thread.verdicts = _Recorder(maker.fitted, "", CONTEXTS[0])
        thread.aim_at(Subject(document=question))
        for post, turn in zip(posts, turns_of(maker.language, posts), strict=True):
            recorder.seen = None
            relevance, _ = thread.hear(turn)
            if recorder.seen and post["relevant"] is not None:
                yield name, *recorder.seen, relevance >= 0.5, post["relevant"], "id" in post


class _Regression:
    def __init__(self, measures, inputs, labels, vectors=None):
        self.inputs = inputs
        table = np.array([[row[name] for name in inputs] for row in measures], float)
        self.mean, self.spread = table.mean(axis=0), table.std(axis=0)
        self.table = np.hstack([(table - self.mean) / self.spread, *([] if vectors is None else [vectors])])
        self.model = LogisticRegression(C=0.3, max_iter=300).fit(self.table, labels)

    def network(self, cut, steepness=1):
        slopes = self.model.coef_[0, : len(self.inputs)] / self.spread
        bias = self.model.intercept_ - slopes @ self.mean - cut
        return {"inputs": self.inputs, "layers": [[steepness * slopes[:, None], steepness * bias]]}


def _best_cut(regression, labels, names, protected):
    """The threshold with the best kappa on threads held out, smoothed over its neighbours."""
    held_out = cross_val_predict(
        regression.model, regression.table, labels, groups=names, cv=GroupKFold(4), method="decision_function"
    )
    cuts = np.linspace(-0.5, 1.5, 21)
    kappas = [cohen_kappa_score(labels, protected | (held_out > cut)) for cut in cuts]
    return cuts[np.convolve(kappas, np.ones(5), "same").argmax()]


def fit_posts(rows):
    """The networks by name, and the direction of an answer among embeddings."""
    names, measures, vectors, protected, labels, real = map(np.array, zip(*rows, strict=True))
    variants = {context: [context, *BY_WORDS] for context in CONTEXTS}
    networks, clear = {}, labels | ~real
    for variant, inputs in {**variants, "combined": [CONTEXTS[0], *BY_WORDS, *BY_EMBEDDING]}.items():
        subject = _Regression(measures[clear], inputs, labels[clear])
        cut = np.quantile(subject.model.decision_function(subject.table)[labels[clear]], GOOD_POSTS_LOST)
        networks[f"subject_{variant}"] = subject.network(cut, SUBJECT_STEEPNESS)
        embedded = EMBEDDING_SCALE * vectors[real] if variant == "combined" else None
        answer = _Regression(measures[real], inputs + MANNER, labels[real], embedded)
        networks[f"answer_{variant}"] = answer.network(_best_cut(answer, labels[real], names[real], protected[real]))
    return networks, EMBEDDING_SCALE * answer.model.coef_[0, len(answer.inputs) :]
