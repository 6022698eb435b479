"""A model on Ollama, through its native API: only there can the context be set and truncation forbidden."""

import os
import re
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from sponda.errors import SpondaError
from sponda.models.capabilities import fingerprint
from sponda.models.ollama_format import chat_body, read_stream
from sponda.models.openai_format import MISSHAPEN
from sponda.models.protocol import Capabilities, Message, OnText, Reply, Request
from sponda.models.reasoning import Visible
from sponda.models.resources import Resources
from sponda.models.served import ServedModel, has_prefill, in_place_of, unstreamed
from sponda.models.transport import Refused, Transport

PORT = 11434
CONTEXT_TOKENS = 8192
# A template whose last text, outside its own actions, is the opening tag starts every reply inside the reasoning.
_OPENS_REASONING = re.compile(r"assistant\s*<think>\s*(\{\{-?\s*end\s*-?\}\}\s*)*$")
_TRIAL = Request((Message("user", "Reply with the one word: OK"),), max_tokens=48)


def ollama_url() -> str:
    """`$OLLAMA_HOST` as Ollama reads it: the scheme, the host and the port may each be left out."""
    host = os.environ.get("OLLAMA_HOST", "").strip().strip("\"'")
    with suppress(ValueError):
        parts = urlsplit(host if "://" in host else f"//{'[::]' if host == '::' else host}")
        # The server's setting for "every interface" names no host to connect to.
        name = "127.0.0.1" if parts.hostname in (None, "0.0.0.0", "::") else str(parts.hostname)
        port = parts.port or {"": PORT, "http": 80, "https": 443}.get(parts.scheme)
        login = "".join(parts.netloc.rpartition("@")[:2])
        if port:
            return f"{parts.scheme or 'http'}://{login}{f'[{name}]' if ':' in name else name}:{port}{parts.path}"
    raise SpondaError(f"OLLAMA_HOST is not an address. Write HOST:PORT, such as 127.0.0.1:{PORT}.")


@dataclass(frozen=True)
class _Shown:
    capabilities: Capabilities
    version: str
    only_levels: bool  # gpt-oss cannot stop thinking
    opens_reasoning: bool


class OllamaModel(ServedModel):
    def __init__(
        self, name: str, transport: Transport, *, think: bool = False, resources: Resources | None = None
    ) -> None:
        super().__init__(f"ollama:{name}", transport, think=think)
        self._model, self._resources = name, resources or Resources()
        self._api = re.sub(r"/(v1(/chat/completions)?|api(/chat)?)$", "", transport.path) + "/api"
        self._shown: _Shown | None = None
        self._obeys = False  # whether a reply has shown that `think: false` stops its reasoning

    async def identity(self) -> str:
        return f"{self._name}@{(await self._show()).version}"

    async def capabilities(self) -> Capabilities:
        return (await self._show()).capabilities

    async def _show(self) -> _Shown:
        if self._shown is None:
            try:
                self._shown = self._read(await self._transport.json(f"{self._api}/show", {"model": self._model}))
            except Refused as error:
                if error.status in (404, 405):
                    raise self._missing(error) from None
                raise
            except MISSHAPEN:
                raise self._transport.unreadable() from None
        return self._shown

    def _read(self, shown: dict[str, Any]) -> _Shown:
        able, facts = shown.get("capabilities") or ["completion"], shown.get("model_info") or {}
        if "completion" not in able:
            raise SpondaError(f"{self._name} is not a chat model. Name one from `ollama list`.")
        trained = [size for key, size in facts.items() if re.fullmatch(r"[^.]+\.context_length", key)]
        own = re.search(r"^num_ctx\s+(\d+)", shown.get("parameters") or "", re.MULTILINE)
        wanted = own[1] if own else os.environ.get("OLLAMA_CONTEXT_LENGTH", "")
        # One length for every request, since a change reloads the model.
        context = min(
            [self._resources.context or (int(wanted) if wanted.isdecimal() else 0) or CONTEXT_TOKENS, *trained]
        )
        capabilities = Capabilities("tools" in able, True, True, "vision" in able, "thinking" in able, context)
        version = fingerprint(*map(shown.get, ("modified_at", "template", "parameters", "model_info")))
        only_levels = facts.get("general.architecture") in ("gptoss", "gpt-oss")
        return _Shown(capabilities, version, only_levels, bool(_OPENS_REASONING.search(shown.get("template") or "")))

    def _missing(self, error: Refused) -> SpondaError:
        url = self._transport.url
        if "model" in error.said:
            return SpondaError(f"Ollama at {url} has no model {self._model!r}. Run: ollama pull {self._model}")
        return SpondaError(f"{url} is not an Ollama server. Check --model-url and OLLAMA_HOST, or use openai:NAME.")

    async def _answer(self, request: Request, on_text: OnText | None) -> Reply:
        """To a model that cannot stop, `think: false` only means that its reasoning comes as content, with no tag."""
        shown = await self._show()
        if shown.opens_reasoning:
            self._unopened = self._thinks = True
        settled = self._obeys or self._unopened or self._think or shown.only_levels or not shown.capabilities.thinking
        if settled or has_prefill(request):
            return await super()._answer(request, on_text)
        reply = await self._generate(request, visible := Visible(free=request.schema is None))
        whole = not (reply.cut_off or request.stop)
        if visible.unopened or (not whole and await self._reasons_in_trial()):
            self._unopened = self._thinks = True
            usable = whole
        else:
            # A schema leaves no room for reasoning, so its absence proves nothing.
            self._obeys |= request.schema is None or not whole
            usable = whole or not visible.thought or bool(reply.text or reply.calls)
        return unstreamed(reply, on_text) if usable else in_place_of(reply, await super()._answer(request, on_text))

    async def _reasons_in_trial(self) -> bool:
        reply = await self._generate(_TRIAL, visible := Visible(free=True))
        return reply.cut_off or visible.unopened or self._unopened

    async def _generate(self, request: Request, visible: Visible) -> Reply:
        shown = await self._show()
        # Asked to think, Ollama sets the reasoning apart. Under a schema it is quicker to leave no room for any.
        unavoidable = self._unopened and request.schema is None
        think: bool | str = (self._think or unavoidable) and shown.capabilities.thinking
        if shown.only_levels:
            think = "medium" if self._think else "low"
        body: dict[str, Any] = chat_body(request, shown.capabilities.context) | {"model": self._model, "think": think}
        given = {"num_thread": self._resources.threads, "num_gpu": self._resources.gpu_layers}
        body["options"] |= {name: value for name, value in given.items() if value is not None}
        try:
            async with aclosing(self._transport.lines(f"{self._api}/chat", body)) as lines:
                return replace(await read_stream(lines, self._transport, visible), model=self._name)
        except Refused as error:
            if error.status == 404:
                raise self._missing(error) from None
            raise
