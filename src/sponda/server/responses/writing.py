"""A completion as a response: whole, or as the numbered events of a stream."""

import time
from collections.abc import Iterator
from itertools import count
from secrets import token_hex

from sponda.schema import Json
from sponda.server.protocol import ApiError, Completion
from sponda.server.replies import event, extra_field, tool_call, unsent
from sponda.tools.tool import Call


class ResponseWriter:
    """`echo` holds the request's fields that a response repeats."""

    def __init__(self, identifier: str, model: str, echo: Json) -> None:
        head = {"id": identifier, "object": "response", "created_at": int(time.time()), "model": model, "store": False}
        unknown = dict.fromkeys(("error", "incomplete_details", "usage"))
        self._begun: Json = {**head, **echo, **unknown, "status": "in_progress", "output": []}
        self._place = {"item_id": f"msg_{token_hex(12)}", "output_index": 0, "content_index": 0}
        self._numbers, self._sent, self._with_text = count(), "", False

    def whole(self, done: Completion) -> Json:
        return self._ended(done, done.text if done.text or not done.calls else None)

    def opening(self, *, with_text: bool) -> bytes:
        self._with_text = with_text
        events = [self._event(kind, response=self._begun) for kind in ("created", "in_progress")]
        if with_text:
            events.append(self._event("output_item.added", output_index=0, item=self._message("in_progress")))
            events.append(self._event("content_part.added", **self._place, part=_part("")))
        return b"".join(events)

    def text(self, piece: str) -> bytes:
        self._sent += piece
        return self._event("output_text.delta", **self._place, delta=piece, logprobs=[])

    def closing(self, done: Completion) -> Iterator[bytes]:
        if rest := unsent(self._sent, done):
            yield self.text(rest)
        response = self._ended(done, self._sent if self._with_text else None)
        for index, item in enumerate(response["output"]):
            if item["type"] == "message":
                yield self._event("output_text.done", **self._place, text=self._sent, logprobs=[])
                yield self._event("content_part.done", **self._place, part=_part(self._sent))
            else:
                place, arguments = {"item_id": item["id"], "output_index": index}, item["arguments"]
                begun = item | {"arguments": "", "status": "in_progress"}
                yield self._event("output_item.added", output_index=index, item=begun)
                yield self._event("function_call_arguments.delta", **place, delta=arguments)
                yield self._event("function_call_arguments.done", **place, name=item["name"], arguments=arguments)
            yield self._event("output_item.done", output_index=index, item=item)
        yield self._event(response["status"], response=response)

    def failure(self, error: ApiError) -> bytes:
        # OpenAI's library raises only for the nested form, and the protocol states the flat one.
        nested = error.envelope()
        told = _named(nested["error"] | nested | {"type": "error", "sequence_number": next(self._numbers)})
        failed = {"status": "failed", "error": {"code": "server_error", "message": str(error)}}
        return told + self._event("failed", response=self._begun | failed)

    def _ended(self, done: Completion, text: str | None) -> Json:
        short = done.finish_reason == "length"
        status = "incomplete" if short else "completed"
        read, written = done.usage.prompt_tokens, done.usage.completion_tokens
        usage = {
            "input_tokens": read,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": written,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": read + written,
        }
        output = [*([] if text is None else [self._message(status, _part(text))]), *map(_function_call, done.calls)]
        why = {"reason": "max_output_tokens"} if short else None
        ended = {"status": status, "output": output, "usage": usage, "incomplete_details": why}
        return self._begun | ended | extra_field(done)

    def _message(self, status: str, *parts: Json) -> Json:
        own = {"id": self._place["item_id"], "status": status, "content": list(parts)}
        return {"type": "message", "role": "assistant"} | own

    def _event(self, kind: str, **fields: object) -> bytes:
        return _named({"type": f"response.{kind}", "sequence_number": next(self._numbers)} | fields)


def _named(content: Json) -> bytes:
    return f"event: {content['type']}\n".encode() + event(content)


def _part(text: str) -> Json:
    return {"type": "output_text", "text": text, "annotations": [], "logprobs": []}


def _function_call(call: Call) -> Json:
    made = tool_call(call)
    item: Json = {"type": "function_call", "id": f"fc_{token_hex(12)}", "call_id": made["id"], "status": "completed"}
    return {**item, **made["function"]}
