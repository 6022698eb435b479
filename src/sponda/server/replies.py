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

_ERROR_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 408: {"Connection": "close"}, 429: {"Retry-After": "1"}}


def error_response(error: ApiError) -> Response:
    return json_response(error.envelope(), error.status, _ERROR_HEADERS.get(error.status))


def json_response(content: Json, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps(content), status, {"Cache-Control": "no-store", **(headers or {})}, "application/json")


def event(content: Json) -> bytes:
    # In ASCII, since some clients also split lines at Unicode's separators.
    return f"data: {json.dumps(content)}\n\n".encode()


def unsent(sent: str, done: Completion) -> str:
    # A turn that ran out of time ends with a message, in place of the text that it had begun.
    return done.text[len(sent) :] if done.text.lstrip().startswith(sent.strip()) else f"\n\n{done.text}"


class CompletionWriter:
    def __init__(self, identifier: str, request: ChatRequest) -> None:
        kind = "chat.completion.chunk" if request.stream else "chat.completion"
        self._head = {"id": identifier, "object": kind, "created": int(time.time()), "model": request.model}
        self._with_usage, self._sent = request.include_usage, ""

    def whole(self, done: Completion) -> Json:
        message: Json = {"role": "assistant", "content": done.text, "refusal": None}
        if done.calls:
            message |= {"content": done.text or None, "tool_calls": list(map(tool_call, done.calls))}
        choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": done.finish_reason}
        return self._head | {"choices": [choice], "usage": _usage(done.usage)} | extra_field(done)

    def opening(self, *, with_text: bool) -> bytes:
        return event(self._chunk({"role": "assistant", "content": "" if with_text else None}))

    def text(self, piece: str) -> bytes:
        self._sent += piece
        return event(self._chunk({"content": piece}))

    def closing(self, done: Completion) -> Iterator[bytes]:
        if rest := unsent(self._sent, done):
            yield self.text(rest)
        for index, call in enumerate(map(tool_call, done.calls)):
            named = call | {"function": call["function"] | {"arguments": ""}}
            for delta in (named, {"function": {"arguments": call["function"]["arguments"]}}):
                yield event(self._chunk({"tool_calls": [{"index": index} | delta]}))
        yield event(self._chunk({}, done.finish_reason) | extra_field(done))
        if self._with_usage:
            yield event(self._head | {"choices": [], "usage": _usage(done.usage)})
        yield b"data: [DONE]\n\n"

    def failure(self, error: ApiError) -> bytes:
        return event(error.envelope())

    def _chunk(self, delta: Json, finish_reason: str | None = None) -> Json:
        choice = {"index": 0, "delta": delta, "logprobs": None, "finish_reason": finish_reason}
        return self._head | {"choices": [choice]} | ({"usage": None} if self._with_usage else {})


def tool_call(call: Call) -> Json:
    function = {"name": call.name, "arguments": json.dumps(call.arguments, ensure_ascii=False)}
    return {"id": f"call_{token_hex(12)}", "type": "function", "function": function}


def _usage(usage: Usage) -> Json:
    return vars(usage) | {"total_tokens": usage.prompt_tokens + usage.completion_tokens}


def extra_field(done: Completion) -> Json:
    return {} if done.extra is None else {"sponda": done.extra}
