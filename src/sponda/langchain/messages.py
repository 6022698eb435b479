"""LangChain's messages as Sponda's, and back."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolCall, ToolMessage
from langchain_core.messages.ai import UsageMetadata

from sponda.models.openai_format import with_call_ids
from sponda.models.protocol import Message, Usage
from sponda.tools.tool import Call


def from_langchain(
    messages: Sequence[BaseMessage], result: Callable[[ToolMessage], str] = lambda message: str(message.text)
) -> tuple[Message, ...]:
    """Each call is followed by its `result`. One that was never answered, as at an abandoned interrupt, is left out."""
    converted: list[Message] = []
    for at, message in enumerate(messages):
        text = str(message.text)
        if isinstance(message, AIMessage):
            answers = {each.tool_call_id: each for each in _answers(messages, at)}
            answered = [(call, answers[key]) for call in message.tool_calls if (key := call["id"] or "") in answers]
            if text or answered:
                converted.append(Message("assistant", text, calls=tuple(call_of(call) for call, _ in answered)))
            converted += [Message("tool", result(answer)) for _, answer in answered]
        elif isinstance(message, SystemMessage):
            converted.append(Message("system", text))
        elif not isinstance(message, ToolMessage):
            images = (each for each in message.content_blocks if each["type"] == "image" and "base64" in each)
            converted.append(Message("user", text, tuple(b64decode(each["base64"]) for each in images)))
    return tuple(converted)


def _answers(messages: Sequence[BaseMessage], at: int) -> Iterator[ToolMessage]:
    for index in range(at + 1, len(messages)):
        if isinstance(message := messages[index], AIMessage):
            return
        if isinstance(message, ToolMessage):
            yield message


def to_langchain(messages: Iterable[Message]) -> Iterator[SystemMessage | HumanMessage | AIMessage | ToolMessage]:
    for message, calls in with_call_ids(messages):
        if message.role == "system":
            yield SystemMessage(message.content)
        elif message.role == "assistant":
            yield AIMessage(message.content, tool_calls=[tool_call(call, key) for key, call in calls.items()])
        elif message.role == "tool":
            yield ToolMessage(message.content, tool_call_id=next(iter(calls), ""))
        elif message.images:
            yield HumanMessage([*map(_image, message.images), {"type": "text", "text": message.content}])
        else:
            yield HumanMessage(message.content)


def _image(image: bytes) -> dict[str, str]:
    kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
    return {"type": "image", "base64": b64encode(image).decode(), "mime_type": f"image/{kind}"}


def call_of(call: ToolCall) -> Call:
    return Call(call["name"], call["args"])


def tool_call(call: Call, key: str = "") -> ToolCall:
    return ToolCall(name=call.name, args=dict(call.arguments), id=key or new_id(), type="tool_call")


def new_id() -> str:
    return f"call_{uuid4().hex[:24]}"


def usage_metadata(usage: Usage) -> UsageMetadata:
    read, written = usage.prompt_tokens, usage.completion_tokens
    return UsageMetadata(input_tokens=read, output_tokens=written, total_tokens=read + written)
