"""From Whisper's safetensors to a CTranslate2 model. The library's own converter needs torch."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors.numpy import load_file

SOURCES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
_SECONDS_A_TIMESTAMP = 0.02

Weights = dict[str, NDArray[Any]]


def convert_whisper(folder: Path, target: Path) -> None:
    """Write the model in 8 bits, with its tokenizer, as one archive, so that it is cached whole or not at all."""
    config, generation, tokenizer = (json.loads((folder / name).read_bytes()) for name in SOURCES[:3])
    weights = load_file(folder / "model.safetensors")
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _set_stack(spec.encoder, weights, "model.encoder")
    _set_stack(spec.decoder, weights, "model.decoder")
    _set_linear(spec.encoder.conv1, weights, "model.encoder.conv1")
    _set_linear(spec.encoder.conv2, weights, "model.encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]
    spec.register_vocabulary(_vocabulary(tokenizer, config["vocab_size"]))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    with TemporaryDirectory(dir=target.parent) as scratch, ZipFile(target, "w") as archive:
        spec.save(scratch)
        for file in (*Path(scratch).iterdir(), folder / "tokenizer.json"):
            archive.write(file, file.name)


def _vocabulary(tokenizer: dict[str, Any], size: int) -> list[str]:
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    timestamps = (f"<|{step * _SECONDS_A_TIMESTAMP:.2f}|>" for step in range(size - len(ids)))
    return [*sorted(ids, key=ids.get), *timestamps]


def _set_stack(stack: Any, weights: Weights, name: str) -> None:
    stack.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    _set_norm(stack.layer_norm, weights, f"{name}.layer_norm")
    for index, layer in enumerate(stack.layer):
        place = f"{name}.layers.{index}"
        _set_attention(layer.self_attention, weights, f"{place}.self_attn", ["q k v", "out"])
        if hasattr(layer, "attention"):
            _set_attention(layer.attention, weights, f"{place}.encoder_attn", ["q", "k v", "out"])
        _set_linear(layer.ffn.linear_0, weights, f"{place}.fc1")
        _set_linear(layer.ffn.linear_1, weights, f"{place}.fc2")
        _set_norm(layer.ffn.layer_norm, weights, f"{place}.final_layer_norm")


def _set_attention(attention: Any, weights: Weights, name: str, fused: list[str]) -> None:
    _set_norm(attention.layer_norm, weights, f"{name}_layer_norm")
    for linear, parts in zip(attention.linear, fused, strict=True):
        _set_linear(linear, weights, *(f"{name}.{part}_proj" for part in parts.split()))


def _set_linear(linear: Any, weights: Weights, *names: str) -> None:
    matrices = {name: weights[f"{name}.weight"] for name in names}
    linear.weight = np.concatenate(list(matrices.values()))
    # The keys' projection has no bias.
    biases = [weights.get(f"{name}.bias", np.zeros(len(each), each.dtype)) for name, each in matrices.items()]
    linear.bias = np.concatenate(biases)


def _set_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
