import pytest

from sponda.errors import SpondaError
from sponda.models.spec import HubSpec, parse_spec


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("hf:acme/chat", HubSpec("acme/chat")),
        ("hf:acme/chat-1.7B:Q4_K_M", HubSpec("acme/chat-1.7B", "Q4_K_M")),
        ("hf:acme/chat@refs/pr/1", HubSpec("acme/chat", None, "refs/pr/1")),
        ("hf:acme/chat:Q8_0@v1.0", HubSpec("acme/chat", "Q8_0", "v1.0")),
    ],
)
def test_a_hub_spec_reads_and_prints_alike(text, spec):
    assert parse_spec(text) == spec
    assert str(spec) == text


def test_the_quantisation_may_be_in_lower_case():
    assert parse_spec("hf:acme/chat:q8_0").quant == "Q8_0"


@pytest.mark.parametrize("text", ["hf:", "hf:chat", "hf:acme/chat:", "hf:../chat", "hf:acme/chat@../x", "hf:a/b c"])
def test_a_malformed_spec_is_shown_the_right_form(text):
    with pytest.raises(SpondaError, match="Write hf:OWNER/NAME"):
        parse_spec(text)


def test_a_folder_stands_for_its_one_model(tmp_path):
    for name in ("chat-00001-of-00002.gguf", "chat-00002-of-00002.gguf", "mmproj-f16.gguf"):
        (tmp_path / name).touch()
    assert parse_spec(str(tmp_path)) == tmp_path / "chat-00001-of-00002.gguf"


def test_a_folder_of_several_models_lists_them(tmp_path):
    (tmp_path / "a.gguf").touch()
    (tmp_path / "b.gguf").touch()
    with pytest.raises(SpondaError, match=r"a\.gguf, b\.gguf"):
        parse_spec(str(tmp_path))


def test_a_folder_with_no_model_says_so(tmp_path):
    with pytest.raises(SpondaError, match="no GGUF file and no safetensors"):
        parse_spec(str(tmp_path))
