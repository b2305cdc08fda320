"""How alike the same talk scores when it is cut as Zoom, Whisper or a typist would cut it. The cuts are simulated."""

import re
from itertools import groupby
from pathlib import Path
from statistics import median

import numpy as np

from monitor.analyzers.overload import meeting_features
from tests.bench.overload.alerts import analyse
from tests.bench.overload.corpus import read_meeting, split_corpora, turns_of

FEATURE_UNITS = 400


def joined(rows):
    text = " ".join(row["text"] for row in rows)
    return {**rows[0], "text": text, "end": max(row["end"] for row in rows)}


def grouped(rows, longest_seconds, longest_pause):
    pieces = []
    for _, (first, *rest) in groupby(rows, key=lambda row: row["speaker"]):
        pieces.append([first])
        for row in rest:
            too_long = row["end"] - pieces[-1][0]["start"] > longest_seconds
            if too_long or row["start"] - pieces[-1][-1]["end"] > longest_pause:
                pieces.append([])
            pieces[-1].append(row)
    return [joined(piece) for piece in pieces]


def timed_words(rows):
    for row in rows:
        words = row["text"].split()
        times = np.linspace(row["start"], row["end"], len(words) + 1).tolist()
        yield from ({**row, "text": word, "start": times[i], "end": times[i + 1]} for i, word in enumerate(words))


def whisper_segments(rows):
    """At most seven seconds each, cut with no regard for sentences."""
    return grouped(timed_words(rows), 7, 1)


FORMATS = {
    "Zoom cues": lambda rows: grouped(rows, 20, 2),
    "Whisper segments": whisper_segments,
    "Whole turns": lambda rows: grouped(rows, 3600, 10),
    "Segments without punctuation": lambda rows: [
        {**row, "text": re.sub(r"[.,?!]", "", row["text"])} for row in whisper_segments(rows)
    ],
}


def risk_at(rows, times):
    scored = [row for row in analyse(rows)["utterances"] if row["overload_risk"] is not None]
    ends = np.maximum.accumulate([row["end"] for row in scored])
    return np.interp(times, ends, [row["overload_risk"] for row in scored])


def feature_gap(one, other):
    return median(abs(other[name] / one[name] - 1) for name in one if name.startswith("mean") and one[name])


def main(data: Path) -> None:
    meetings = [read_meeting(path) for path in split_corpora(data)[1][::8]]
    times = [np.arange(rows[0]["start"] + 240, rows[-1]["start"], 30) for rows in meetings]
    risks = np.concatenate([risk_at(rows, at) for rows, at in zip(meetings, times, strict=True)])
    features = [meeting_features(turns_of(rows[:FEATURE_UNITS])) for rows in meetings]
    print(f"Against dialogue acts, in {len(meetings)} meetings:")
    for name, cut in FORMATS.items():
        other = np.concatenate([risk_at(cut(rows), at) for rows, at in zip(meetings, times, strict=True)])
        recut = [turns_of(cut(rows[:FEATURE_UNITS])) for rows in meetings]
        split, whole = (
            median(
                feature_gap(one, meeting_features(turns, split=how)) for one, turns in zip(features, recut, strict=True)
            )
            for how in (None, False)
        )
        print(
            f"  {name}: risk r = {np.corrcoef(risks, other)[0, 1]:.2f}, mean gap {np.abs(risks - other).mean():.3f}; "
            f"median gap in the mean_ features {split:.1%} ({whole:.1%} unsplit)"
        )
