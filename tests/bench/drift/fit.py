"""Rebuilds monitor/analyzers/drift/fitted.json. It sees no meeting of the drift set, and none of its digressions."""

import random

import numpy as np
import orjson

from monitor.analyzers.drift.fitted import FILE, Fitted
from monitor.analyzers.drift.passages import PassageMaker
from tests.bench.common import arguments
from tests.bench.drift import fit_items, fit_posts, fit_talk
from tests.bench.drift.corpora import CachedLanguage, Corpora
from tests.bench.drift.splicing import Material

CREDIT = (
    "Fitted on the AMI (Carletta et al. 2005) and ICSI (Janin et al. 2003) meetings, both CC BY 4.0; "
    "SemEval-2015 Task 3 (Nakov et al. 2015); and TIAGE (Xie et al. 2021)."
)


def with_talk(language, meetings, threads, chats, combined_only=False):
    """The numbers for finding digressions and following an agenda."""
    common = fit_talk.common_terms(language, meetings, threads, chats)
    data = {
        "credit": CREDIT,
        "model": language.embedder.version,
        "per_million": common,
        "casual": fit_talk.casual_terms(language, meetings, chats),
        "directions": {},
        "networks": {},
    }
    material = Material(PassageMaker(language, Fitted(data)), meetings, threads, chats)
    data["directions"]["small_talk"] = fit_talk.small_talk_direction(material)
    maker = PassageMaker(language, Fitted(data))
    data["networks"] = fit_talk.fit_talk(*fit_talk.training_table(maker, material), combined_only)
    paces = fit_items.training_meetings(maker, meetings, threads, random.Random(0))
    for name, embeds in [("items", True), ("items_by_words", False)][: 1 if combined_only else None]:
        data["directions"][name] = np.array([fit_items.fit_items(pace, embeds) for pace in paces])
    return data


def with_posts(data, examples):
    networks, answer = fit_posts.fit_posts(examples)
    return {**data, "directions": {**data["directions"], "answer": answer}, "networks": data["networks"] | networks}


def post_examples(language, data, threads):
    return list(fit_posts.examples(PassageMaker(language, Fitted(data)), threads, random.Random(0)))


def write(data):
    text = orjson.dumps(data, default=lambda array: array.astype(float).round(4).tolist())
    FILE.write_bytes(text.replace(b'],"', b'],\n"').replace(b'},"', b'},\n"') + b"\n")


if __name__ == "__main__":
    corpora, language = Corpora(arguments(__doc__).parse_args().data), CachedLanguage()
    data = with_talk(language, corpora.meetings, corpora.threads, corpora.chats)
    write(with_posts(data, post_examples(language, data, corpora.threads)))
    language.save()
