"""What every model back end offers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

from sponda.tools.tool import Call

OnText = Callable[[str], None]


@dataclass(frozen=True)
class Message:
    """`images` are PNG or JPEG files. An assistant's `calls` are each answered, in order, by a `tool` message."""

    role: Literal["system", "user", "assistant", "tool"]
    content: str
    images: tuple[bytes, ...] = ()
    calls: tuple[Call, ...] = ()


@dataclass(frozen=True)
class Request:
    """One completion. With `schema` the reply is JSON held to it; a last assistant message is continued.

    `logprobs` asks for each token's likeliest rivals, where the engine gives them.
    `tools`, in OpenAI format, are for a model that has native calls, and never go with a `schema`.
    `grammar`, in GBNF, goes with neither. It describes the new text only, and some servers ignore it, so validate.
    """

    messages: tuple[Message, ...]
    schema: Mapping[str, Any] | None = None
    max_tokens: int = 256
    stop: tuple[str, ...] = ()
    logprobs: bool = False
    tools: tuple[Mapping[str, Any], ...] = ()
    temperature: float = 0
    grammar: str = ""


@dataclass(frozen=True)
class Usage:
    """Token counts. `prompt_tokens` includes those served from the prompt cache."""

    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.prompt_tokens + other.prompt_tokens, self.completion_tokens + other.completion_tokens)


@dataclass(frozen=True)
class Reply:
    """The new text only, without reasoning. `model` identifies what wrote it, for the trace.

    `calls` are the server's native ones, in OpenAI format and as it sent them.
    """

    text: str
    usage: Usage = Usage()
    cut_off: bool = False
    model: str = ""
    logprobs: tuple[tuple[str, Mapping[str, float]], ...] = ()  # each token, with its rivals and their log odds
    calls: tuple[Mapping[str, Any], ...] = ()


@dataclass(frozen=True)
class Capabilities:
    """What a model can do on its server. `context` is the usable length in tokens, if the server tells it."""

    tools: bool = False
    schema: bool = True
    logprobs: bool = False
    vision: bool = False
    thinking: bool = False
    context: int | None = None


class Model(Protocol):
    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        """Answer `request`, passing each new piece of text to `on_text`. Failures raise `SpondaError`."""
        ...


@runtime_checkable
class Identified(Protocol):
    async def identity(self) -> str:
        """What tells this model from every other, so that what is learned about it can be kept."""
        ...


@runtime_checkable
class Capable(Protocol):
    async def capabilities(self) -> Capabilities: ...


async def capabilities_of(model: Model) -> Capabilities:
    """A model that does not say is taken to follow a schema, and no more."""
    return await model.capabilities() if isinstance(model, Capable) else Capabilities()
