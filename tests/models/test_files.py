import json
import shutil

import pytest

from sponda.errors import SpondaError
from sponda.models.files import fetch_model
from sponda.models.spec import parse_spec

BUILDS = {"chat-Q8_0.gguf": b"eight", "chat-Q4_K_M.gguf": b"four", "mmproj-Q4_K_M.gguf": b"projector"}


def fetch(spec, offline=False):
    return fetch_model(parse_spec(str(spec)), offline=offline)


@pytest.mark.parametrize(("asked", "quant", "content"), [("", "Q4_K_M", b"four"), (":q8_0", "Q8_0", b"eight")])
def test_one_build_is_downloaded_and_named_by_quantisation_and_commit(hub, asked, quant, content):
    commit = hub.publish("acme/chat", BUILDS)
    file = fetch(f"hf:acme/chat{asked}")
    assert file.path.read_bytes() == content
    assert file.name == f"hf:acme/chat:{quant}@{commit}"
    assert set(file.path.parent.iterdir()) == {file.path, file.projector}


def test_an_unknown_quantisation_gets_the_list_of_builds(hub):
    hub.publish("acme/chat", BUILDS)
    with pytest.raises(SpondaError, match=r"chat-Q4_K_M\.gguf, chat-Q8_0\.gguf$"):
        fetch("hf:acme/chat:Q4")


def test_a_split_model_is_downloaded_whole(hub):
    parts = {"big/chat-Q4_0-00001-of-00002.gguf": b"one", "big/chat-Q4_0-00002-of-00002.gguf": b"two"}
    hub.publish("acme/chat", parts)
    path = fetch("hf:acme/chat").path
    assert path.read_bytes() == b"one"
    assert len(list(path.parent.iterdir())) == 2


def test_a_revision_can_be_pinned_by_tag_or_commit(hub):
    old = hub.publish("acme/chat", {"chat.gguf": b"old"}, tag="v1")
    hub.publish("acme/chat", {"chat.gguf": b"new"})
    contents = [fetch(f"hf:acme/chat{pin}").path.read_bytes() for pin in ("", f"@{old}", "@v1")]
    assert contents == [b"new", b"old", b"old"]


def test_a_cached_model_stays_as_it_is_and_needs_no_hub(hub):
    hub.publish("acme/chat", BUILDS)
    first = fetch("hf:acme/chat")
    hub.publish("acme/chat", {"chat-Q4_K_M.gguf": b"newer"})
    hub.requests.clear()
    assert fetch("hf:acme/chat") == fetch("hf:acme/chat", offline=True) == fetch(first.name, offline=True) == first
    assert hub.requests == []


def test_offline_a_missing_model_says_how_to_get_it(hub):
    hub.publish("acme/chat", BUILDS)
    with pytest.raises(SpondaError, match="sponda pull --model hf:acme/chat"):
        fetch("hf:acme/chat", offline=True)
    assert hub.requests == []


def test_safetensors_are_converted_once_to_q4_0_with_the_size_on_stderr(hub, checkpoint_files, capfd):
    commit = hub.publish("acme/chat", checkpoint_files)
    file = fetch("hf:acme/chat")
    assert file.name == f"hf:acme/chat:Q4_0@{commit}"
    assert fetch("hf:acme/chat:Q4_0") == file
    out, err = capfd.readouterr()
    assert out == ""
    assert err.count("Converting acme/chat to Q4_0 (1 kB)") == 1


@pytest.mark.parametrize("lists_sizes", [True, False])
@pytest.mark.parametrize("converted", [True, False])
def test_the_total_size_is_told_in_one_line_before_any_file_is_fetched(
    hub, checkpoint_files, tmp_path, monkeypatch, lists_sizes, converted
):
    split = {f"chat-Q4_0-0000{n}-of-00002.gguf": bytes([n]) * 2000 for n in (1, 2)} | {"mmproj.gguf": bytes(3000)}
    files = checkpoint_files if converted else split
    hub.publish("acme/chat", files | {"unwanted.onnx": bytes(9000)})
    hub.lists_sizes = lists_sizes
    told = []
    monkeypatch.setattr("sponda.models.hub.announce", lambda line: told.append((line, [*tmp_path.rglob("blobs/*")])))
    fetch("hf:acme/chat")
    assert told == [(f"Downloading acme/chat ({sum(map(len, files.values())) / 1000:.0f} kB)", [])]


def test_a_deleted_file_is_made_again(hub, checkpoint_files):
    hub.publish("acme/chat", checkpoint_files)
    fetch("hf:acme/chat").path.unlink()
    assert fetch("hf:acme/chat").path.exists()


def test_a_cache_of_converted_models_can_be_moved(hub, cache, checkpoint_files, tmp_path, monkeypatch):
    hub.publish("acme/chat", checkpoint_files)
    fetch("hf:acme/chat")
    monkeypatch.setenv("SPONDA_CACHE", str(shutil.move(cache, tmp_path / "moved")))
    assert fetch("hf:acme/chat", offline=True).path.is_relative_to(tmp_path / "moved")


@pytest.mark.parametrize(("quant", "architecture", "cause"), [("Q4_0", "mamba", "'mamba'"), ("Q2_K", "llama", "Q2_K")])
def test_what_cannot_be_converted_is_refused_before_its_weights_are_downloaded(
    hub, checkpoint_files, quant, architecture, cause
):
    hub.publish("acme/chat", checkpoint_files | {"config.json": json.dumps({"model_type": architecture}).encode()})
    with pytest.raises(SpondaError, match=f"cannot convert .*{cause}"):
        fetch(f"hf:acme/chat:{quant}")
    assert not any("safetensors" in path for path in hub.requests)


def test_an_interrupted_conversion_leaves_nothing_to_load(cache, checkpoint, monkeypatch):
    def interrupt(*args):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("sponda.models.convert.writing.quantize", interrupt)
        fetch(checkpoint)
    assert not [*cache.rglob("*.gguf"), *cache.rglob("*.partial")]
    assert fetch(checkpoint).name.startswith("tiny:Q4_0@")


def test_a_local_file_is_named_by_its_content(cache, tmp_path):
    path = tmp_path / "chat.gguf"
    path.write_bytes(b"one")
    first = fetch(path)
    assert first == fetch(path)
    assert first.name.startswith("chat.gguf@")
    path.write_bytes(b"another")
    assert fetch(path).name != first.name


def test_a_repository_s_projector_is_downloaded_and_remembered(hub):
    hub.publish("acme/chat", BUILDS | {"mmproj-BF16.gguf": b"brain", "mmproj-F16.gguf": b"half"})
    file = fetch("hf:acme/chat")
    assert file.projector.read_bytes() == b"half"
    assert fetch("hf:acme/chat", offline=True) == file
    file.projector.unlink()
    assert fetch("hf:acme/chat").projector.read_bytes() == b"half"


@pytest.mark.parametrize(
    ("beside", "projector"),
    [
        ([], None),
        (["mmproj-model-f16.gguf"], "mmproj-model-f16.gguf"),
        (["mmproj-F16.gguf", "eye-2B-Q8_0.gguf"], "mmproj-F16.gguf"),
        (["mmproj-F16.gguf", "other-2B-Q8_0.gguf"], None),
        (["mmproj-eye-7B-f16.gguf", "eye-7B-Q4_K_M.gguf"], None),
        (["mmproj-other-f16.gguf", "other.gguf", "Eye-2B.mmproj-Q8_0.gguf"], "Eye-2B.mmproj-Q8_0.gguf"),
    ],
)
def test_a_projector_beside_a_local_model_is_used_unless_it_may_be_another_s(cache, tmp_path, beside, projector):
    for name in ("eye-2B-Q4_K_M.gguf", *beside):
        (tmp_path / name).write_bytes(b"weights")
    assert fetch(tmp_path / "eye-2B-Q4_K_M.gguf").projector == (projector and tmp_path / projector)
