"""Whisper on one short stretch of speech, at a fraction of the cost of its 30-second window."""

import math
import os
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from monitor.errors import BadInput, MonitorError
from monitor.pooling import pooled
from monitor_plugins.speech.audio import RATE, Samples
from monitor_plugins.speech.models import model_folder
from monitor_plugins.speech.options import SpeechOptions

PADDING_SECONDS = 3.5
"""Of silence after the speech. With less, Whisper misses the end and says it all again."""
WIDE_PADDING_SECONDS = 8
DRAFT_PADDING_SECONDS = 1.5
BEAM = 5
TOKENS_A_SECOND, SPARE_TOKENS = 7, 12
MAX_PROMPT_TOKENS = 64
MAX_WORKERS = 8
PRECISION = {"cpu": "int8", "cuda": "auto"}
REPEAT_WORDS = 5
LOOP_TIMES = 3
SILENT_AT = 0.6
NONSENSE_BELOW = -1.7
WORD = re.compile(r"\w+")

_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class _Attempt:
    text: str
    repeats: bool = False
    runs_on: bool = False
    echoes: bool = False
    """Given noise, the model tends to say its context again."""


class Recogniser:
    """Shared by all streams of a process. It keeps nothing of what it has heard."""

    def __init__(self, model: str, device: str, threads: int) -> None:
        from faster_whisper import WhisperModel
        from scipy.sparse import csr_array

        self._workers = min(max(1, (os.cpu_count() or 1) // threads), MAX_WORKERS)
        self._working: list[None] = []
        folder = model_folder(model)
        try:
            self._whisper = WhisperModel(
                str(folder), device, compute_type=PRECISION[device], cpu_threads=threads, num_workers=self._workers
            )
            # A dense product would wake a pool of BLAS threads, which then spin for a fifth of recognition's time.
            self._whisper.feature_extractor.mel_filters = csr_array(self._whisper.feature_extractor.mel_filters)
            self._encode(np.zeros(1, np.float32), 1)  # a missing CUDA library shows only now
        except (RuntimeError, ValueError) as error:
            advice = " A GPU needs NVIDIA's driver and cuBLAS for CUDA 12." if device == "cuda" else ""
            raise MonitorError(f"The speech model {model} cannot run on {device}: {error}.{advice}") from error

    def is_busy(self) -> bool:
        """Whether more work now could hold up another stream."""
        return len(self._working) >= max(1, self._workers - 1)

    def check_language(self, language: str) -> None:
        if language not in (known := self._whisper.supported_languages):
            raise BadInput(f"settings of speech: language: this model knows {', '.join(sorted(known))}, or use auto")

    def detect_language(self, samples: Samples) -> tuple[str, float]:
        """The likeliest language and its probability."""
        if not self._whisper.model.is_multilingual:
            return "en", 1
        token, probability = self._whisper.model.detect_language(self._encode(samples, PADDING_SECONDS))[0][0]
        return token.strip("<|>"), probability

    def transcribe(self, samples: Samples, language: str, context: str = "") -> str:
        """`context` is taken as what was said before. Empty if there are no words."""
        seconds = len(samples) / RATE
        with self._at_work():
            encoded = self._encode(samples, PADDING_SECONDS)
            attempt = self._decode(encoded, seconds, language, context, BEAM)
            if attempt.echoes:
                attempt = self._decode(encoded, seconds, language, "", BEAM)
            if attempt.repeats or attempt.runs_on:
                encoded = self._encode(samples, WIDE_PADDING_SECONDS)
                attempt = self._decode(encoded, seconds, language, "", BEAM)
            if attempt.runs_on:
                attempt = self._decode(encoded, seconds, language, "", BEAM, no_repeat_ngram_size=REPEAT_WORDS)
        return attempt.text

    def draft(self, samples: Samples, language: str, context: str) -> str:
        seconds = len(samples) / RATE
        with self._at_work():
            encoded = self._encode(samples, DRAFT_PADDING_SECONDS)
            attempt = self._decode(encoded, seconds, language, context, 1)
        if attempt.repeats:  # one draft in eight does, and its start is as good as any
            return _before_repeat(attempt.text)
        return "" if attempt.runs_on or attempt.echoes else attempt.text

    @contextmanager
    def _at_work(self) -> Iterator[None]:
        self._working.append(None)  # a list, because appending is atomic
        try:
            yield
        finally:
            self._working.pop()

    def _encode(self, samples: Samples, padding_seconds: float) -> Any:
        # Whole seconds, because the library keeps memory for each length that it has seen.
        padded = np.pad(samples, (0, math.ceil(len(samples) / RATE + padding_seconds) * RATE - len(samples)))
        return self._whisper.encode(self._whisper.feature_extractor(padded, padding=0))

    def _decode(self, encoded: Any, seconds: float, language: str, context: str, beam: int, **search: int) -> _Attempt:
        from faster_whisper.tokenizer import Tokenizer

        tokenizer = Tokenizer(self._whisper.hf_tokenizer, self._whisper.model.is_multilingual, "transcribe", language)
        before = [tokenizer.sot_prev, *tokenizer.encode(f" {context}")[-MAX_PROMPT_TOKENS:]] if context else []
        # Other languages, and above all other scripts, take more tokens for a word.
        limit = int(seconds * TOKENS_A_SECOND * (1 if language == "en" else 3) + SPARE_TOKENS)
        prompt = [*before, *tokenizer.sot_sequence, tokenizer.no_timestamps]
        (result,) = self._whisper.model.generate(
            encoded,
            [prompt],
            beam_size=beam,
            max_length=max(2 * limit, limit + len(prompt)),
            return_scores=True,
            return_no_speech_prob=True,
            **search,
        )
        tokens, score = result.sequences_ids[0], result.scores[0]
        text = tokenizer.decode(tokens).strip()
        if result.no_speech_prob > SILENT_AT or score < NONSENSE_BELOW or not (said := _words(text)):
            return _Attempt("")
        times = max(Counter(_runs(said)).values(), default=1)
        echoes = f" {' '.join(said)} " in f" {' '.join(_words(context))} "
        return _Attempt(text, repeats=times > 1, runs_on=times >= LOOP_TIMES or len(tokens) >= limit, echoes=echoes)


def _words(text: str) -> list[str]:
    return [word.lower() for word in WORD.findall(text)]


def _runs(words: list[str]) -> list[tuple[str, ...]]:
    return [tuple(words[at : at + REPEAT_WORDS]) for at in range(len(words) - REPEAT_WORDS + 1)]


def _before_repeat(text: str) -> str:
    runs = _runs(_words(text))
    starts = (word.start() for word in WORD.finditer(text))
    return text[: next(start for at, start in enumerate(starts) if runs[at] in runs[:at])].rstrip()


def load_recogniser(options: SpeechOptions) -> Recogniser:
    with _loading:
        return _load(options.model, options.device, options.threads)


@cache
def _load(model: str, device: str, threads: int) -> Recogniser:
    return pooled(Recogniser, model, device, threads, uses_gpu=device != "cpu")
