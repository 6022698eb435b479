"""Chooses the back end for a spec."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sponda.models.default import fetch_default
from sponda.models.embedded import EmbeddedModel
from sponda.models.files import ModelFile, fetch_model
from sponda.models.protocol import Model
from sponda.models.spec import parse_spec


def load_model(spec: str | None = None, *, offline: bool = False) -> Model:
    """The model that `spec` names, else `$SPONDA_MODEL`, else the default. Nothing loads before its first use."""
    return EmbeddedModel(_fetcher(spec, offline=offline, ask_again=False))


def pull(spec: str | None = None, *, offline: bool = False) -> list[Path]:
    """Download and convert ahead of use. Returns the chat model's file, then the encoder's."""
    from sponda.models.encoder import fetch_encoder

    chat_model = _fetcher(spec, offline=offline, ask_again=True)()
    encoder, _ = fetch_encoder(offline=offline)
    return [chat_model.path, encoder]


def _fetcher(spec: str | None, *, offline: bool, ask_again: bool) -> Callable[[], ModelFile]:
    if spec is None:
        spec = os.environ.get("SPONDA_MODEL") or None
    if spec is None:
        return partial(fetch_default, offline=offline, ask_again=ask_again)
    return partial(fetch_model, parse_spec(spec), offline=offline)
