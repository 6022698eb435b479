"""Runs llama.cpp's server inside this process."""

import secrets
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sponda.errors import SpondaError

# Some models attend to a whole image at once, and llama.cpp aborts if its tokens do not fit one batch.
IMAGE_BATCH_TOKENS = 2048


class Engine:
    """One loaded GGUF file, served on a loopback port under a random key. `settings` are llama.cpp's own."""

    def __init__(
        self, path: Path, *, threads: int, settings: Mapping[str, object], projector: Path | None = None
    ) -> None:
        import xllamacpp

        self.key = secrets.token_urlsafe(32)
        params = xllamacpp.CommonParams()
        params.model.path = str(path)
        params.api_keys = [self.key]
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
        params.n_parallel = 1
        params.n_threads_http = 4
        params.verbosity = -1
        # Stopping the server waits this many seconds for a stream that is still open.
        params.sse_ping_interval = 1
        params.ui = params.endpoint_slots = params.warmup = params.fit_params = False
        for name, value in settings.items():
            setattr(params, name, value)
        if projector:
            params.mmproj.path = str(projector)
            params.n_batch = params.n_ubatch = IMAGE_BATCH_TOKENS
        try:
            server = xllamacpp.Server(params)
        except RuntimeError as error:
            if projector:
                raise SpondaError(
                    f"cannot load {path} with the projector {projector.name}: one is damaged, they do not belong "
                    "together, or memory is short. Move the projector away to run the model without vision."
                ) from error
            raise SpondaError(f"cannot load {path}: {diagnose(path)}") from error
        self.url: str = server.listening_address
        # The server stops when its last reference goes. That must happen before the interpreter shuts down.
        self._running = [server]
        weakref.finalize(self, self._running.clear)

    def embed(self, inputs: Sequence[Sequence[int]]) -> list[list[float]]:
        response: dict[str, Any] = self._running[0].handle_embeddings({"input": inputs})
        if "data" not in response:
            raise SpondaError(f"the encoder failed: {response}")
        return [row["embedding"] for row in response["data"]]


def has_gpu() -> bool:
    import xllamacpp

    return any("GPU" in each["type"].name for each in xllamacpp.get_device_info())


def check_is_chat_model(path: Path) -> None:
    """llama.cpp can abort the process when asked to chat with an encoder."""
    # The key comes before the vocabulary, which a full reader would take seconds to parse.
    with suppress(OSError), path.open("rb") as file:
        if b".pooling_type" in file.read(4096):
            raise SpondaError(f"{path} is an embedding model. Give a chat model.")


def diagnose(path: Path) -> str:
    """Why llama.cpp refused a file. It gives the reason only in its log, which is off."""
    from gguf import MODEL_ARCH_NAMES, GGUFReader

    try:
        field = GGUFReader(path).get_field("general.architecture")
    except OSError as error:
        return str(error.strerror)
    except (ValueError, IndexError, KeyError, OverflowError):
        return "it is damaged, incomplete or not a GGUF file. Delete it and download it again."
    architecture = field.contents() if field else None
    if architecture not in MODEL_ARCH_NAMES.values():
        return f"its architecture, {architecture!r}, is not supported"
    return f"llama.cpp rejects this {architecture} model. It may be damaged, or too large for the free memory."
