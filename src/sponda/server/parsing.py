"""From a request's body to a `ChatRequest`."""

from codecs import BOM_UTF8
from typing import Any, Literal

from jsonschema import Draft7Validator, FormatChecker, SchemaError

from sponda.relay import Terms
from sponda.schema import Json
from sponda.server.body import json_object
from sponda.server.fields import ResponseFormat, read_fields
from sponda.server.history import read_history
from sponda.server.protocol import ASSISTANT, ApiError, ChatRequest

_Choice = Literal["auto", "required", "none"]


def parse_request(content: bytes) -> ChatRequest:
    return request_of(json_object(content.removeprefix(BOM_UTF8)))


def request_of(fields: Json) -> ChatRequest:
    # The assistant has its own tools, and a chat client sends others to every model, unasked.
    body = read_fields(fields | {"tools": None, "tool_choice": None} if fields.get("model") == ASSISTANT else fields)
    for number, entry in enumerate(body.tools):
        if entry.get("type", "function") != "function":
            raise ApiError('only "function" is supported.', param=f"tools[{number}].type")
    tools, choice, forced = _choice(body.tool_choice, body.tools)
    terms = Terms(
        choice=choice,
        tool=forced,
        parallel=body.parallel_tool_calls,
        schema=_reply_schema(body.response_format),
        max_tokens=body.max_completion_tokens or body.max_tokens,
        temperature=body.temperature,
        stop=tuple(filter(None, body.stop)),
    )
    messages, usage = read_history(body.messages), body.stream_options.include_usage
    return ChatRequest(messages, tuple(tools), terms, body.stream, body.sponda, body.model, usage)


def check_schema(schema: Any, param: str) -> None:
    """Draft 7 takes what both older and newer generators write. Patterns are JavaScript's, and go unchecked."""
    try:
        Draft7Validator.check_schema(schema, format_checker=FormatChecker(()))
    except SchemaError as error:
        place = ".".join([param, *map(str, error.absolute_path)])
        raise ApiError(f"not valid JSON Schema: {error.message[:200]}.", code="invalid_schema", param=place) from None


def _choice(given: Any, tools: list[Json]) -> tuple[list[Json], _Choice, str | None]:
    """The tools left to choose from, whether one must be called, and which."""
    match given:
        case "required" if not tools:
            raise ApiError('"required" needs tools. Send some, or leave it out.', param="tool_choice")
        case "auto" | "required" | "none":
            return tools, given, None
        case {"type": "function"}:
            return tools, "required", _known([given], tools)[0]
        case {"type": "allowed_tools", "allowed_tools": {"mode": "auto" | "required" as mode, "tools": list(allowed)}}:
            if not allowed and mode == "auto":
                return tools, "none", None
            names = set(_known(allowed, tools))
            return _choice(mode, [each for each in tools if tool_name(each) in names])
    raise ApiError(
        'write "auto", "required", "none", {"type": "function", "function": {"name": ...}} '
        'or {"type": "allowed_tools", "allowed_tools": {"mode": ..., "tools": [...]}}.',
        param="tool_choice",
    )


def _known(chosen: list[Any], tools: list[Json]) -> list[str]:
    names, known = list(map(tool_name, chosen)), set(map(tool_name, tools))
    for name in (name for name in names if not name or name not in known):
        raise ApiError(f"no function in tools is named {name[:100]!r}.", param="tool_choice")
    return names


def tool_name(entry: Any) -> str:
    match entry:
        case {"function": {"name": str(name)}} | {"name": str(name)}:
            return name
    return ""


def _reply_schema(wanted: ResponseFormat) -> Json | None:
    if wanted.type != "json_schema":
        return {"type": "object"} if wanted.type == "json_object" else None
    param = "response_format.json_schema.schema"
    if not isinstance(schema := wanted.json_schema.get("schema"), dict):
        raise ApiError('write a JSON Schema, such as {"type": "object"}.', code="invalid_schema", param=param)
    check_schema(schema, param)
    return schema
