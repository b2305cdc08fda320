"""Figures on forum threads. The shipped weights are fitted on them, so every figure is cross-validated by thread."""

import random
from statistics import median

import orjson

from monitor.analyzers.drift import Drift
from monitor.analyzers.drift.fitted import FILE, Fitted
from monitor.analyzers.drift.space import CONTEXTS
from tests.bench import score
from tests.bench.common import report
from tests.bench.drift import fit, paper
from tests.bench.drift.meetings import agreement
from tests.bench.drift.run import analyse

FOLDS = 5
HOST_POSTS, STRAY_POSTS = 6, 5


def _fold(name):
    return int(name[1:]) % FOLDS


class Threads:
    def __init__(self, corpora, language):
        self.language, self.threads = language, corpora.threads
        self.events, self.labels = corpora.evaluation("forum"), corpora.labels("forum")
        shipped = orjson.loads(FILE.read_bytes())
        examples = fit.post_examples(language, shipped, self.threads)
        self.fitted = [
            Fitted(fit.with_posts(shipped, [row for row in examples if _fold(row[0]) != fold])) for fold in range(FOLDS)
        ]

    def run(self, name, events, **options):
        return analyse(self.language, self.fitted[_fold(name)], events, [Drift], **options)

    def show(self, name, results):
        figures = score.forum(results, self.labels, None)
        pairs = [
            (self.labels[thread][row["id"]], bool(row["on_topic"]))
            for thread, result in results.items()
            for row in result["utterances"]
            if row["id"] in self.labels[thread]
        ]
        print(f"posts, {name}: AUC {figures['auc']:.3f}, {agreement(*zip(*pairs, strict=True))}", flush=True)
        return figures

    def posts(self):
        figures = self.show("default", {name: self.run(name, events) for name, events in self.events.items()})
        report("forum AUC", figures["auc"], at_least=0.82)
        report("forum kappa", figures["kappa"], at_least=0.48)
        by_paper = {name: paper.results(self.language, events) for name, events in self.events.items()}
        for context in CONTEXTS:
            options = {"method": "random-indexing", "context": context}
            self.show(
                f"no model, {context}", {name: self.run(name, one, **options) for name, one in self.events.items()}
            )
            self.show(f"the paper, {context}", {name: result[context] for name, result in by_paper.items()})

    def alerts(self):
        """A thread's good replies, alone and with those of another thread of its fold spliced in."""
        good = {name: [post["text"] for post in posts if post["relevant"]] for name, (_, posts) in self.threads.items()}
        for level in ("low", "normal", "high"):
            chance, delays, errors, false, clean, total = random.Random(0), [], [], 0, 0, 0
            for name in (name for name in good if len(good[name]) >= HOST_POSTS):
                false, clean = false + len(self._alerts(name, good[name], level)), clean + len(good[name])
                donors = [other for other in good if other != name and len(good[other]) >= STRAY_POSTS]
                for donor in chance.sample([other for other in donors if _fold(other) == _fold(name)], 3):
                    at, total = chance.randint(2, len(good[name]) - 2), total + 1
                    alerts = self._alerts(name, [*good[name][:at], *good[donor][:STRAY_POSTS], *good[name][at:]], level)
                    for alert in [alert for alert in alerts if at <= alert["fired"] < at + STRAY_POSTS][:1]:
                        delays.append(alert["fired"] - at + 1)
                        errors.append(abs(int(alert["evidence"][0]) - at))
            print(
                f"threads, {level}: caught {len(delays)}/{total}, at stray post {median(delays):g} (median), "
                f"start exact in {errors.count(0)}; {false} false in {clean} good replies",
                flush=True,
            )

    def _alerts(self, name, texts, level):
        return self.run(name, [self.events[name][0], *({"text": text} for text in texts)], sensitivity=level)["alerts"]
