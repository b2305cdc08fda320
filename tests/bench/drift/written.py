"""Short meetings in written style, with a three-line agenda. They are model-written and model-labelled.

A file has the title, the agenda, and then on each line the item's index ("-" for a digression) and an utterance.
"""

from dataclasses import dataclass
from pathlib import Path

WORDS_PER_SECOND = 2.5


@dataclass
class Written:
    title: str
    agenda: list[str]
    utterances: list[dict]
    items: list[int | None]

    @property
    def header(self):
        return {"type": "meeting", "title": self.title, "agenda": self.agenda}

    @property
    def digression(self):
        return [one for one, item in zip(self.utterances, self.items, strict=True) if item is None]


def _read(path):
    title, agenda, *lines = path.read_text(encoding="utf-8").splitlines()
    utterances, items, clock = [], [], 0
    for number, line in enumerate(lines):
        item, speaker, text = line.split(" ", 2)
        start, clock = clock, clock + len(text.split()) / WORDS_PER_SECOND + 0.5
        utterances.append({"id": str(number), "speaker": speaker[:-1], "text": text, "start": start, "end": clock})
        items.append(None if item == "-" else int(item))
    return Written(title, agenda.split(" | "), utterances, items)


WRITTEN = {path.stem: _read(path) for path in sorted(Path(__file__).with_name("transcripts").glob("*.txt"))}
