import asyncio

import pytest

from sponda.errors import SpondaError
from sponda.models import Message, Request, load_model, pull
from sponda.models.encoder import fetch_encoder

HELLO = Request((Message("user", "Hello"),))


def test_nothing_is_fetched_or_written_before_first_use(hub, cache):
    load_model()
    load_model("hf:acme/chat")
    assert hub.requests == []
    assert not cache.exists()


def test_no_engine_is_imported_before_first_use(run_python):
    result = run_python(
        "import sys\n"
        "from sponda.models import load_model\n"
        "from sponda.models.encoder import shared_encoder\n"
        "load_model('hf:acme/chat'), shared_encoder()\n"
        "print(sorted({'xllamacpp', 'huggingface_hub', 'gguf', 'sentencepiece'} & set(sys.modules)))"
    )
    assert result.stdout == "[]\n"


@pytest.mark.parametrize("spec", ["missing.gguf", ""])
def test_a_missing_model_file_is_reported_at_once(spec):
    with pytest.raises(SpondaError, match=f"'{spec}': no such file or folder"):
        load_model(spec)


def test_the_environment_names_the_model_unless_the_caller_does(monkeypatch):
    monkeypatch.setenv("SPONDA_MODEL", "missing.gguf")
    with pytest.raises(SpondaError, match=r"missing\.gguf"):
        load_model()
    load_model("hf:acme/chat")


@pytest.mark.parametrize("spec", [None, "hf:acme/chat"])
def test_offline_never_touches_the_hub(hub, spec):
    with pytest.raises(SpondaError, match="sponda pull"):
        asyncio.run(load_model(spec, offline=True).complete(HELLO))
    with pytest.raises(SpondaError, match="sponda pull"):
        pull(spec, offline=True)
    assert hub.requests == []


def test_pull_returns_the_chat_model_and_the_encoder(small_model):
    assert pull(small_model.name) == [small_model.path, fetch_encoder(offline=True)[0]]
