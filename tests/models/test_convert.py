import json
from types import SimpleNamespace

import pytest
from gguf import GGUFReader

from sponda.errors import SpondaError
from sponda.models.convert.llama import convert_llama


def convert(folder, quant="Q4_0"):
    convert_llama(folder, folder / "out.gguf", "tiny", quant)
    return {tensor.name: tensor for tensor in GGUFReader(folder / "out.gguf").tensors}


def test_the_vocabulary_matrix_and_norms_keep_more_precision(checkpoint):
    assert {name: tensor.tensor_type.name for name, tensor in convert(checkpoint).items()} == {
        "token_embd.weight": "Q8_0",
        "blk.0.attn_q.weight": "Q4_0",
        "output_norm.weight": "F32",
    }


def test_rows_that_rotate_together_become_neighbours_within_each_head(checkpoint):
    rows = convert(checkpoint, "F16")["blk.0.attn_q.weight"].data[:, 0].tolist()
    assert (rows[:4], rows[16:20]) == ([0, 8, 1, 9], [16, 24, 17, 25])


def test_a_null_setting_counts_as_absent(checkpoint):
    config = checkpoint / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"rope_parameters": None, "rope_scaling": None}))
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
