"""The fields of a chat request that Sponda reads. Any other is ignored, and null is the same as absent."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from sponda.schema import Json
from sponda.server.protocol import ApiError

MOST_MESSAGES = 5_000
MOST_TOOLS = 2_000

_Tokens = Annotated[int, Field(ge=1, le=10_000_000)]
_Kind = TypeVar("_Kind", bound=BaseModel)


class Object(BaseModel, strict=True):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError("must be an object")
        return {key: value for key, value in given.items() if value is not None}


def _as_parts(content: Any) -> Any:
    if not isinstance(content, str | list):
        raise ValueError("must be a text, or a list of content parts")
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


class Part(Object):
    type: Literal["text", "image_url", "refusal"]
    text: str | None = None
    refusal: str | None = None
    image_url: Annotated[str, BeforeValidator(lambda each: each.get("url") if isinstance(each, dict) else each)] = ""


class Function(Object):
    name: str = Field(min_length=1)
    arguments: Any = ""


class ToolCall(Object):
    id: str
    function: Function


class ChatMessage(Object):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: Annotated[list[Part] | None, BeforeValidator(_as_parts)] = Field(default=None, fail_fast=True)
    tool_calls: list[ToolCall] = Field(default=[], fail_fast=True)
    tool_call_id: str | None = None


class ResponseFormat(Object):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: Json = {}


class StreamOptions(Object):
    include_usage: bool = False


class Body(Object):
    messages: list[ChatMessage] = Field(min_length=1, max_length=MOST_MESSAGES, fail_fast=True)
    model: str = Field(default="sponda", max_length=1000)
    tools: list[Json] = Field(default=[], max_length=MOST_TOOLS, fail_fast=True)
    tool_choice: Any = "auto"
    parallel_tool_calls: bool = True
    response_format: ResponseFormat = ResponseFormat(type="text")
    max_tokens: _Tokens | None = None
    max_completion_tokens: _Tokens | None = None
    temperature: float = Field(default=0, ge=0, le=2)
    stop: Annotated[list[str], BeforeValidator(lambda each: [each] if isinstance(each, str) else each)] = Field(
        default=[], max_length=16, fail_fast=True
    )
    stream: bool = False
    stream_options: StreamOptions = StreamOptions()
    sponda: Json = {}


def read_fields(body: Json) -> Body:
    # Ignoring one of these would give the client a reply that it misreads.
    for name, harmless, fix in (
        ("n", 1, "Send one request for each choice."),
        ("logprobs", False, "Leave it out."),
        ("functions", [], "Send tools instead."),
        ("audio", None, "Leave it out."),
    ):
        if body.get(name) not in (None, harmless):
            raise ApiError(f"not supported. {fix}", code="unsupported_parameter", param=name)
    return validated(Body, body)


def validated(kind: type[_Kind], given: Json, place: str = "") -> _Kind:
    """`place` is the field that held `given`, unless that was the whole body."""
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
        param = "".join([place, *steps]).lstrip(".")
        fault = first["msg"].removeprefix("Value error, ")
        raise ApiError(f"{fault[0].lower()}{fault[1:]}.", param=param) from None
