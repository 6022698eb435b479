"""Builds and reads the bodies of Ollama's native chat API."""

import json
from base64 import b64encode
from collections.abc import AsyncIterable, Mapping
from typing import Any

from sponda.models.openai_format import MISSHAPEN, RIVALS, SEED, plain, plain_arguments, read_logprobs, with_call_ids
from sponda.models.protocol import Message, Reply, Request, Usage
from sponda.models.reasoning import Visible
from sponda.models.transport import Transport
from sponda.schema.grammar import for_grammar
from sponda.schema.inlining import inline
from sponda.tools.tool import Call

KEEP_ALIVE = "30m"
_KEPT = {"type", "description", "enum", "anyOf", "items", "properties", "required"}
_UNSAID = {"const", "additionalProperties"}  # inlining writes a constant as an enum


def chat_body(request: Request, context: int | None) -> dict[str, Any]:
    options = {"num_ctx": context, "num_predict": request.max_tokens, "temperature": request.temperature, "seed": SEED}
    body: dict[str, Any] = {
        "messages": [_message(*each) for each in with_call_ids(request.messages)],
        # Ollama's own default penalises repeats, and calls and answers repeat names and figures.
        "options": options | {"repeat_penalty": 1} | ({"stop": list(request.stop)} if request.stop else {}),
        "stream": True,
        "truncate": False,
        "shift": False,
        "keep_alive": KEEP_ALIVE,
    }
    if request.logprobs:
        body |= {"logprobs": True, "top_logprobs": RIVALS}
    if request.tools:
        body["tools"] = [_tool(tool["function"]) for tool in request.tools]
    if request.schema is not None:
        # Unlike a tool's schema, this one reaches the grammar whole.
        body["format"] = for_grammar(request.schema)
    return body


def _message(message: Message, calls: dict[str, Call]) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message.role, "content": plain(message.content)}
    if message.images:
        sent["images"] = [b64encode(image).decode() for image in message.images]
    for key, call in calls.items():
        if message.role == "tool":
            sent |= {"tool_name": call.name, "tool_call_id": key}
        else:
            function = {"name": call.name, "arguments": json.loads(plain_arguments(call))}
            sent.setdefault("tool_calls", []).append({"id": key, "function": function})
    return sent


def _tool(function: Mapping[str, Any]) -> dict[str, Any]:
    schema = _surviving(inline(json.loads(json.dumps(function.get("parameters") or {}, default=dict))))
    parameters = {"type": "object", "properties": schema.get("properties", {}), "required": schema.get("required", [])}
    described = {"name": function["name"], "description": function.get("description", ""), "parameters": parameters}
    return {"type": "function", "function": described}


def _surviving(schema: Any) -> dict[str, Any]:
    """The schema with each keyword that Ollama drops moved into the description."""
    if not isinstance(schema, dict):
        return {}
    schema = {("anyOf" if key == "oneOf" else key): value for key, value in schema.items()}
    kept = {key: value for key, value in schema.items() if key in _KEPT}
    if "properties" in kept:
        kept["properties"] = {name: _surviving(each) for name, each in kept["properties"].items()}
    if "anyOf" in kept:
        kept["anyOf"] = [_surviving(each) for each in kept["anyOf"]]
    lost = [
        f"{key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in schema.items()
        if key not in _KEPT and (key not in _UNSAID or isinstance(value, dict))
    ]
    if lost:
        kept["description"] = f"{kept.get('description', '')} ({', '.join(lost)})".lstrip()
    return kept


async def read_stream(lines: AsyncIterable[str], transport: Transport, visible: Visible) -> Reply:
    """Gather one completion."""
    last: dict[str, Any] = {}
    logprobs: list[tuple[str, dict[str, float]]] = []
    calls: list[dict[str, Any]] = []
    async for line in lines:
        if not line.strip():
            continue
        last = transport.event(line)
        try:
            message = last.get("message") or {}
            if message.get("thinking"):
                visible.set_apart()
            else:
                logprobs += read_logprobs(last.get("logprobs"))
            calls += map(_call, message.get("tool_calls") or ())
            content = "" + (message.get("content") or "")
        except MISSHAPEN:
            raise transport.unreadable() from None
        visible.add(content)
    if not last.get("done"):
        raise transport.broken()
    usage = Usage(last.get("prompt_eval_count") or 0, last.get("eval_count") or 0)
    cut_off = last.get("done_reason") == "length"
    return Reply(visible.end(cut_off=cut_off), usage, cut_off, logprobs=tuple(logprobs), calls=tuple(calls))


def _call(call: dict[str, Any]) -> dict[str, Any]:
    arguments = call["function"].get("arguments") or {}
    text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return {
        "id": call.get("id", ""),
        "type": "function",
        "function": {"name": call["function"]["name"], "arguments": text},
    }
