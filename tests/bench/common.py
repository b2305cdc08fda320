"""What the benchmarks share."""

import argparse
import gzip
import json
import time
from pathlib import Path

import numpy as np

from monitor import Settings


def arguments(description):
    """A parser with `--data`, the folder of public corpora and evaluation sets."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora and evaluation sets")
    return parser


def load_events(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def long_meeting(data, hours):
    """A header and so many hours of ICSI meetings, end to end, under their joined agendas' first items."""
    agenda, utterances, offset = [], [], 0
    for path in sorted((data / "drift").glob("B*.jsonl")):
        header, *said = load_events(path)
        agenda += header["agenda"][:2]
        for one in said:
            if offset + one["end"] > hours * 3600:
                return [{"type": "meeting", "agenda": agenda}, *utterances]
            times = {"start": round(offset + one["start"], 2), "end": round(offset + one["end"], 2)}
            utterances.append({**one, **times, "id": str(len(utterances))})
        offset = utterances[-1]["end"]
    raise SystemExit(f"There are fewer than {hours} hours of meetings in {data}.")


def cpu_seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def percentile(values, rank):
    return float(np.percentile(values, rank))


def report(name, value, unit="", at_most=None, at_least=None):
    """Print one figure, and how it stands to its target."""
    verdict = ""
    if at_most is not None:
        verdict = f"target at most {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    if at_least is not None:
        verdict = f"target at least {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    print(f"{name:<64}{value:>10.4g} {unit:<8}{verdict}".rstrip(), flush=True)


def bare_embedding_seconds(texts):
    """CPU time that onnxruntime alone needs for each text, singly and on one thread. Tokenising is left out."""
    import onnxruntime
    from tokenizers import Tokenizer

    from monitor.language.embedding import TOKENIZER_FILE, WEIGHTS_FILE, model_file

    tokenizer = Tokenizer.from_file(str(model_file(Settings().model, TOKENIZER_FILE)))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model_file(Settings().model, WEIGHTS_FILE), options)
    inputs = [
        {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        for ids in (np.array([tokenizer.encode(text).ids]) for text in texts)
    ]
    return cpu_seconds(lambda: [session.run(None, one)[0].shape for one in inputs]) / len(texts)
