"""Fits the detector of digressions in talk."""

import re
import warnings
from collections import Counter
from itertools import chain

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import RidgeClassifier
from sklearn.neural_network import MLPClassifier

from monitor.analyzers.drift.anchor import Anchor
from monitor.analyzers.drift.memory import Memory
from monitor.analyzers.drift.posts import own_words
from monitor.analyzers.drift.space import CONTEXTS
from monitor.analyzers.drift.talk import DIGRESSION_WORDS, OPENING_PASSAGES
from tests.bench.drift.corpora import function_of, subject_of

MEMBERS, UNITS = 5, 16
FALSE_SHARE = 0.0013  # of on-topic stretches in the fitting meetings that pass the default level


def common_terms(language, meetings, threads, chats):
    """Each term's rate per million in a source that uses it little, so that no source's subject counts as common."""
    sources = {"chats": [one["text"] for chat in chats for one in chat]}
    sources["forum"] = [own_words(post["text"]) for _, posts in threads.values() for post in posts]
    for name, said in meetings.items():
        sources.setdefault(subject_of(name).replace("Bns", "Bed"), []).extend(one["text"] for one in said)
    counts = [Counter(term for text in texts for term in language.read(text).terms) for texts in sources.values()]
    terms = sorted(set().union(*counts))
    rates = np.sort([np.array([count[term] for term in terms]) * 1e6 / count.total() for count in counts], axis=0)
    middle = np.sqrt(rates[len(rates) // 2] * rates[len(rates) // 2 - 1])
    return {term: round(rate) for term, rate in zip(terms, middle.tolist(), strict=True) if rate > 30}


def casual_terms(language, meetings, chats):
    """Terms of several chats that are at least five times as frequent there as in the meetings' work."""
    in_chats = [[term for one in chat for term in language.read(one["text"]).terms] for chat in chats]
    casual, spread = Counter(chain(*in_chats)), Counter(chain(*map(set, in_chats)))
    said = (one["text"] for one in chain(*meetings.values()) if not function_of(one))
    work = Counter(term for text in said for term in language.read(text).terms)
    scale = 5 * casual.total() / work.total()
    return sorted(term for term in casual if spread[term] >= 3 and casual[term] > scale * (work[term] + 1))


def small_talk_direction(material):
    groups = [
        (0, 0.5, [passage for subject, run in material.work if subject == "ami" for passage in run]),
        (0, 1, [passage for subject, run in material.work if subject != "ami" for passage in run]),
        (1, 0.7, [passage for _, run in material.small_talk for passage in run]),
        (1, 0.7, [passage for chat in material.chats for passage in chat]),
    ]
    rows = [(one.vector, label, weight / len(group)) for label, weight, group in groups for one in group]
    vectors, labels, weights = map(np.array, zip(*rows, strict=True))
    return RidgeClassifier(alpha=0.02).fit(vectors, labels, weights).coef_.ravel()


def _anchored(maker, host, chance):
    """The host under one of the anchors that users give: an agenda, part of one, a title, a document, or nothing."""
    parts, title = host.parts, [host.title] if host.title else []
    kind = chance.choices(["agenda", "part", "title", "document", "opening"], [12, 2, 1, 1, 2])[0]
    if host.subject == "forum":
        # Several threads have nothing in common, so an agenda must name them all.
        kind = "agenda" if len(host.agenda) > 1 else chance.choice(["title", "opening", "opening"])
    if kind == "opening" and len(parts) >= 2 * OPENING_PASSAGES:
        return [part.passage for part in parts[:OPENING_PASSAGES]], parts[OPENING_PASSAGES:]
    if kind == "document":
        return [part.passage for part in parts[::5]], [part for at, part in enumerate(parts) if at % 5]
    lines = {"part": chance.sample(host.agenda, min(3, len(host.agenda))), "title": title or host.agenda[:1]}
    return [maker.whole(line) for line in dict.fromkeys([*lines.get(kind, host.agenda), *title])], parts


def examples(maker, material, host):
    """Features of stretches, each with whether it is a digression. Stretches that hold both kinds are left out."""
    chance = material.chance
    topics, parts = _anchored(maker, host, chance)
    memory = Memory(maker.fitted, Anchor(topics))
    next_digression, sure = max(0, chance.randint(-2, min(20, len(parts) - 1))), 0
    for at, part in enumerate(parts):
        if at == next_digression:
            digression = material.digression(host)
            for length, passage in enumerate(digression):
                yield memory.add(passage), slice(length, length + 1), True
            memory.forget(len(digression))
            next_digression += chance.randint(8, 35)
        sure = 0 if part.function else sure + 1
        yield memory.add(part.passage), slice(sure), False


def _source_of(host):
    return "speech" if host.subject != "forum" else "threads" if len(host.agenda) > 1 else "thread"


def training_table(maker, material):
    hosts = [host for host in material.meetings for _ in range(1 if host.subject == "ami" else 2)]
    hosts += [material.short_meeting(host) for host in hosts]
    hosts += [material.written_meeting() for _ in range(len(material.threads) // 2)]
    hosts += material.written_discussions() * 2
    rows, labels, sources = [], [], []
    for host in hosts:
        for features, stretches, is_digression in examples(maker, material, host):
            rows.append(np.array(list(features.values()), np.float32).T[stretches])
            labels += [is_digression] * len(rows[-1])
            sources += [_source_of(host)] * len(rows[-1])
    return list(features), np.concatenate(rows), np.array(labels), np.array(sources)


def fit_network(names, table, labels, sources, inputs):
    """The mean of a few small networks, as one. Its output is 0 at the level that raises an alert by default."""
    values = table[:, [names.index(name) for name in inputs]]
    mean, spread = values.mean(axis=0), values.std(axis=0) + 1e-6
    values = (values - mean) / spread
    members = []
    for seed in range(MEMBERS):
        rows = labels | (np.random.default_rng(seed).random(len(labels)) < 0.3)
        if inputs != names:  # by words alone, single threads teach that any dense talk with a short past is drift
            rows &= sources != "thread"
        member = MLPClassifier(
            (UNITS,), alpha=0.1, batch_size=512, learning_rate_init=0.004, max_iter=12, random_state=seed
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is intended
            members.append(member.fit(values[rows], labels[rows]))
    first = np.hstack([member.coefs_[0] for member in members])
    first_bias = np.hstack([member.intercepts_[0] for member in members])
    second = np.vstack([member.coefs_[1] for member in members]) / MEMBERS
    judged = ~labels & (sources == "speech") & (table[:, names.index("words")] > np.log(DIGRESSION_WORDS - 0.5))
    level = np.quantile(np.maximum(values[judged] @ first + first_bias, 0) @ second, 1 - FALSE_SHARE)
    first = first / spread[:, None]
    return {"inputs": inputs, "layers": [[first, first_bias - mean @ first], [second, np.array([-level])]]}


def fit_talk(names, table, labels, sources, combined_only):
    by_words = [name for name in names if not re.search("topic|nearest|coherence|(?<!matic)(?<!matic_last)_talk", name)]
    variants = {
        context: [name for name in by_words if name.startswith(context) or not name.startswith(CONTEXTS)]
        for context in ([] if combined_only else CONTEXTS)
    }
    return {
        f"talk_{variant}": fit_network(names, table, labels, sources, inputs)
        for variant, inputs in {"combined": names, **variants}.items()
    }
