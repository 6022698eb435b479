"""A completion in the protocol's form: whole, or as the events of a stream."""

import json
import time
from collections.abc import Iterator
from secrets import token_hex

from starlette.responses import Response

from sponda.models.protocol import Usage
from sponda.schema import Json
from sponda.server.protocol import ApiError, ChatRequest, Completion
from sponda.tools.tool import Call

_ERROR_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


def error_response(error: ApiError) -> Response:
    return json_response(error.envelope(), error.status, _ERROR_HEADERS.get(error.status))


def json_response(content: Json, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps(content), status, {"Cache-Control": "no-store", **(headers or {})}, "application/json")


def event(content: Json) -> bytes:
    # In ASCII, since some clients also split lines at Unicode's separators.
    return f"data: {json.dumps(content)}\n\n".encode()


def whole(identifier: str, request: ChatRequest, done: Completion) -> Json:
    message: Json = {"role": "assistant", "content": done.text, "refusal": None}
    if done.calls:
        message |= {"content": done.text or None, "tool_calls": list(map(_tool_call, done.calls))}
    choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": done.finish_reason}
    head = _head(identifier, "chat.completion", request)
    return head | {"choices": [choice], "usage": _usage(done.usage)} | _extra(done)


class Chunks:
    """The events of one stream, in the order of its methods."""

    def __init__(self, identifier: str, request: ChatRequest) -> None:
        self._head = _head(identifier, "chat.completion.chunk", request)
        self._with_usage, self._sent = request.include_usage, ""

    def opening(self, *, with_text: bool) -> bytes:
        return event(self._chunk({"role": "assistant", "content": "" if with_text else None}))

    def text(self, piece: str) -> bytes:
        self._sent += piece
        return event(self._chunk({"content": piece}))

    def closing(self, done: Completion) -> Iterator[bytes]:
        # A turn that ran out of time ends with a message, in place of the text that it had begun.
        goes_on = done.text.lstrip().startswith(self._sent.strip())
        if rest := done.text[len(self._sent) :] if goes_on else f"\n\n{done.text}":
            yield self.text(rest)
        for index, call in enumerate(map(_tool_call, done.calls)):
            named = call | {"function": call["function"] | {"arguments": ""}}
            for delta in (named, {"function": {"arguments": call["function"]["arguments"]}}):
                yield event(self._chunk({"tool_calls": [{"index": index} | delta]}))
        yield event(self._chunk({}, done.finish_reason) | _extra(done))
        if self._with_usage:
            yield event(self._head | {"choices": [], "usage": _usage(done.usage)})
        yield b"data: [DONE]\n\n"

    def _chunk(self, delta: Json, finish_reason: str | None = None) -> Json:
        choice = {"index": 0, "delta": delta, "logprobs": None, "finish_reason": finish_reason}
        return self._head | {"choices": [choice]} | ({"usage": None} if self._with_usage else {})


def _head(identifier: str, kind: str, request: ChatRequest) -> Json:
    return {"id": identifier, "object": kind, "created": int(time.time()), "model": request.model}


def _tool_call(call: Call) -> Json:
    function = {"name": call.name, "arguments": json.dumps(call.arguments, ensure_ascii=False)}
    return {"id": f"call_{token_hex(12)}", "type": "function", "function": function}


def _usage(usage: Usage) -> Json:
    return vars(usage) | {"total_tokens": usage.prompt_tokens + usage.completion_tokens}


def _extra(done: Completion) -> Json:
    return {} if done.extra is None else {"sponda": done.extra}
