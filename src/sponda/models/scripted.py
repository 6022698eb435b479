"""A model that says what it is told to, for tests."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from sponda.models.protocol import Capabilities, OnText, Reply, Request, Usage

Line = str | Mapping[str, Any] | Reply | BaseException


class ScriptedModel:
    """Gives `replies` in order: a text, a mapping (sent as JSON), a whole `Reply`, an exception (raised), or a
    function of the request that returns one of those. `requests` records what was asked. Usage counts words."""

    def __init__(
        self, replies: Iterable[Line | Callable[[Request], Line]] = (), *, capabilities: Capabilities | None = None
    ) -> None:
        self._replies = list(replies)
        self._capabilities = capabilities or Capabilities()
        self.requests: list[Request] = []

    async def capabilities(self) -> Capabilities:
        return self._capabilities

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        self.requests.append(request)
        if len(self.requests) > len(self._replies):
            # Not a SpondaError, which the code under test would handle as an ordinary model failure.
            raise AssertionError(
                f"the script has run out: it has {len(self._replies)} replies and this is request "
                f"{len(self.requests)}, ending with {request.messages[-1:]}"
            )
        entry = self._replies[len(self.requests) - 1]
        line = entry(request) if callable(entry) else entry
        if isinstance(line, BaseException):
            raise line
        reply = line if isinstance(line, Reply) else _reply(line, request)
        if on_text:
            for piece in re.findall(r"\s*\S+|\s+", reply.text):
                on_text(piece)
        return reply


def _reply(line: str | Mapping[str, Any], request: Request) -> Reply:
    text = line if isinstance(line, str) else json.dumps(dict(line), ensure_ascii=False)
    usage = Usage(sum(len(message.content.split()) for message in request.messages), len(text.split()))
    return Reply(text, usage, model="scripted")
