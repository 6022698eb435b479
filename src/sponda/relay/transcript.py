"""A client's messages, cut into the parts of a turn."""

import json
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sponda.errors import SpondaError
from sponda.lang import LANGUAGES
from sponda.lang.voice import Voice
from sponda.lang.words import language_of, split
from sponda.models.protocol import Message
from sponda.tools.plain import plain
from sponda.tools.tool import Call
from sponda.turn.speaking.prompts import cut, system
from sponda.turn.state.record import Exchange

_RECALLED = 8  # earlier messages that are read again for each move
_ERROR = re.compile(r"(?is)\s*error:?\s+(.*)")


@dataclass(frozen=True)
class Transcript:
    """`history` holds what was said before the last `request`; `results`, the calls since and what they gave."""

    instructions: str
    history: tuple[Message, ...]
    request: Message
    results: tuple[Exchange, ...]

    @staticmethod
    def of(messages: Sequence[Message]) -> "Transcript":
        asked = [at for at, each in enumerate(messages) if each.role == "user"]
        last = asked[-1] if asked else -1
        spoken = (each for each in messages[: max(last, 0)] if each.role in ("user", "assistant"))
        return Transcript(
            "\n".join(each.content for each in messages if each.role == "system"),
            tuple(replace(each, calls=()) for each in spoken if each.images or (each.content and not each.calls)),
            messages[last] if asked else Message("user", ""),
            tuple(_results(messages[last + 1 :])),
        )

    @property
    def recent(self) -> tuple[Message, ...]:
        return self.history[-_RECALLED:]

    @property
    def voice(self) -> Voice:
        lang = LANGUAGES[0]
        for message in (each for each in (*self.history, self.request) if each.role == "user"):
            lang = language_of((word.text for word in split(message.content)), lang)
        return Voice(lang)

    def messages(self, rule: str, contents: Sequence[Exchange], share: float = 1) -> list[Message]:
        """For any model, with or without native calls. Old turns and results shrink to their `share`."""
        asked = [at for at, each in enumerate(self.history) if each.role == "user"]
        kept = asked[len(asked) - int(len(asked) * share) :]
        read = "".join(f"Result of {call}:\n{cut(content, share)}\n\n" for call, content in contents)
        first = system(self.instructions, rule)
        return [
            *([first] if first.content else []),
            *(self.history[kept[0] :] if kept else ()),
            replace(self.request, content=read + self.request.content),
        ]


def _results(messages: Sequence[Message]) -> Iterator[Exchange]:
    waiting: deque[Call] = deque()
    for message in messages:
        waiting += message.calls
        if message.role == "tool" and waiting:
            yield waiting.popleft(), message.content


class Known(str):
    """A tool message's content, from a loop that still has the `outcome` which text cannot carry."""

    outcome: Any


def outcome_of(content: str) -> Any:
    """A result's data, or the error that the client reports in its place."""
    if isinstance(content, Known):
        return content.outcome
    try:
        data = plain(json.loads(content))
    except (ValueError, RecursionError):
        return SpondaError(error[1]) if (error := _ERROR.match(content)) else content
    return SpondaError(str(data["error"])) if isinstance(data, dict) and data.keys() == {"error"} else data
