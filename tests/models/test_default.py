import pytest

from sponda.errors import SpondaError
from sponda.models.default import DEFAULT, FALLBACK, fetch_default
from sponda.models.files import fetch_model

DEFAULT_FILES = {"SmolLM3-Q4_K_M.gguf": b"default", "SmolLM3-Q8_0.gguf": b"larger"}


@pytest.fixture(autouse=True)
def fallback_is_published(hub):
    hub.publish(FALLBACK.repo, {"model.gguf": b"fallback"})


def content(offline=False, ask_again=False):
    return fetch_default(offline=offline, ask_again=ask_again).path.read_bytes()


def test_the_default_is_used_where_the_hub_serves_it(hub):
    hub.publish("ggml-org/SmolLM3-3B-GGUF", DEFAULT_FILES)
    assert content() == content(offline=True) == b"default"


def test_a_refusal_is_told_in_one_line_and_the_fallback_is_used(capfd):
    assert content() == b"fallback"
    out, err = capfd.readouterr()
    assert out == ""
    assert err.startswith(
        "Using hf:HuggingFaceTB/SmolLM3-3B: the hub refuses hf:ggml-org/SmolLM3-3B-GGUF:Q4_K_M (HTTP 403)\n"
        "Downloading HuggingFaceTB/SmolLM3-3B (1 kB)\n"
    )


def test_a_cached_fallback_is_used_in_silence_until_the_hub_is_asked_again(hub, capfd):
    content()
    capfd.readouterr()
    hub.publish(DEFAULT.repo, DEFAULT_FILES)
    hub.requests.clear()
    assert content() == b"fallback"
    assert (hub.requests, capfd.readouterr()) == ([], ("", ""))
    assert content(ask_again=True) == content() == b"default"


def test_an_outage_uses_a_cached_fallback_and_is_not_remembered(hub):
    fetch_model(FALLBACK, offline=False)
    hub.publish(DEFAULT.repo, DEFAULT_FILES)
    hub.status = 503
    assert content(ask_again=True) == b"fallback"
    hub.status = None
    assert content(ask_again=True) == b"default"


def test_an_outage_with_an_empty_cache_is_an_error(hub):
    hub.status = 503
    with pytest.raises(SpondaError, match=r"cannot download hf:ggml-org.*HTTP 503"):
        content()


def test_offline_a_cached_fallback_is_used_without_asking(hub):
    fetch_model(FALLBACK, offline=False)
    hub.requests.clear()
    assert content(offline=True, ask_again=True) == b"fallback"
    assert hub.requests == []
