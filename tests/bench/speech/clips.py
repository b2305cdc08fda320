"""The speech clips, split into those that were tuned on and those that were not, and their scoring."""

import json
from dataclasses import dataclass, replace

import jiwer
from whisper_normalizer.english import EnglishTextNormalizer

from monitor_plugins.speech.audio import BYTES_A_SECOND, RATE, from_pcm
from monitor_plugins.speech.media import read_pcm
from tests.bench.common import load_events

TUNED_ON = ("1688", "2033", "367", "EN2001a", "EN2001b", "EN2002a", "EN2003a", "EN2006a")
GAP_SECONDS = 1.5
TIMED_WORDS = 3

normalise = EnglishTextNormalizer()


@dataclass(frozen=True)
class Said:
    speaker: str
    text: str
    start: float
    end: float


@dataclass(frozen=True)
class Clip:
    name: str
    pcm: bytes
    said: list[Said]

    @property
    def words(self):
        return sum(len(one.text.split()) for one in self.said)

    @property
    def seconds(self):
        return len(self.pcm) / BYTES_A_SECOND


def load_clips(data, kind, tuning=False):
    """`kind` is read or meeting."""
    folder = data / "speech" / kind
    paths = [path for path in sorted(folder.glob("*.flac")) if path.name.startswith(TUNED_ON) == tuning]
    return [(_read_clip if kind == "read" else _meeting_clip)(path, b"".join(read_pcm(path))) for path in paths]


def _read_clip(path, pcm):
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    spans = get_speech_timestamps(from_pcm(pcm), VadOptions(speech_pad_ms=0, min_silence_duration_ms=100))
    text = json.loads((path.parent / "text.json").read_text())[path.stem]
    return Clip(
        path.stem, pcm, [Said(path.stem.split("-")[0], text, spans[0]["start"] / RATE, spans[-1]["end"] / RATE)]
    )


def _meeting_clip(path, pcm):
    said = [Said(**row) for row in load_events(path.with_suffix(".jsonl"))]
    return Clip(path.stem, pcm, sorted(said, key=lambda one: one.start))


def joined(clips):
    """One after another, with a pause after each."""
    pcm, said = b"", []
    for clip in clips:
        offset = len(pcm) / BYTES_A_SECOND
        said += [replace(one, start=one.start + offset, end=one.end + offset) for one in clip.said]
        pcm += clip.pcm + bytes(int(GAP_SECONDS * BYTES_A_SECOND))
    return Clip("joined", pcm, said)


def word_errors(clip, texts):
    """In per cent, with Whisper's English normaliser."""
    return 100 * jiwer.wer(normalise(" ".join(one.text for one in clip.said)), normalise(" ".join(texts)))


def latencies(clip, timed_texts):
    """From the end of each reference utterance to the final text that holds its last word, where that is right."""
    reference, ends = [], {}
    for one in clip.said:
        words = normalise(one.text).split()
        reference += words
        if len(words) >= TIMED_WORDS:
            ends[len(reference) - 1] = one.end
    heard = [(word, time) for time, text in timed_texts for word in normalise(text).split()]
    (alignment,) = jiwer.process_words(" ".join(reference), " ".join(word for word, _ in heard)).alignments
    return [
        heard[chunk.hyp_start_idx + index - chunk.ref_start_idx][1] - end
        for chunk in alignment
        for index, end in ends.items()
        if chunk.type == "equal" and chunk.ref_start_idx <= index < chunk.ref_end_idx
    ]
