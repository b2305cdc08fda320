"""Fits the verdict on a forum post."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from monitor.analyzers.drift.space import CONTEXTS
from monitor.analyzers.drift.subject import DriftOptions, Subject
from monitor.analyzers.drift.thread import Thread
from tests.bench.drift.corpora import turns_of

BY_WORDS = ["anchor_words", "thread_words", "length", "laughter", "numbers"]
BY_EMBEDDING = ["question", "question_near", "piece", "thread"]
MANNER_SCALE = 2  # beside standardised features, this sets how strongly the embedding's weights are shrunk
STRAYS, STRAY_WEIGHT = 2, 0.35


class _Recorder(Thread):
    """Finds every post off topic, so that one judged on topic all the same is one that a rule protects."""

    def weigh(self, features, manner):
        self.seen = features, manner
        return -9


def examples(maker, threads, chance):
    """The scored replies, and good answers from other threads, which show that a helpful manner is not enough."""
    answers = [(name, post) for name, (_, posts) in threads.items() for post in posts if post["relevant"]]
    for name, (question, posts) in threads.items():
        strays = [
            {"text": post["text"], "relevant": False} for other, post in chance.sample(answers, STRAYS) if other != name
        ]
        judge = _Recorder(maker, DriftOptions())
        judge.aim_at(Subject(document=question))
        for post, turn in zip(posts + strays, turns_of(maker.language, posts + strays), strict=True):
            judge.seen = None
            relevance, _ = judge.hear(turn)
            if judge.seen and post["relevant"] is not None:
                yield name, *judge.seen, relevance >= 0.5, post["relevant"], "id" in post


def fit_posts(rows):
    """The networks by name, and the direction of an answer among embeddings."""
    names, features, manners, protected, labels, real = map(np.array, zip(*rows, strict=True))
    networks, weights = {}, np.where(real, 1, STRAY_WEIGHT)
    variants = {context: [context, *BY_WORDS] for context in CONTEXTS} | {
        "combined": [CONTEXTS[0], *BY_WORDS, *BY_EMBEDDING]
    }
    for variant, inputs in variants.items():
        table = np.array([[row[name] for name in inputs] for row in features])
        mean, spread = table.mean(axis=0), table.std(axis=0)
        table = np.hstack([(table - mean) / spread, *([MANNER_SCALE * manners] if variant == "combined" else [])])
        model = LogisticRegression(C=0.3, max_iter=300)
        held_out = cross_val_predict(
            model,
            table,
            labels,
            groups=names,
            cv=GroupKFold(4),
            method="decision_function",
            params={"sample_weight": weights},
        )
        cuts = np.linspace(-1, 1, 21)
        kappas = [cohen_kappa_score(labels[real], (protected | (held_out > cut))[real]) for cut in cuts]
        cut = cuts[np.convolve(kappas, np.ones(5), "same").argmax()]
        model.fit(table, labels, weights)
        slopes = model.coef_[0, : len(inputs)] / spread
        networks[f"post_{variant}"] = {
            "inputs": inputs,
            "layers": [[slopes[:, None], model.intercept_ - slopes @ mean - cut]],
        }
    return networks, MANNER_SCALE * model.coef_[0, len(inputs) :]
