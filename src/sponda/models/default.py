"""The model used when none is named: its published build, or else a conversion of the same weights."""

from sponda.errors import SpondaError
from sponda.models.files import ModelFile, fetch_model, find_cached
from sponda.models.hub import HubError, HubRefusal
from sponda.models.progress import announce
from sponda.models.spec import HubSpec

DEFAULT = HubSpec("ggml-org/SmolLM3-3B-GGUF", "Q4_K_M")
FALLBACK = HubSpec("HuggingFaceTB/SmolLM3-3B")


def fetch_default(*, offline: bool, ask_again: bool = False) -> ModelFile:
    """Either build in the cache needs no network; `ask_again` asks for the published one even so."""
    if found := find_cached(DEFAULT):
        return found
    converted = find_cached(FALLBACK)
    if converted and (offline or not ask_again):
        return converted
    if offline:
        raise SpondaError("no chat model is in the cache. Run `sponda pull` once while online.")
    try:
        return fetch_model(DEFAULT, offline=False)
    except HubError as error:
        # An outage is no reason to start a download three times the size.
        if not (converted or isinstance(error, HubRefusal)):
            raise
        announce(f"Using {FALLBACK}: {error}")
    return fetch_model(FALLBACK, offline=False)
