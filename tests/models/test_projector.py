"""The real engine with a projector of random weights: images reach the model, which cannot make sense of them."""

import asyncio
import io

import numpy as np
import pytest
from gguf import GGUFWriter

from sponda.errors import SpondaError
from sponda.models import Message, Request, load_model

Image = pytest.importorskip("PIL.Image", reason="needs the media extra")

WIDTH, MODEL_WIDTH, SIDE, PATCH = 32, 576, 192, 4
IMAGE_TOKENS = (SIDE // PATCH // 4) ** 2  # more than a batch of text


def write_projector(path):
    writer = GGUFWriter(path, "clip")
    writer.add_bool("clip.has_vision_encoder", True)
    writer.add_string("clip.projector_type", "gemma3")
    sizes = {"embedding_length": WIDTH, "feed_forward_length": 2 * WIDTH, "projection_dim": MODEL_WIDTH}
    sizes |= {"block_count": 1, "attention.head_count": 1, "image_size": SIDE, "patch_size": PATCH}
    for name, size in sizes.items():
        writer.add_uint32(f"clip.vision.{name}", size)
    writer.add_float32("clip.vision.attention.layer_norm_epsilon", 1e-6)
    for name in ("image_mean", "image_std"):
        writer.add_array(f"clip.vision.{name}", [0.5] * 3)
    shapes = {
        "v.patch_embd": (WIDTH, 3, PATCH, PATCH),
        "v.position_embd": ((SIDE // PATCH) ** 2, WIDTH),
        **{f"v.blk.0.attn_{name}": (WIDTH, WIDTH) for name in ("q", "k", "v", "out")},
        **dict.fromkeys(("v.blk.0.ln1", "v.blk.0.ln2", "v.post_ln", "mm.soft_emb_norm"), (WIDTH,)),
        "v.blk.0.ffn_up": (2 * WIDTH, WIDTH),
        "v.blk.0.ffn_down": (WIDTH, 2 * WIDTH),
        "mm.input_projection": (WIDTH, MODEL_WIDTH),
    }
    random = np.random.default_rng(0)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", random.normal(0, 0.1, shape).astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture
def model(small_model, cache, tmp_path):
    (tmp_path / "chat.gguf").symlink_to(small_model.path)
    return load_model(str(tmp_path / "chat.gguf"))


def ask(model, *images):
    return asyncio.run(model.complete(Request((Message("user", "What is this?", images),), max_tokens=2)))


def test_a_model_with_a_projector_beside_it_reads_images(model, tmp_path):
    write_projector(tmp_path / "mmproj-F32.gguf")
    file = io.BytesIO()
    Image.new("RGB", (64, 64), "red").save(file, "JPEG")
    assert asyncio.run(model.capabilities()).vision
    assert ask(model, file.getvalue()).usage.prompt_tokens >= ask(model).usage.prompt_tokens + IMAGE_TOKENS


def test_a_damaged_projector_is_named(model, tmp_path):
    (tmp_path / "mmproj-F32.gguf").write_bytes(b"GGUF, but not for long")
    with pytest.raises(SpondaError, match=r"projector mmproj-F32\.gguf.*without vision"):
        ask(model)
