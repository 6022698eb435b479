"""Builds and reads the bodies of OpenAI-format chat completions."""

import json
import re
from collections.abc import AsyncIterable
from typing import Any

from sponda.errors import SpondaError
from sponda.models.protocol import OnText, Reply, Request, Usage

SEED = 0
RIVALS = 20


class ContextOverflow(SpondaError):
    """The prompt is longer than the model's context."""


def chat_body(request: Request) -> dict[str, Any]:
    """A streamed, repeatable completion."""
    messages = request.messages
    # Given an empty prefill, llama.cpp leaves out the reply's header, and the model writes "assistant" itself.
    if messages and messages[-1].role == "assistant" and not messages[-1].content:
        messages = messages[:-1]
    body: dict[str, Any] = {
        "messages": [{"role": message.role, "content": _plain(message.content)} for message in messages],
        "max_tokens": request.max_tokens,
        "temperature": 0,
        "seed": SEED,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    if request.stop:
        body["stop"] = list(request.stop)
    if request.logprobs:
        body |= {"logprobs": True, "top_logprobs": RIVALS}
    if request.schema is not None:
        # Any mapping is a schema, and only a dict is JSON.
        schema = json.loads(json.dumps(request.schema, default=dict))
        body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
    return body


def _plain(text: str) -> str:
    # The server reads `<|im_end|>` and its like as control tokens, so a tool's result could start a turn of its own.
    text = re.sub(r"<\|(\w+)\|>", r"<| \1 |>", text)
    # Undecodable input reaches Python as lone surrogates, which no server accepts.
    return text.encode(errors="replace").decode()


async def read_stream(lines: AsyncIterable[str], model: str, on_text: OnText | None) -> Reply:
    """Gather the server-sent events of one completion."""
    text, usage, finish = "", Usage(), None
    logprobs: list[tuple[str, dict[str, float]]] = []
    async for line in lines:
        if not line.startswith("data:") or (data := line.removeprefix("data:").strip()) == "[DONE]":
            continue
        event = json.loads(data)
        if "error" in event:
            raise read_error(data)
        if counts := event.get("usage"):
            usage = Usage(counts["prompt_tokens"], counts["completion_tokens"])
        for choice in event.get("choices", ()):
            finish = choice.get("finish_reason") or finish
            for each in (choice.get("logprobs") or {}).get("content") or ():
                logprobs.append((each["token"], {rival["token"]: rival["logprob"] for rival in each["top_logprobs"]}))
            if piece := choice["delta"].get("content"):
                text += piece
                if on_text:
                    on_text(piece)
    if finish is None:
        raise SpondaError("the model stopped in the middle of its reply")
    return Reply(text, usage, cut_off=finish == "length", model=model, logprobs=tuple(logprobs))


def read_error(body: str) -> SpondaError:
    try:
        error = json.loads(body)["error"]
        if error.get("type") == "exceed_context_size_error":
            return ContextOverflow(
                f"the prompt has {error['n_prompt_tokens']} tokens, and the model's context holds {error['n_ctx']}"
            )
        message = str(error["message"])
    except (ValueError, KeyError, TypeError, AttributeError):
        message = body
    if "Failed to initialize samplers" in message:
        message = "the schema gives no usable grammar, or the prefill is not the start of JSON that fits it"
    return SpondaError(f"the model failed: {' '.join(message.split())[:300]}")
