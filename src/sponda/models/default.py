"""The model used when none is named, and its stand-in."""

from contextlib import suppress

from sponda.errors import SpondaError
from sponda.models.cache import cache_path, write_once
from sponda.models.files import ModelFile, fetch_model, find_cached
from sponda.models.hub import HubError, HubRefusal
from sponda.models.progress import announce
from sponda.models.spec import HubSpec

DEFAULT = HubSpec("Qwen/Qwen3-4B-GGUF", "Q4_K_M")
FALLBACK = HubSpec("HuggingFaceTB/SmolLM2-1.7B-Instruct")


def fetch_default(*, offline: bool, ask_again: bool = False) -> ModelFile:
    """A refusal is remembered, so that later runs need no network; `ask_again` puts the question once more."""
    if found := find_cached(DEFAULT):
        return found
    refusal = cache_path("default-refused")
    fallback = find_cached(FALLBACK)
    if offline:
        if not fallback:
            raise SpondaError("no chat model is in the cache. Run `sponda pull` once while online.")
        reason = f"{DEFAULT} is not in the cache"
    elif fallback and refusal.exists() and not ask_again:
        reason = f"the hub refused {DEFAULT} (`sponda pull` asks again)"
    else:
        try:
            return fetch_model(DEFAULT, offline=False)
        except HubRefusal as error:
            # The note only saves a request, so a read-only cache must not stop the stand-in.
            with suppress(SpondaError):
                write_once(refusal, lambda target: target.touch())
            reason = str(error)
        except HubError as error:
            if not fallback:
                raise
            reason = str(error)
    announce(f"Using {FALLBACK}: {reason}")
    return fetch_model(FALLBACK, offline=offline)
