"""How well voices are told apart. Run by itself, it fits SPREAD and compares thresholds on the tuning clips."""

import random
from collections import Counter, defaultdict
from itertools import combinations, product
from unittest.mock import patch

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import roc_curve

from monitor_plugins.speech import voices
from monitor_plugins.speech.audio import from_pcm
from monitor_plugins.speech.segmenter import Segmenter
from monitor_plugins.speech.voiceprint import voiceprint
from tests.bench.common import arguments, report
from tests.bench.speech.clips import joined, load_clips

PURE_SHARE = 0.8
ENROLLED_CLIPS = 2


def stretches(clip):
    """Each stretch that the product would cut, with how long each speaker talks in it."""
    for stretch in Segmenter().feed(from_pcm(joined([clip]).pcm)):
        talk = Counter()
        for one in clip.said:
            talk[one.speaker] += max(0, min(one.end, stretch.end) - max(one.start, stretch.start))
        if talk.total():
            yield stretch, +talk


def pure_stretches(recordings):
    """(recording, speaker, samples) where one person does nearly all the talking."""
    for name, heard in recordings.items():
        for stretch, talk in heard:
            speaker, seconds = talk.most_common(1)[0]
            if seconds >= max(PURE_SHARE * talk.total(), voices.MIN_SECONDS):
                yield name, speaker, stretch.samples


def equal_error_rate(recordings):
    heard = [(name, speaker, voices.Voice.of(samples)) for name, speaker, samples in pure_stretches(recordings)]
    pairs = [(a[1] == b[1], -a[2].distance(b[2])) for a, b in combinations(heard, 2) if a[0] == b[0]]
    false, true, _ = roc_curve(*zip(*pairs, strict=True))
    return 100 * np.maximum(false, 1 - true).min()


def attribute(conversations):
    """Per cent of the talk that gets a speaker, and per cent of that which gets the right one."""
    total = named = right = 0
    for heard, enrolments in conversations:
        found, table = voices.Voices("Speaker"), defaultdict(Counter)
        for speaker, pieces in enrolments.items():
            found.enrol(speaker, pieces)
        for stretch, talk in heard:
            total += talk.total()
            if name := found.identify(stretch.samples):
                table[name].update(talk)
                named += talk.total()
        if enrolments:
            right += sum(talk[name] for name, talk in table.items())
        elif table:
            speakers = sorted({speaker for talk in table.values() for speaker in talk})
            seconds = np.array([[talk[speaker] for speaker in speakers] for talk in table.values()])
            right += seconds[linear_sum_assignment(-seconds)].sum()
    return 100 * named / total, 100 * right / named if named else np.nan


def readers_in_turn(by_reader, enrol):
    """Every group of two or more readers, their clips shuffled."""
    for size in range(2, len(by_reader) + 1):
        for group in combinations(by_reader, size):
            clips = [clip for reader in group for clip in by_reader[reader][ENROLLED_CLIPS:]]
            random.Random(0).shuffle(clips)
            samples = {r: [one.samples for clip in by_reader[r][:ENROLLED_CLIPS] for one, _ in clip] for r in group}
            yield [one for clip in clips for one in clip], samples if enrol else {}


def load(data, tuning):
    by_reader = defaultdict(list)
    for clip in load_clips(data, "read", tuning):
        by_reader[clip.said[0].speaker].append(list(stretches(clip)))
    return by_reader, {clip.name: list(stretches(clip)) for clip in load_clips(data, "meeting", tuning)}


def as_one_recording(by_reader):
    return {"read": [one for clips in by_reader.values() for clip in clips for one in clip]}


def trials(by_reader, meetings):
    return {
        "read": list(readers_in_turn(by_reader, enrol=False)),
        "read, enrolled": list(readers_in_turn(by_reader, enrol=True)),
        "meeting": [(heard, {}) for heard in meetings.values()],
    }


def measure(data):
    by_reader, meetings = load(data, tuning=False)
    report("voices, read: equal-error rate", equal_error_rate(as_one_recording(by_reader)), "%")
    report("voices, meeting: equal-error rate", equal_error_rate(meetings), "%")
    for name, conversations in trials(by_reader, meetings).items():
        named, right = attribute(conversations)
        report(f"voices, {name}: talk given a speaker", named, "%")
        report(f"voices, {name}: of that, the right one", right, "%")


def fit(data):
    by_reader, meetings = load(data, tuning=True)
    prints = defaultdict(list)
    for name, speaker, samples in pure_stretches(as_one_recording(by_reader) | meetings):
        prints[name, speaker].append(voiceprint(samples))
    squares = sum(np.var(rows, axis=0) * len(rows) for rows in prints.values())
    spread = np.sqrt(squares / sum(len(rows) - 1 for rows in prints.values()))
    print("SPREAD =", [round(float(value), 2) for value in spread])
    conversations = trials(by_reader, meetings)
    for same, new, clearer in product((1.3, 1.6, 2.0), (2.0, 2.4, 3.0), (1.3, 1.6)):
        with patch.multiple(voices, SPREAD=spread, SAME_BELOW=same, NEW_ABOVE=new, CLEARER_BY=clearer):
            print(same, new, clearer, {name: np.round(attribute(one)).tolist() for name, one in conversations.items()})


if __name__ == "__main__":
    fit(arguments(__doc__).parse_args().data)
