"""From the body of a Responses request to a `ChatRequest`, by way of the chat protocol's fields."""

import re
from codecs import BOM_UTF8
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from sponda.schema import Json
from sponda.server.body import json_object
from sponda.server.fields import MOST_MESSAGES, MOST_TOOLS, Object, validated
from sponda.server.parsing import request_of
from sponda.server.protocol import ApiError, ChatRequest

NOTHING_STORED = "this server stores nothing. Send the whole conversation as `input`, with `store` false."
_SAME = ("model", "temperature", "parallel_tool_calls", "stream", "sponda")
_PARAMS = {
    r"^max_completion_tokens": "max_output_tokens",
    r"^response_format(\.json_schema)?": "text.format",
    r"^(tools\[\d+\])\.function": r"\1",
    r"^messages$": "input",
}


def _as_parts(content: Any) -> Any:
    return [{"type": "input_text", "text": content}] if isinstance(content, str) else content


def _as_items(given: Any) -> Any:
    return [{"role": "user", "content": given}] if isinstance(given, str) else given


class _Part(Object):
    type: Literal["input_text", "output_text", "text", "refusal", "input_image"]
    text: str | None = None
    refusal: str | None = None
    image_url: str = ""

    def in_chat(self) -> Json:
        kind = {"input_image": "image_url", "refusal": "refusal"}.get(self.type, "text")
        return {"type": kind, kind: getattr(self, kind)}


_Parts = Annotated[list[_Part], Field(fail_fast=True), BeforeValidator(_as_parts)]


class _Message(Object):
    role: Literal["system", "developer", "user", "assistant"]
    content: _Parts


class _Call(Object):
    call_id: str
    name: str = Field(min_length=1)
    arguments: Any = ""


class _Output(Object):
    call_id: str
    output: _Parts


class _Text(Object):
    format: Json = Field(default={"type": "text"})


class _Body(Object):
    input: Annotated[list[Json], BeforeValidator(_as_items)] = Field(
        min_length=1, max_length=MOST_MESSAGES, fail_fast=True
    )
    instructions: str = ""
    tools: list[Json] = Field(default=[], max_length=MOST_TOOLS, fail_fast=True)
    tool_choice: Any = "auto"
    text: _Text = _Text()
    max_output_tokens: Any = None
    metadata: Json = Field(default={})


def read_request(content: bytes) -> tuple[ChatRequest, Json]:
    """With the fields that a response repeats."""
    given = json_object(content.removeprefix(BOM_UTF8))
    for name in ("previous_response_id", "conversation", "prompt", "background"):
        if given.get(name):
            raise ApiError(f"not supported: {NOTHING_STORED}", code="unsupported_parameter", param=name)
    if given.get("top_logprobs"):
        raise ApiError("not supported. Leave it out.", code="unsupported_parameter", param="top_logprobs")
    body = validated(_Body, given)
    messages, places = _messages(body)
    choice, form = body.tool_choice, body.text.format
    allows = isinstance(choice, dict) and choice.get("type") == "allowed_tools"
    fields = {name: given.get(name) for name in _SAME} | {
        "messages": messages,
        "tools": list(map(_tool, body.tools)),
        "tool_choice": {"type": "allowed_tools", "allowed_tools": choice} if allows else choice,
        "response_format": {"type": form.get("type"), "json_schema": form},
        "max_completion_tokens": body.max_output_tokens,
    }
    try:
        request = request_of(fields)
    except ApiError as error:
        raise error.about(_param(error.param, places)) from None
    echo = body.model_dump(exclude={"input"}) | {"instructions": body.instructions or None}
    return request, echo | {"temperature": request.terms.temperature, "parallel_tool_calls": request.terms.parallel}


def _messages(body: _Body) -> tuple[list[Json], list[list[str]]]:
    """Each message, and the places that it came from: its own, then one for each of its calls."""
    messages: list[Json] = [{"role": "system", "content": body.instructions}] if body.instructions else []
    places = [["instructions"] for _ in messages]
    for number, item in enumerate(body.input):
        place, after_ours = f"input[{number}]", bool(messages) and messages[-1]["role"] == "assistant"
        match item.get("type") or ("item_reference" if item.keys() - {"type"} == {"id"} else "message"):
            case "message":
                message = validated(_Message, item, place)
                parts = [each.in_chat() for each in message.content]
                if message.role == "assistant" and after_ours and messages[-1].get("tool_calls"):
                    messages[-1]["content"] += parts
                    continue
                messages.append({"role": message.role, "content": parts})
                places.append([place])
            case "function_call":
                call = validated(_Call, item, place)
                if not after_ours:
                    messages.append({"role": "assistant", "content": []})
                    places.append([place])
                function = {"name": call.name, "arguments": call.arguments}
                messages[-1].setdefault("tool_calls", []).append({"id": call.call_id, "function": function})
                places[-1].append(place)
            case "function_call_output":
                result = validated(_Output, item, place)
                parts = [each.in_chat() for each in result.output]
                messages.append({"role": "tool", "tool_call_id": result.call_id, "content": parts})
                places.append([place])
            case "reasoning":
                pass
            case "item_reference":
                raise ApiError(f"not supported: {NOTHING_STORED}", code="unsupported_parameter", param=place)
            case _:
                raise ApiError("write message, function_call or function_call_output.", param=f"{place}.type")
    return messages, places


def _tool(given: Json) -> Json:
    if given.get("type", "function") != "function" or "function" in given:
        return given
    function = {name: given[name] for name in ("name", "description", "parameters") if given.get(name) is not None}
    return {"type": "function", "function": function}


def _param(param: str, places: list[list[str]]) -> str:
    """The field as the client wrote it."""
    if found := re.match(r"messages\[(\d+)\](?:\.tool_calls(?:\[(\d+)\]\.function)?)?(.*)", param):
        place = places[int(found[1])][int(found[2]) + 1 if found[2] else 0]
        return place + found[3].replace("tool_call_id", "call_id")
    for pattern, ours in _PARAMS.items():
        param = re.sub(pattern, ours, param)
    return param
