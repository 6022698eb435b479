"""The chat model that runs in this process."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache

from sponda.models.engine import Engine, available_cores, check_is_chat_model
from sponda.models.files import ModelFile
from sponda.models.openai import OpenAIModel
from sponda.models.protocol import Capabilities, OnText, Reply, Request
from sponda.models.transport import Transport

CONTEXT_TOKENS = 4096
PROMPT_CACHE_MIB = 320
# llama.cpp notices a cancelled request only between batches.
BATCH_TOKENS = 128


class EmbeddedModel:
    """Calls `fetch` and loads its file on the first completion. Belongs to no one thread or event loop."""

    def __init__(self, fetch: Callable[[], ModelFile]) -> None:
        self._fetch = cache(fetch)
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
            from xllamacpp import llama_load_mode

            file = self._fetch()
            check_is_chat_model(file.path)
            settings = {
                "n_ctx": CONTEXT_TOKENS,
                "n_batch": BATCH_TOKENS,
                "n_ubatch": BATCH_TOKENS,
                "cache_ram_mib": PROMPT_CACHE_MIB,
                # llama.cpp repacks the weights for the CPU; a mapped file would keep them in memory twice.
                "load_mode": llama_load_mode.LLAMA_LOAD_MODE_NONE,
            }
            # Kept, since the engine stops with its last reference.
            engine = Engine(file.path, threads=available_cores(), settings=settings, projector=file.projector)
            self._engine = engine
            transport = Transport(engine.url, key=engine.key, start="Start Sponda again", embedded=True)
            loading.set_result(OpenAIModel("embedded", transport, label=file.name))
        except Exception as error:
            loading.set_exception(error)
