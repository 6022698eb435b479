"""Converts a BERT sentence encoder."""

from pathlib import Path

from gguf import MODEL_ARCH, GGMLQuantizationType, GGUFWriter, PoolingType, get_tensor_name_map

from sponda.models.convert.checkpoint import list_tensors, read_json, reading
from sponda.models.convert.writing import Conversion, write_gguf

# llama.cpp adds these to the activations, which it can do only in full precision.
FULL_PRECISION = ("position_embd.weight", "token_types.weight")


def convert_bert(folder: Path, target: Path, label: str, quant: str) -> None:
    """The file has no vocabulary and takes token numbers: llama.cpp needs seconds to index 250,000 tokens."""
    with reading(folder):
        config = read_json(folder / "config.json")
        writer = GGUFWriter(None, "bert")
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_head_count(config["num_attention_heads"])
        writer.add_layer_norm_eps(config["layer_norm_eps"])
        writer.add_causal_attention(False)
        writer.add_pooling_type(PoolingType.MEAN)
        writer.add_tokenizer_model("none")
        writer.add_vocab_size(config["vocab_size"])
        writer.add_token_type_count(config["type_vocab_size"])

        names = get_tensor_name_map(MODEL_ARCH.BERT, config["num_hidden_layers"])
        conversions = [
            Conversion(tensor, name, GGMLQuantizationType["F32" if name in FULL_PRECISION else quant])
            for tensor in list_tensors(folder)
            if not tensor.name.startswith("pooler.") and (name := names.get_name(tensor.name, (".weight", ".bias")))
        ]
        write_gguf(writer, conversions, target, f"{label} to {quant}")
