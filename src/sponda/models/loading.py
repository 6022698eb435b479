"""Chooses the back end for a spec."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sponda.errors import SpondaError
from sponda.models.default import fetch_default
from sponda.models.embedded import EmbeddedModel
from sponda.models.files import ModelFile, fetch_model
from sponda.models.ollama import OllamaModel, ollama_url
from sponda.models.openai import OpenAIModel
from sponda.models.progress import announce
from sponda.models.protocol import Model
from sponda.models.resources import Resources, resources
from sponda.models.spec import HubSpec, ServerSpec, parse_spec
from sponda.models.transport import KEY_VARIABLE, Transport


def load_model(
    spec: str | None = None,
    *,
    offline: bool = False,
    url: str | None = None,
    threads: int | None = None,
    context: int | None = None,
    gpu_layers: int | None = None,
) -> Model:
    """The model that `spec` names, else `$SPONDA_MODEL`, else the default. Nothing loads before its first use.

    `url`, else `$SPONDA_MODEL_URL`, is the server of an `ollama:` or `openai:` model.
    `threads`, `context` and `gpu_layers`, else `$SPONDA_THREADS` and so on, are for the embedded engine or Ollama.
    """
    parsed, wanted = _parse(spec), resources(threads=threads, context=context, gpu_layers=gpu_layers)
    if isinstance(parsed, ServerSpec):
        return _served(parsed, url or os.environ.get("SPONDA_MODEL_URL"), wanted)
    return EmbeddedModel(_fetcher(parsed, offline=offline, ask_again=False), wanted)


def pull(spec: str | None = None, *, offline: bool = False) -> list[Path]:
    """Download and convert ahead of use. Returns the chat model's file, unless a server has it, then the encoder's."""
    from sponda.models.encoder import fetch_encoder

    parsed = _parse(spec)
    chat_model = [] if isinstance(parsed, ServerSpec) else [_fetcher(parsed, offline=offline, ask_again=True)().path]
    encoder, _ = fetch_encoder(offline=offline)
    return [*chat_model, encoder]


def _parse(spec: str | None) -> HubSpec | ServerSpec | Path | None:
    if spec is None:
        spec = os.environ.get("SPONDA_MODEL") or None
    return None if spec is None else parse_spec(spec)


def _served(spec: ServerSpec, url: str | None, wanted: Resources) -> Model:
    key, think = os.environ.get(KEY_VARIABLE, ""), os.environ.get("SPONDA_THINK", "").lower() in ("1", "true", "yes")
    if spec.api == "ollama":
        transport = Transport(url or ollama_url(), key=key, start="Start it with `ollama serve`")
        return OllamaModel(spec.name, transport, think=think, resources=wanted)
    if not url:
        raise SpondaError(f"openai:{spec.name} needs its server's address, such as --model-url http://127.0.0.1:8080.")
    if wanted != Resources():
        announce(f"Threads, context and GPU layers do not apply to openai:{spec.name}. Set them on its server.")
    return OpenAIModel(spec.name, Transport(url, key=key or os.environ.get("OPENAI_API_KEY", "")), think=think)


def _fetcher(spec: HubSpec | Path | None, *, offline: bool, ask_again: bool) -> Callable[[], ModelFile]:
    if spec is None:
        return partial(fetch_default, offline=offline, ask_again=ask_again)
    return partial(fetch_model, spec, offline=offline)
