"""What every model back end offers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

OnText = Callable[[str], None]


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    """One completion. With `schema` the reply is JSON held to it; a last assistant message is continued.

    `logprobs` asks for each token's likeliest rivals, where the engine gives them.
    """

    messages: tuple[Message, ...]
    schema: Mapping[str, Any] | None = None
    max_tokens: int = 256
    stop: tuple[str, ...] = ()
    logprobs: bool = False


@dataclass(frozen=True)
class Usage:
    """Token counts. `prompt_tokens` includes those served from the prompt cache."""

    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.prompt_tokens + other.prompt_tokens, self.completion_tokens + other.completion_tokens)


@dataclass(frozen=True)
class Reply:
    """The new text only. `model` identifies what wrote it, for the trace."""

    text: str
    usage: Usage = Usage()
    cut_off: bool = False
    model: str = ""
    logprobs: tuple[tuple[str, Mapping[str, float]], ...] = ()  # each token, with its rivals and their log odds


class Model(Protocol):
    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        """Answer `request`, passing each new piece of text to `on_text`. Failures raise `SpondaError`."""
        ...


@runtime_checkable
class Identified(Protocol):
    async def identity(self) -> str:
        """What tells this model from every other, so that what is learned about it can be kept."""
        ...
