"""Finds a Whisper model for CTranslate2, converting a Transformers checkpoint once, without torch."""

import hashlib
import json
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from monitor.errors import MonitorError
from monitor.language.embedding import model_file

SIZES = ("tiny", "base", "small", "medium", "large-v3", "large-v3-turbo", "tiny.en", "base.en", "small.en", "medium.en")
CHECKPOINT_FILES = ("model.safetensors", "generation_config.json", "preprocessor_config.json")
TIMESTAMP_SECONDS = 0.02


def model_folder(model: str) -> Path:
    """`model` is a size, a folder or a Hugging Face repository, in either the Transformers or CTranslate2 format."""
    if model in SIZES:
        model = f"openai/whisper-{model}"
    config = model_file(model, "config.json")
    model_file(model, "tokenizer.json")
    settings = json.loads(config.read_bytes())
    if "suppress_ids" in settings:
        return _ready_folder(model)
    if settings.get("model_type") != "whisper":
        raise MonitorError(f"{model} is not a Whisper model.")
    weights, *_ = (model_file(model, name) for name in CHECKPOINT_FILES)
    return _converted(weights)


def _ready_folder(model: str) -> Path:
    folder = model_file(model, "model.bin").parent
    if not any(folder.glob("vocabulary.*")):
        # Which of these a repository has depends on the converter's age.
        for name in ("vocabulary.json", "vocabulary.txt", "preprocessor_config.json"):
            with suppress(MonitorError):
                model_file(model, name)
    return folder


def _converted(weights: Path) -> Path:
    version = hashlib.sha256(f"{weights.resolve()} {weights.stat().st_mtime_ns}".encode()).hexdigest()[:16]
    target = user_cache_path("meeting-monitor", ensure_exists=True) / f"whisper-{version}"
    with FileLock(f"{target}.lock"):
        if not target.is_dir():
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                convert(weights.parent, Path(scratch, "model"))
                Path(scratch, "model").rename(target)
    return target


def convert(checkpoint: Path, target: Path) -> None:
    """Write the int8 CTranslate2 model of a Transformers Whisper checkpoint."""
    from ctranslate2.specs import WhisperSpec
    from safetensors import safe_open
    from tokenizers import Tokenizer

    shape = json.loads((checkpoint / "config.json").read_bytes())
    generation = json.loads((checkpoint / "generation_config.json").read_bytes())
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    with safe_open(checkpoint / "model.safetensors", "numpy") as tensors:
        _Filler(tensors).fill(spec)

    tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    first_time = tokenizer.get_vocab()["<|notimestamps|>"] + 1
    times = [f"<|{step * TIMESTAMP_SECONDS:.2f}|>" for step in range(shape["vocab_size"] - first_time)]
    spec.register_vocabulary([*map(tokenizer.id_to_token, range(first_time)), *times])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation.get("alignment_heads")
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize("int8")
    target.mkdir()
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(checkpoint / name, target / name)


class _Filler:
    """Puts a checkpoint's tensors in their places in a `WhisperSpec`."""

    def __init__(self, tensors: Any) -> None:
        self._tensors = tensors

    def fill(self, spec: Any) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = self._get("decoder.embed_tokens.weight")
        for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            stack.position_encodings.encodings = self._get(f"{side}.embed_positions.weight")
            self._norm(stack.layer_norm, f"{side}.layer_norm")
            for index, layer in enumerate(stack.layer):
                name = f"{side}.layers.{index}"
                self._attention(layer.self_attention, f"{name}.self_attn", ("qkv",))
                if side == "decoder":
                    self._attention(layer.attention, f"{name}.encoder_attn", ("q", "kv"))
                self._linear(layer.ffn.linear_0, f"{name}.fc1")
                self._linear(layer.ffn.linear_1, f"{name}.fc2")
                self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    def _attention(self, spec: Any, name: str, fused: tuple[str, ...]) -> None:
        for linear, parts in zip(spec.linear, fused, strict=False):
            self._linear(linear, *(f"{name}.{part}_proj" for part in parts))
        self._linear(spec.linear[-1], f"{name}.out_proj")
        self._norm(spec.layer_norm, f"{name}_layer_norm")

    def _linear(self, spec: Any, *names: str) -> None:
        weights = [self._get(f"{name}.weight") for name in names]
        spec.weight = np.concatenate(weights)
        spec.bias = np.concatenate(
            [
                # Whisper's key projections have no bias.
                np.zeros(len(weight), weight.dtype) if name.endswith("k_proj") else self._get(f"{name}.bias")
                for name, weight in zip(names, weights, strict=True)
            ]
        )

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._get(f"{name}.weight"), self._get(f"{name}.bias")

    def _get(self, name: str) -> Any:
        return self._tensors.get_tensor(f"model.{name}").astype(np.float32, copy=False)
