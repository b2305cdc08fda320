"""The public corpora as conversations, and embeddings that are computed once."""

import pickle
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import orjson
from platformdirs import user_cache_path

from monitor.analyzer import Turn
from monitor.language import Language
from monitor.settings import Settings
from tests.bench.common import load_events

AMI_TITLE = "Designing a new television remote control"
SMALL_TALK = ("chitchat", "opening", "closing")


class CachedLanguage(Language):
    """The default model, with every vector kept on disk between runs."""

    def __init__(self):
        super().__init__(Settings().model)
        self._file = user_cache_path("meeting-monitor", ensure_exists=True) / f"drift-{self.embedder.version}.pickle"
        self._vectors = pickle.loads(self._file.read_bytes()) if self._file.exists() else {}
        self._saved = len(self._vectors)
        self.embed = self._embed

    def _embed(self, text):
        if text not in self._vectors:
            self._vectors[text] = self.embedder.embed(text)
        return self._vectors[text]

    def save(self):
        if len(self._vectors) > self._saved:
            self._file.write_bytes(pickle.dumps(self._vectors))
            self._saved = len(self._vectors)


def corpus_of(name):
    return "icsi" if name.startswith("B") else "ami"


def subject_of(name):
    """ICSI's research groups each have a subject, and all AMI teams share one."""
    return {"Bed": "Bed", "Bro": "Bro", "Bns": "Bns"}.get(name[:3], "Bmr") if name.startswith("B") else "ami"


def fold_of(name):
    """One of three folds. A series of meetings, with its speakers, lies in one."""
    return {"Bmr": 0, "Bro": 1}.get(subject_of(name), 2) if name.startswith("B") else int(name[2:6]) % 3


@dataclass
class Corpora:
    folder: Path

    def labels(self, name):
        return orjson.loads((self.folder / name / "labels.json").read_bytes())

    def evaluation(self, name):
        """Each conversation's events, its header first."""
        return {path.stem: load_events(path) for path in sorted((self.folder / name).glob("*.jsonl"))}

    @cached_property
    def meetings(self):
        """The AMI and ICSI meetings that the drift set does not use, without any utterance that it has planted."""
        drift, labels = self.evaluation("drift"), self.labels("drift")
        planted = {
            phrase
            for name, events in drift.items()
            for span in labels[name]["spans"]
            if span["kind"] != "unscored"
            for utterance in events[1 + span["first"] : 2 + span["last"]]
            for phrase in _phrases(utterance["text"])
        }
        meetings = {}
        for path in sorted([*self.folder.glob("meetings/ami/*.gz"), *self.folder.glob("meetings/icsi/*.gz")]):
            if (name := path.name.split(".")[0]) not in drift:
                said = [{**one, "text": one["text"].replace("_", "")} for one in load_events(path)]
                meetings[name] = _without(said, planted)
        return meetings

    @cached_property
    def chats(self):
        return [chat["utterances"] for chat in load_events(self.folder / "smalltalk.jsonl.gz")]

    @cached_property
    def threads(self):
        """Each thread's question and replies. A reply's `relevant` is None where the set does not score it."""
        labels = self.labels("forum")
        return {
            name: (header["anchor"], [{**post, "relevant": labels[name].get(post["id"])} for post in posts])
            for name, (header, *posts) in self.evaluation("forum").items()
        }


def _phrases(text, length=7):
    words = re.findall(r"[a-z']+", text.lower())
    return {tuple(words[at : at + length]) for at in range(len(words) - length + 1)}


def _without(said, planted, margin=8):
    """Short utterances cannot be recognised, so those around a recognised one go too."""
    found = [at for at, one in enumerate(said) if not planted.isdisjoint(_phrases(one["text"]))]
    near = {at + offset for at in found for offset in range(-margin, margin + 1)}
    return [one for at, one in enumerate(said) if at not in near]


def function_of(utterance):
    """What the corpus's annotators call talk that belongs to no topic, or None."""
    topic = utterance.get("topic")
    return utterance.get("functional") or (topic if topic in SMALL_TALK else None if topic else "unlabelled")


def turns_of(language, utterances):
    """Utterances as analyzers see them, without the cost of validating and logging them."""
    now = None
    for at, one in enumerate(utterances):
        text, start, end = language.read(one["text"]), one.get("start"), one.get("end")
        now = None if end is None else max(end, now or 0)
        yield Turn(one.get("id", str(at)), one.get("speaker"), text, start, end, now, 0, one.get("reply_to"))
