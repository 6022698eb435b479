import json
from types import SimpleNamespace

import numpy as np
import pytest
from gguf import GGMLQuantizationType, GGUFReader, quantize

from sponda.errors import SpondaError
from sponda.models.convert.llama import convert_llama
from sponda.models.convert.writing import quantised

SCALES = {"attention_multiplier": 0.25, "embedding_multiplier": 12.0, "residual_multiplier": 0.5, "logits_scaling": 8.0}
SPLITTERS = {
    "llama": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
    "smollm3": {"pretokenizers": [{"type": "Split"}, {"type": "ByteLevel"}]},
    "granite": {"type": "ByteLevel"},
}


def amend(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def become(folder, family, **settings):
    amend(folder / "config.json", model_type=family, **settings)
    amend(folder / "tokenizer.json", pre_tokenizer=SPLITTERS[family])


def fields(folder):
    convert(folder)
    return {name: field.contents() for name, field in GGUFReader(folder / "out.gguf").fields.items()}


def convert(folder, quant="Q4_0"):
    convert_llama(folder, folder / "out.gguf", "tiny", quant)
    return {tensor.name: tensor for tensor in GGUFReader(folder / "out.gguf").tensors}


def test_the_vocabulary_matrix_and_norms_keep_more_precision(checkpoint):
    assert {name: tensor.tensor_type.name for name, tensor in convert(checkpoint).items()} == {
        "token_embd.weight": "Q8_0",
        "blk.0.attn_q.weight": "Q4_0",
        "output_norm.weight": "F32",
    }


@pytest.mark.parametrize(("family", "splitter"), [("llama", "smollm"), ("smollm3", "smaug-bpe"), ("granite", "refact")])
def test_each_family_gets_its_own_architecture_and_tokenizer(checkpoint, family, splitter):
    become(checkpoint, family, **SCALES)
    found = fields(checkpoint)
    assert (found["general.architecture"], found["tokenizer.ggml.pre"]) == (family, splitter)
    assert (found[f"{family}.block_count"], found["tokenizer.ggml.add_bos_token"]) == (1, False)
    assert any(name.endswith("scale") for name in found) == (family == "granite")


def test_granite_keeps_its_four_scales(checkpoint):
    become(checkpoint, "granite", **SCALES)
    found = fields(checkpoint)
    names = ("attention.scale", "embedding_scale", "residual_scale", "logit_scale")
    assert [found[f"granite.{name}"] for name in names] == [0.25, 12, 0.5, 8]


def test_granite_without_a_scale_is_refused(checkpoint):
    become(checkpoint, "granite")
    with pytest.raises(SpondaError, match="lacks 'attention_multiplier'"):
        convert(checkpoint)


@pytest.mark.parametrize("family", ["smollm3", "granite"])
def test_another_family_s_tokenizer_is_refused(checkpoint, family):
    amend(checkpoint / "config.json", model_type=family, **SCALES)
    with pytest.raises(SpondaError, match="kinds of tokenizer"):
        convert(checkpoint)


@pytest.mark.parametrize("family", SPLITTERS)
def test_rows_that_rotate_together_become_neighbours_within_each_head(checkpoint, family):
    become(checkpoint, family, **SCALES)
    rows = convert(checkpoint, "F16")["blk.0.attn_q.weight"].data[:, 0].tolist()
    assert (rows[:4], rows[16:20]) == ([0, 8, 1, 9], [16, 24, 17, 25])


def test_a_null_setting_counts_as_absent(checkpoint):
    amend(checkpoint / "config.json", rope_parameters=None, rope_scaling=None)
    assert convert(checkpoint)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.safetensors", "junk", "damaged weights"),
        ("config.json", "{", "not valid JSON"),
        ("config.json", '{"model_type": "llama"}', "lacks 'num_attention_heads'"),
        ("config.json", '{"model_type": "llama", "rope_scaling": {"factor": 8}}', "scaled rotary"),
        ("tokenizer.json", "{}", "tokenizer"),
        ("tokenizer_config.json", "{}", "lacks 'chat_template'"),
    ],
)
def test_a_faulty_folder_gets_its_fault_named(checkpoint, name, content, cause):
    (checkpoint / name).write_text(content)
    with pytest.raises(SpondaError, match=cause):
        convert(checkpoint)


def test_a_full_disk_is_found_before_any_work(checkpoint, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=0))
    with pytest.raises(OSError, match="1 kB needed"):
        convert(checkpoint)


def test_eight_bits_are_those_of_the_library():
    rows = np.random.default_rng(0).normal(size=(300, 256)).astype(np.float32)
    halves = np.arange(-128, 128, dtype=np.float32).clip(-126, 126) + 0.5
    rows[:3] = np.zeros(256), halves, np.nextafter(halves, np.float32(0))
    rows[1:3, ::32] = 127
    assert np.array_equal(quantised(rows, GGMLQuantizationType.Q8_0), quantize(rows, GGMLQuantizationType.Q8_0))
