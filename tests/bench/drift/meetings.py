"""Figures on meetings."""

import random
from bisect import bisect
from statistics import median

import numpy as np
from sklearn.metrics import cohen_kappa_score

from monitor.analyzers.drift import Drift
from monitor.language import Language
from monitor.settings import Settings
from tests.bench import score
from tests.bench.common import cpu_seconds, report
from tests.bench.drift import paper
from tests.bench.drift.run import analyse
from tests.bench.drift.written import WRITTEN

GARBLED_SHARE = 0.15
NO_MODEL = Language("none")


def agreement(truth, verdicts):
    """Holsti's coefficient, for two coders of the same items, is the share on which they agree."""
    return f"kappa {cohen_kappa_score(truth, verdicts):.2f}, Holsti {np.mean(np.equal(truth, verdicts)):.2f}"


def _utterance_agreement(results, labels):
    pairs = []
    for name, result in results.items():
        kinds = {at: span["kind"] for span in labels[name]["spans"] for at in range(span["first"], span["last"] + 1)}
        rows = ((kinds.get(at), row["on_topic"]) for at, row in enumerate(result["utterances"]))
        pairs += [(kind is None, verdict) for kind, verdict in rows if kind != "unscored" and verdict is not None]
    return agreement(*zip(*pairs, strict=True))


def _line(name, figures, more):
    parts = ", ".join(f"{key[7:]} {value}" for key, value in figures.items() if key.startswith("caught_"))
    print(
        f"{name}: caught {figures['caught']:.0%} ({parts}), {figures['false_alerts_per_hour']:.2f} false an hour, "
        f"delay {figures['median_delay_seconds'] or 0:.0f} s, agenda {figures['agenda_accuracy']:.3f}, {more}",
        flush=True,
    )


class Meetings:
    def __init__(self, corpora, language):
        self.language, self.folder = language, corpora.folder / "drift"
        self.events, self.labels = corpora.evaluation("drift"), corpora.labels("drift")
        self._words = sorted(
            {word for _, *said in self.events.values() for one in said for word in one["text"].split()}
        )

    def run(self, fitted=None, names=None, change=lambda name, events: events, **how):
        return {
            name: analyse(self.language, fitted, change(name, self.events[name]), **how)
            for name in names or self.events
        }

    def show(self, name, results):
        figures = score.drift(results, {name: self.labels[name] for name in results}, self.folder)
        _line(name, figures, _utterance_agreement(results, self.labels))
        return figures

    def defaults(self):
        results = self.run()
        figures = self.show("default", results)
        report("digressions caught", figures["caught"], at_least=0.65)
        report("false alerts an hour", figures["false_alerts_per_hour"], at_most=1)
        report("median delay", figures["median_delay_seconds"], "s", at_most=45)
        report("agenda accuracy", figures["agenda_accuracy"], at_least=0.65)
        starts, ends = [], []
        for name, result in results.items():
            said = self.events[name][1:]
            for span in (span for span in self.labels[name]["spans"] if span["kind"] != "unscored"):
                for alert in (alert for alert in result["alerts"] if span["first"] <= alert["fired"] <= span["last"]):
                    starts.append(abs(said[int(alert["evidence"][0])]["start"] - said[span["first"]]["start"]))
                    ends.append(said[alert["cleared"] or -1]["end"] - said[span["last"]]["end"])
        report("median error in where a digression began", median(starts), "s")
        report("median time from its end to the alert's clearing", median(ends), "s")

    def sensitivities(self):
        for level in ("low", "high"):
            self.show(f"sensitivity {level}", self.run(analyzers=[Drift], sensitivity=level))

    def random_indexing(self):
        self.show("no model, syntagmatic", {name: analyse(NO_MODEL, None, one) for name, one in self.events.items()})
        self.show(
            "no model, paradigmatic", self.run(analyzers=[Drift], method="random-indexing", context="paradigmatic")
        )

    def the_paper(self):
        both = {name: paper.results(self.language, events) for name, events in self.events.items()}
        for context in ("syntagmatic", "paradigmatic"):
            results = {name: result[context] for name, result in both.items()}
            figures = paper.best_alerts(results, self.events, self.labels, self.folder)
            _line(f"the paper, {context}", figures, _utterance_agreement(results, self.labels))

    def anchors(self):
        self.show("three-line agenda", self.run(change=self._three_lines, analyzers=[Drift]))
        self.show("no agenda or title", self.run(change=lambda _, events: [{}, *events[1:]], analyzers=[Drift]))

    def garbled(self):
        self.show(f"{GARBLED_SHARE:.0%} of words garbled", self.run(change=self._garbled))

    def written(self):
        for name, language in {"written": self.language, "written, no model": NO_MODEL}.items():
            caught = false = 0
            right = []
            for one in WRITTEN.values():
                result = analyse(language, None, [one.header, *one.utterances])
                inside = [one.items[alert["fired"]] is None for alert in result["alerts"]]
                caught, false = caught + any(inside), false + len(inside) - any(inside)
                pairs = zip(result["utterances"], one.items, strict=True)
                right += [row["agenda_item"] == item for row, item in pairs if item is not None]
            total = sum(bool(one.digression) for one in WRITTEN.values())
            print(f"{name}: caught {caught}/{total}, {false} false, agenda {np.mean(right):.2f}", flush=True)

    def cost(self):
        """Both analyzers with no cache, against embedding each utterance, in CPU time."""
        events, fresh = self.events["Bmr011"], Language(Settings().model)
        ours = cpu_seconds(lambda: analyse(fresh, None, events))
        bare = cpu_seconds(lambda: [fresh.embedder.embed(one["text"]) for one in events[1:]])
        report("drift and agenda, an utterance", 1000 * ours / len(events), "ms")
        report("the same, against bare embedding", ours / bare, "x")

    def _three_lines(self, name, events):
        """Only the three longest topics are on the agenda. Talk on the others still counts as on topic."""
        header, *said = events
        lengths = np.zeros(len(header["agenda"]))
        for run in self.labels[name]["agenda"]:
            lengths[run["item"]] += run["last"] - run["first"] + 1
        return [{**header, "agenda": [header["agenda"][at] for at in sorted(np.argsort(-lengths)[:3])]}, *said]

    def _garbled(self, name, events):
        """Of the errors, 60% put a word of like spelling in a word's place, 25% drop it and 15% add one."""
        chance, (header, *said) = random.Random(name), events

        def heard(word):
            if chance.random() >= GARBLED_SHARE:
                return word
            alike = self._words[
                (bisect(self._words, word) + chance.choice([-1, 1]) * chance.randint(3, 25)) % len(self._words)
            ]
            return chance.choices([alike, "", f"{word} {alike}"], [60, 25, 15])[0]

        return [header, *({**one, "text": " ".join(map(heard, one["text"].split()))} for one in said)]
