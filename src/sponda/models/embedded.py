"""The chat model that runs in this process."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache

from sponda.errors import SpondaError
from sponda.models.engine import Engine, available_cores, check_is_chat_model
from sponda.models.files import ModelFile
from sponda.models.openai_format import chat_body, read_error, read_stream
from sponda.models.protocol import OnText, Reply, Request

CONTEXT_TOKENS = 4096
PROMPT_CACHE_MIB = 320
# llama.cpp notices a cancelled request only between batches.
BATCH_TOKENS = 128


class EmbeddedModel:
    """Calls `fetch` and loads its file on the first completion. Belongs to no one thread or event loop."""

    def __init__(self, fetch: Callable[[], ModelFile]) -> None:
        self._fetch = cache(fetch)
        self._lock = threading.Lock()
        self._loading: Future[tuple[Engine, str]] | None = None

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        import httpx

        engine, name = await asyncio.wrap_future(self._load())
        body = chat_body(request) | {"chat_template_kwargs": {"enable_thinking": False}}
        headers = {"Authorization": f"Bearer {engine.key}"}
        try:
            # A connection for each request: closing it is what stops generation. It is plain HTTP on the
            # loopback interface, so proxies must not apply and loading certificates would only cost time.
            async with (
                httpx.AsyncClient(headers=headers, timeout=None, trust_env=False, verify=False) as client,
                client.stream("POST", f"{engine.url}/v1/chat/completions", json=body) as response,
            ):
                if response.is_error:
                    raise read_error((await response.aread()).decode(errors="replace"))
                return await read_stream(response.aiter_lines(), name, on_text)
        except httpx.HTTPError as error:
            raise SpondaError(f"the embedded model stopped answering: {error!r}") from error

    async def identity(self) -> str:
        return (await asyncio.to_thread(self._fetch)).name

    def _load(self) -> Future[tuple[Engine, str]]:
        with self._lock:
            if self._loading is None or (self._loading.done() and self._loading.exception()):
                self._loading = Future()
                # Running, so that one caller's cancellation leaves the load to the others.
                self._loading.set_running_or_notify_cancel()
                # A daemon, so that Ctrl-C does not wait for a download to end.
                threading.Thread(target=self._start, args=(self._loading,), daemon=True).start()
            return self._loading

    def _start(self, loading: Future[tuple[Engine, str]]) -> None:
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
            loading.set_result((Engine(file.path, threads=available_cores(), settings=settings), file.name))
        except Exception as error:
            loading.set_exception(error)
