"""Sentence embeddings from a MiniLM-style ONNX model."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from monitor.errors import MonitorError
from monitor.shared import Shared

Vector = NDArray[np.float32]

TOKENIZER_FILE = "tokenizer.json"
WEIGHTS_FILE = "onnx/model_quantized.onnx"
PIECE_TOKENS = 128  # the length that MiniLM was trained on


class Embedder(Shared):
    """Embeds one text at a time: in a batch, the int8 model's output depends on the other texts."""

    def __init__(self, tokenizer: Path, weights: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(PIECE_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # more threads spin, and utterances are too short to gain
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        with weights.open("rb") as file:
            self.version = hashlib.file_digest(file, "sha256").hexdigest()[:16]

    def embed(self, text: str) -> Vector:
        """A unit vector. A text past the model's length is embedded whole, piece by piece."""
        encoding = self._tokenizer.encode(text)
        total = np.add.reduce([self._sum_tokens(piece.ids) for piece in (encoding, *encoding.overflowing)])
        vector: Vector = total / np.linalg.norm(total)
        return vector

    def _sum_tokens(self, token_ids: list[int]) -> Vector:
        ids = np.array([token_ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        total: Vector = self._session.run(None, inputs)[0][0].sum(axis=0)
        return total


@cache
def load_embedder(model: str) -> Embedder:
    """`model` is a folder, or the name of a Hugging Face repository, which is downloaded once."""
    return Embedder(model_file(model, TOKENIZER_FILE), model_file(model, WEIGHTS_FILE))


def model_file(model: str, name: str) -> Path:
    """The file `name` of a model's folder or repository. A cached file costs no request."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        if not (folder / name).is_file():
            raise MonitorError(f"The model folder {folder} has no {name}.")
        return folder / name

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(model, name))
    except Exception as error:  # the hub's client raises its own, httpx's and the file system's errors
        raise MonitorError(
            f"{model} is not a folder, and {name} could not be downloaded from it ({type(error).__name__}). "
            "Check the name and the network, or name a folder that holds the model."
        ) from error
