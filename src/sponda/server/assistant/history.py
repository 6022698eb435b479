"""A conversation's state, from the messages that a chat client sends back."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sponda.models.protocol import Message
from sponda.server.assistant.approval import split_token
from sponda.server.assistant.approval_words import verdict
from sponda.turn import Memory, Setup, recall
from sponda.turn.prepare import MOST_CHARACTERS
from sponda.turn.state.ledger import written_in

MOST_EXCHANGES = 20
_LONGEST_REPLY = 100_000  # a long order's has a line for each write

Exchange = tuple[str, str]


def exchanges(messages: Sequence[Message]) -> list[Exchange]:
    """Each user's message with its reply. System and tool messages are left out."""
    found: list[Exchange] = []
    for message in messages:
        if message.role == "user":
            found.append((message.content.strip(), ""))
        elif message.role == "assistant" and found and message.content:
            found[-1] = found[-1][0], message.content
    return found


async def recalled(setup: Setup, before: Sequence[Exchange], now: datetime) -> Memory:
    """Runs no tool but the catalogues' listings, and no model."""
    pairs = _worth_reading(before[-MOST_EXCHANGES:])
    messages = (each for text, reply in pairs for each in (Message("user", text), Message("assistant", reply)))
    older = (split_token(reply)[0] for _, reply in before[:-MOST_EXCHANGES])
    written = tuple(
        entry for at, reply in enumerate(older) for entry in written_in(reply, at - len(before), setup.effects)
    )
    memory = await recall(setup, messages, now)
    return replace(memory, ledger=(*written, *memory.ledger))


def _worth_reading(before: Sequence[Exchange]) -> list[Exchange]:
    """A confirmation is folded into its request. A message that was refused as empty or too long is dropped."""
    kept: list[Exchange] = []
    token = ""
    for text, reply in before:
        confirms, (shown, token) = token and kept and verdict(text) is not None, split_token(reply)
        if confirms:
            kept[-1] = kept[-1][0], shown[:_LONGEST_REPLY]
        elif 0 < len(text) <= MOST_CHARACTERS:
            kept.append((text, shown[:_LONGEST_REPLY]))
    return kept
