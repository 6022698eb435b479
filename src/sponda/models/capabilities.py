"""Finds what a server does not tell about its model, by a few short requests, and keeps the findings."""

import hashlib
import json
from base64 import b64decode
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sponda.errors import SpondaError
from sponda.models.cache import cache_path, write_once
from sponda.models.protocol import Message, Reply, Request
from sponda.models.reasoning import Visible
from sponda.models.transport import Refused

FORMAT = 1
FINDINGS = ("tools", "schema", "logprobs", "vision", "thinking", "unopened")
TOOL = {
    "type": "function",
    "function": {
        "name": "get_secret_word",
        "description": "Get the secret word.",
        "parameters": {"type": "object", "properties": {"language": {"type": "string"}}, "required": ["language"]},
    },
}
_HELLO = Message("user", "Reply with the one word: OK")
_WORD = {"type": "object", "properties": {"word": {"enum": ["zq7"]}}, "required": ["word"]}
_GREY_SQUARE = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAEAAAABACAAAAACPAi4CAAAAK0lEQVR42u3MMREAAAgEoNfkRjeEmwcBqMlNRyAQCAQCgUAgEAgE"
    "AsHzYAFAdAEArKmlZAAAAABJRU5ErkJggg=="
)

Generate = Callable[[Request, Visible], Awaitable[Reply]]


def fingerprint(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


async def findings(identity: str, told: Mapping[str, bool], generate: Generate) -> dict[str, bool]:
    """Each of `FINDINGS`: as the server `told`, else as found before, else by trying."""
    if told.keys() >= set(FINDINGS):
        return dict(told)
    path = cache_path("capabilities", f"{fingerprint(identity, told)}.json")
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads(path.read_bytes())
        if stored["format"] == FORMAT:
            return {name: stored[name] is True for name in FINDINGS}
    found = await _probe(told, generate)
    # A cache that cannot be written costs only another probe.
    with suppress(OSError, SpondaError):
        path.unlink(missing_ok=True)
        write_once(path, lambda partial: partial.write_text(json.dumps({"format": FORMAT, "model": identity} | found)))
    return found


async def _probe(told: Mapping[str, bool], generate: Generate) -> dict[str, bool]:
    visible = Visible()
    plain = await generate(Request((_HELLO,), max_tokens=512, logprobs=told.get("logprobs", True)), visible)
    found = {"logprobs": bool(plain.logprobs), "thinking": visible.thought, "unopened": visible.unopened}

    async def attempt(message: Message, **options: Any) -> Reply:
        try:
            options.setdefault("max_tokens", 1024 if visible.thought else 64)
            return await generate(Request((message,), **options), Visible())
        except Refused as error:
            if not error.is_final:
                raise
            return Reply("")

    if "tools" not in told:
        asking = Message("user", "Call get_secret_word to get the secret word in English.")
        found["tools"] = bool((await attempt(asking, tools=(TOOL,))).calls)
    if "schema" not in told:
        found["schema"] = "zq7" in (await attempt(_HELLO, schema=_WORD)).text
    if "vision" not in told:
        # A server may drop an image without a word, and then the prompt is no longer for it.
        seen = await attempt(replace(_HELLO, images=(_GREY_SQUARE,)), max_tokens=1)
        counted = plain.usage.prompt_tokens
        found["vision"] = seen.usage.prompt_tokens > counted + 2 if counted else bool(seen.text)
    return found | dict(told)
