"""The chat model that runs in this process."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache

from sponda.models.engine import Engine, check_is_chat_model, has_gpu
from sponda.models.files import ModelFile
from sponda.models.openai import OpenAIModel
from sponda.models.progress import announce
from sponda.models.protocol import Capabilities, OnText, Reply, Request
from sponda.models.resources import Resources, available_cores
from sponda.models.transport import Transport

CONTEXT_TOKENS = 4096
PROMPT_CACHE_MIB = 320
# llama.cpp notices a cancelled request only between batches.
BATCH_TOKENS = 128


def engine_settings() -> dict[str, object]:
    from xllamacpp import llama_load_mode

    return {
        "n_ctx": CONTEXT_TOKENS,
        "n_batch": BATCH_TOKENS,
        "n_ubatch": BATCH_TOKENS,
        "cache_ram_mib": PROMPT_CACHE_MIB,
        # llama.cpp repacks the weights for the CPU; a mapped file would keep them in memory twice.
        "load_mode": llama_load_mode.LLAMA_LOAD_MODE_NONE,
    }


class EmbeddedModel:
    """Calls `fetch` and loads its file on the first completion. Belongs to no one thread or event loop."""

    def __init__(self, fetch: Callable[[], ModelFile], resources: Resources | None = None) -> None:
        self._fetch, self._resources = cache(fetch), resources or Resources()
        self._lock = threading.Lock()
        self._loading: Future[OpenAIModel] | None = None

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        return await (await asyncio.wrap_future(self._load())).complete(request, on_text)

    async def capabilities(self) -> Capabilities:
        return await (await asyncio.wrap_future(self._load())).capabilities()

    async def has_projector(self) -> bool:
        """Tells a model that cannot see without loading it."""
        return (await asyncio.to_thread(self._fetch)).projector is not None

    async def identity(self) -> str:
        return (await asyncio.to_thread(self._fetch)).name

    def _load(self) -> Future[OpenAIModel]:
        with self._lock:
            if self._loading is None or (self._loading.done() and self._loading.exception()):
                self._loading = Future()
                # Running, so that one caller's cancellation leaves the load to the others.
                self._loading.set_running_or_notify_cancel()
                # A daemon, so that Ctrl-C does not wait for a download to end.
                threading.Thread(target=self._start, args=(self._loading,), daemon=True).start()
            return self._loading

    def _start(self, loading: Future[OpenAIModel]) -> None:
        try:
            file, wanted = self._fetch(), self._resources
            check_is_chat_model(file.path)
            given = {"n_ctx": wanted.context, "n_gpu_layers": wanted.gpu_layers}
            settings = engine_settings() | {name: value for name, value in given.items() if value is not None}
            if wanted.gpu_layers and not has_gpu():
                announce("The engine finds no GPU, so the model runs on the CPU. It needs a GPU build of xllamacpp.")
            threads = wanted.threads or available_cores()
            # Kept, since the engine stops with its last reference.
            engine = Engine(file.path, threads=threads, settings=settings, projector=file.projector)
            self._engine = engine
            transport = Transport(engine.url, key=engine.key, start="Start Sponda again", embedded=True)
            loading.set_result(OpenAIModel("embedded", transport, label=file.name))
        except Exception as error:
            loading.set_exception(error)
