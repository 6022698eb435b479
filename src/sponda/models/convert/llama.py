"""Converts a chat model of Llama's family: SmolLM2, SmolLM3 or Granite."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from gguf import MODEL_ARCH, GGMLQuantizationType, GGUFWriter, LlamaFileType, TokenType, get_tensor_name_map
from numpy.typing import NDArray

from sponda.errors import SpondaError
from sponda.models.convert.checkpoint import list_tensors, read_json, reading
from sponda.models.convert.writing import Conversion, write_gguf

QUANTS = ("Q4_0", "Q4_1", "Q5_0", "Q5_1", "Q8_0", "F16", "BF16")
VOCABULARY_MATRICES = ("token_embd.weight", "output.weight")
# Each architecture: the steps of the one tokenizer that is supported for it, and llama.cpp's name for those.
FAMILIES = {
    "llama": (["Digits", "ByteLevel"], "smollm"),
    "smollm3": (["Split", "ByteLevel"], "smaug-bpe"),
    "granite": (["ByteLevel"], "refact"),
}


def check_quant(quant: str) -> None:
    if quant not in QUANTS:
        raise SpondaError(f"cannot convert safetensors to {quant}. Use one of {', '.join(QUANTS)}, or a GGUF model.")


def check_supported(folder: Path, label: str) -> None:
    """Needs only the JSON files, so that a model can be turned down before its weights are downloaded."""
    config, tokenizer = read_json(folder / "config.json"), read_json(folder / "tokenizer.json")
    splitter = tokenizer.get("pre_tokenizer") or {}
    steps = splitter.get("pretokenizers", [splitter])
    rope = config.get("rope_parameters") or {}
    if config.get("model_type") not in FAMILIES:
        problem = f"its architecture, {config.get('model_type')!r}, is not supported"
    elif config.get("rope_scaling") or rope.get("rope_type", "default") != "default":
        problem = "scaled rotary embeddings are not supported"
    elif [step.get("type") for step in steps] != FAMILIES[config["model_type"]][0]:
        problem = "only SmolLM's and Granite's kinds of tokenizer are supported"
    else:
        return
    raise SpondaError(f"cannot convert {label}: {problem}. Use a GGUF build of this model.")


def convert_llama(folder: Path, target: Path, label: str, quant: str) -> None:
    check_supported(folder, label)
    with reading(folder):
        config = read_json(folder / "config.json")
        heads = config["num_attention_heads"]
        key_heads = config.get("num_key_value_heads", heads)
        head_size = config.get("head_dim") or config["hidden_size"] // heads
        writer = GGUFWriter(None, config["model_type"])
        writer.add_file_type(LlamaFileType[f"MOSTLY_{quant}"])
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_head_count(heads)
        writer.add_head_count_kv(key_heads)
        writer.add_key_length(head_size)
        writer.add_value_length(head_size)
        writer.add_rope_dimension_count(head_size)
        writer.add_rope_freq_base((config.get("rope_parameters") or config).get("rope_theta", 10000.0))
        writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
        if config["model_type"] == "granite":
            writer.add_attention_scale(config["attention_multiplier"])
            writer.add_embedding_scale(config["embedding_multiplier"])
            writer.add_residual_scale(config["residual_multiplier"])
            writer.add_logit_scale(config["logits_scaling"])
        _add_tokenizer(writer, folder, config)

        names = get_tensor_name_map(MODEL_ARCH.LLAMA, config["num_hidden_layers"])
        rotated = {"attn_q": partial(_pair_rotary_rows, heads), "attn_k": partial(_pair_rotary_rows, key_heads)}
        conversions = []
        for tensor in list_tensors(folder):
            name = names.get_name(tensor.name, (".weight", ".bias"))
            if name is None:
                raise SpondaError(f"cannot convert {label}: unknown tensor {tensor.name}")
            # These matrices choose every next token, and suffer most from rounding.
            wanted = "Q8_0" if name in VOCABULARY_MATRICES and quant.startswith("Q") else quant
            conversions.append(Conversion(tensor, name, GGMLQuantizationType[wanted], rotated.get(name.split(".")[-2])))
        write_gguf(writer, conversions, target, f"{label} to {quant}")


def _pair_rotary_rows(heads: int, rows: NDArray[np.generic]) -> NDArray[np.generic]:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    return rows.reshape(heads, 2, -1, *rows.shape[1:]).swapaxes(1, 2).reshape(rows.shape)


def _add_tokenizer(writer: GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer, settings = read_json(folder / "tokenizer.json"), read_json(folder / "tokenizer_config.json")
    entries = {number: (text, TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for token in tokenizer["added_tokens"]:
        entries[token["id"]] = (token["content"], TokenType.CONTROL if token["special"] else TokenType.USER_DEFINED)
    tokens = [entries.get(number, (f"[PAD{number}]", TokenType.UNUSED)) for number in range(config["vocab_size"])]
    merges = [merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]]
    template = folder / "chat_template.jinja"
    end = config["eos_token_id"]

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(FAMILIES[config["model_type"]][1])
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    writer.add_token_merges(merges)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(end[0] if isinstance(end, list) else end)
    writer.add_add_bos_token(settings.get("add_bos_token", False))
    writer.add_chat_template(template.read_text("utf-8") if template.exists() else settings["chat_template"])
