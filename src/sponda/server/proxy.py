"""The backend for requests that bring their own tools, or have none."""

import asyncio
import json
from hashlib import sha256
from typing import Any

from cachetools import LRUCache

from sponda.errors import SpondaError
from sponda.models.protocol import Model, OnText, capabilities_of
from sponda.relay import Relay
from sponda.schema import Json
from sponda.server.parsing import check_schema
from sponda.server.protocol import ApiError, ChatRequest, Completion
from sponda.tools.listed import listed_tools
from sponda.tools.toolkit import Toolkit

MOST_LISTS = 64


class Proxy:
    """Keeps a `Relay`, made with `settings`, for each of the tool lists used last."""

    def __init__(self, model: Model, **settings: Any) -> None:
        self._model, self._settings = model, settings
        self._relays: LRUCache[bytes, asyncio.Future[Relay]] = LRUCache(MOST_LISTS)

    async def reply(self, request: ChatRequest, on_text: OnText | None = None) -> Completion:
        if any(each.images for each in request.messages) and not (await capabilities_of(self._model)).vision:
            raise ApiError("the model cannot see images. Send text only.", code="unsupported_image", param="messages")
        relay = await self._relay(request.tools)
        move = await relay.move(request.messages, request.terms, on_text)
        return Completion(move.text, move.calls, move.usage, move.cut_off)

    async def _relay(self, tools: tuple[Json, ...]) -> Relay:
        key = sha256(json.dumps(tools).encode()).digest()
        if key not in self._relays:
            self._relays[key] = asyncio.ensure_future(asyncio.to_thread(self._build, tools))
        try:
            # Shielded, so that a client that leaves does not fail the others that wait for the same list.
            return await asyncio.shield(self._relays[key])
        except Exception:
            self._relays.pop(key, None)
            raise

    def _build(self, entries: tuple[Json, ...]) -> Relay:
        try:
            tools = listed_tools(list(entries), "tools")
        except SpondaError as error:
            raise ApiError(str(error).removeprefix("tools: "), code="invalid_schema", param="tools") from None
        for number, tool in enumerate(tools):
            check_schema(tool.parameters, f"tools[{number}].function.parameters")
        return Relay(Toolkit(tools), self._model, **self._settings)
