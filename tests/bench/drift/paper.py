"""The paper's own method: a space trained on the anchor alone, and relevance at a cosine of 0.1 or more."""

import numpy as np

from monitor.analyzers.drift.space import CONTEXTS, encode, meaning
from tests.bench.score import drift

RELEVANT = 0.1
WINDOW_WORDS = 30  # an utterance is too short to judge alone


def results(language, events):
    """A result for each context. A post is judged alone, and an utterance with the words just before it."""
    header, *said = events
    about = " ".join([header.get("title", ""), header.get("anchor", ""), *header.get("agenda", [])])
    anchor = encode(language.read(about).terms)
    target = meaning(anchor, np.ones(len(anchor)), [])
    window, cosines = encode([]), [np.zeros(2)]
    for one in said:
        words = encode(language.read(one["text"]).terms)
        window = words if header.get("kind") == "forum" else np.append(window, words)[-WINDOW_WORDS:]
        if len(words):
            cosines.append((meaning(window, np.ones(len(window)), [anchor]) * target).sum(axis=1))
        else:
            cosines.append(cosines[-1] * bool(len(window)))
    return {
        context: {
            "utterances": [
                {"id": one["id"], "relevance": cosine, "on_topic": cosine >= RELEVANT}
                for one, cosine in zip(said, column.tolist(), strict=True)
            ]
        }
        for context, column in zip(CONTEXTS, np.array(cosines[1:]).reshape(-1, 2).T, strict=True)
    }


def _alerts(result, said, level, seconds):
    began, raised = None, False
    for row, one in zip(result["utterances"], said, strict=True):
        if row["relevance"] >= level:
            began, raised = None, False
        elif began is None:
            began = one["start"]
        elif not raised and one["end"] - began >= seconds:
            raised = True
            yield {"kind": "drift", "utterance": row["id"]}


def best_alerts(by_name, meetings, labels, folder):
    """The paper has no alerts. This gives it the level and persistence that do best, chosen on these very meetings."""
    trials = []
    for level in (0, 0.02, RELEVANT):
        for seconds in (30, 50, 70, 100):
            alerted = {
                name: {**result, "alerts": list(_alerts(result, meetings[name][1:], level, seconds))}
                for name, result in by_name.items()
            }
            trials.append(drift(alerted, labels, folder))
    return max(trials, key=lambda trial: (-max(1, trial["false_alerts_per_hour"]), trial["caught"]))
