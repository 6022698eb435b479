"""A conversation's state from its text alone, which is all that a chat client sends back."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from sponda.lang.voice import Voice
from sponda.models.protocol import Message
from sponda.turn.prepare import prepare
from sponda.turn.setup import Setup
from sponda.turn.state import Memory, Turn
from sponda.turn.state.ledger import Entry, next_turn, written_in
from sponda.turn.state.thread import MOST_QUESTIONS, Thread


async def recall(setup: Setup, messages: Iterable[Message], now: datetime) -> Memory:
    """Runs no tool but the catalogues' listings, and no model."""
    memory, turn = Memory(), None
    for message in messages:
        if message.role == "user" and message.content.strip():
            turn = await prepare(setup, message.content, memory, now, gate=False)
            asked = (*memory.thread.questions[: -1 if turn.heard.chosen else None], turn.asked)[-MOST_QUESTIONS:]
            thread = Thread(asked) if turn.tabular and not _orders(turn) else turn.thread
            memory = replace(memory, earlier=turn.earlier, said=turn.unanswered, thread=thread)
        elif message.role == "assistant" and turn:
            memory = _with_entries(memory, turn, message.content)
        if message.role == "assistant" and turn and (key := _guards_question(turn.voice, message.content)):
            earlier = replace(turn.earlier, asked=True, wants_value=key == "ask_value")
            memory = replace(memory, earlier=earlier, said=turn.heard.said)
        memory = replace(memory, history=(*memory.history, message))
    return memory


def _orders(turn: Turn) -> bool:
    """Whether a turn that was not run would have gone to a write."""
    verb = turn.heard.order.mood.verb if turn.heard.order else None
    return turn.plans_an_order and (turn.otherwise_writes or bool(verb and not verb.is_vague))


def _with_entries(memory: Memory, turn: Turn, reply: str) -> Memory:
    """The ledger, with what a reply says was written or, if it answered from the data, what was to be read."""
    number, setup = next_turn(memory.ledger), turn.setup
    entries = list(written_in(reply, number, setup.effects))
    if setup.toolkit.groups:
        return replace(memory, ledger=memory.ledger or (Entry("forgotten", "", number),))
    calls = tuple(each.call for each in turn.course.pending)
    shelf, tabular = setup.shelf, turn.tabular
    tables = (shelf.named(turn.heard.text, turn.voice.lang) or tabular.start) if shelf and tabular else ()
    earlier = [each.what for each in memory.ledger[-1:] if each.outcome == "read" and turn.tabular]
    read = [*map(str, calls), *(f"{name}()" for name in tables)] or earlier
    if read and not (entries or _orders(turn) or "?" in reply.partition("\n")[0]):
        entries.append(Entry("read", ", ".join(read), number, reply.partition("\n")[0]))
    thread = Thread() if any(each.outcome != "read" for each in entries) else memory.thread
    return replace(memory, ledger=(*memory.ledger, *entries), calls=calls or memory.calls, thread=thread)


def _guards_question(voice: Voice, reply: str) -> str | None:
    """Which question the reply ends with, of those that are asked only after this step."""
    line = reply.rpartition("\n")[2]
    for key in ("ask_value", "ask_period", "ask_day", "ask_unread"):
        start, *rest = re.split(r"\{\w+\}", voice.messages[key])
        if line.startswith(start) and line.endswith("".join(rest[-1:])):
            return key
    return None
