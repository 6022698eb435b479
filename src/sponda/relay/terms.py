"""What the owner of the loop asks of one move."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sponda.models.protocol import Message, Request

_TEXT_TOKENS = 1024


@dataclass(frozen=True)
class Terms:
    """`tool` forces a call to that tool. The last four hold for a text that the model writes."""

    choice: Literal["auto", "required", "none"] = "auto"
    tool: str | None = None
    parallel: bool = True
    schema: Mapping[str, Any] | None = None
    max_tokens: int | None = None
    temperature: float = 0
    stop: tuple[str, ...] = ()

    @property
    def insists(self) -> bool:
        return self.choice == "required" or self.tool is not None

    def request(self, messages: Sequence[Message]) -> Request:
        limit = self.max_tokens or _TEXT_TOKENS
        return Request(tuple(messages), self.schema, limit, tuple(self.stop), temperature=self.temperature)
