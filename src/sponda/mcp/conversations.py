"""A client's conversations with the served assistant, and the writes that wait to be confirmed.

An approval's token never leaves this module, and joins a conversation's messages only with its verdict.
So no "yes" that a client's model writes can confirm anything.
"""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import LRUCache

from sponda.errors import SpondaError
from sponda.mcp.offer import said
from sponda.mcp.results import USUAL_ROWS, Kind, Result, result_of
from sponda.models.protocol import Message
from sponda.planning.orders.effects import effects_of
from sponda.schema import Json
from sponda.server.assistant import Assistant
from sponda.server.assistant.approval import split_token
from sponda.server.assistant.approval_words import verdict
from sponda.server.protocol import ChatRequest
from sponda.tools.toolkit import Toolkit
from sponda.turn.prepare import MOST_CHARACTERS
from sponda.turn.state.ledger import written_in

MOST_CONVERSATIONS, MOST_MESSAGES = 1000, 400
_KINDS: dict[str, Kind] = {"ask": "question", "decline": "decline", "chat": "chat"}


@dataclass
class _Conversation:
    name: str = field(default_factory=lambda: secrets.token_hex(6))
    messages: tuple[Message, ...] = ()
    pending: "Pending | None" = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def add(self, *messages: Message) -> None:
        self.messages = (*self.messages, *messages)[-MOST_MESSAGES:]


@dataclass(frozen=True, eq=False)
class Pending:
    """An order's preview. One that is `relayed` goes to the user through the client's model, not in a form."""

    conversation: _Conversation
    exchange: tuple[Message, Message]
    result: Result
    yes: str
    no: str
    relayed: bool
    nonce: str = field(default_factory=lambda: secrets.token_hex(16))

    @property
    def ticket(self) -> str:
        return f"{self.conversation.name}.{self.nonce}"


class Conversations:
    """Each takes one message at a time, and a message that is cancelled leaves it as it was."""

    def __init__(self, toolkit: Toolkit, assistant: Assistant, *, writes: bool, client_confirms: bool) -> None:
        self.toolkit, self._assistant, self._effects = toolkit, assistant, effects_of(toolkit)
        changing = ("change", "confirm") if client_confirms else ("change",)
        self.tools = ("ask", *(changing if writes and self._effects else ()))
        self._known: LRUCache[str, _Conversation] = LRUCache(MOST_CONVERSATIONS)
        self._settling: set[asyncio.Task[Result]] = set()

    async def warm(self) -> None:
        # The first question meets the same failure, and has someone to tell.
        with suppress(Exception):
            await self._assistant.warm()

    async def ask(self, name: str, text: str, most_rows: int) -> Result:
        conversation = self._named(name)
        async with conversation.lock:
            result = await self._take(conversation, text, most_rows)
        if isinstance(result, Pending):
            return Result(kind="decline", answer=said("only_reads"), conversation=conversation.name)
        return result

    async def propose(self, name: str, text: str, *, relayed: bool) -> Pending | Result:
        """A result, if the order leads to no write as it stands."""
        conversation = self._named(name)
        async with conversation.lock:
            result = await self._take(conversation, text, USUAL_ROWS, relayed=relayed)
            if isinstance(result, Pending):
                conversation.pending = result
            return result

    def elicited(self, ticket: str) -> Pending:
        conversation = self._known.get(ticket.partition(".")[0])
        if not (conversation and conversation.pending and conversation.pending.ticket == ticket):
            raise SpondaError(said("not_open"))
        return conversation.pending

    def relayed(self, name: str, preview: str) -> Pending:
        """The preview must be quoted, so that the client's own prompt for this call shows it to the user."""
        if not ((pending := self._named(name).pending) and pending.relayed):
            raise SpondaError(said("not_open"))
        if preview.split() != pending.result.answer.split():
            raise SpondaError(said("other_preview"))
        return pending

    def settle(self, pending: Pending, *, confirms: bool) -> "asyncio.Future[Result]":
        """It runs to its end even if nobody waits, so that the log and the conversation both get the outcome."""

        async def in_turn() -> Result:
            async with pending.conversation.lock:
                if pending.conversation.pending is not pending:
                    raise SpondaError(said("not_open"))
                return await self._settled(pending, confirms=confirms)

        task = asyncio.create_task(in_turn())
        self._settling.add(task)
        task.add_done_callback(self._settling.discard)
        return asyncio.shield(task)

    async def finish_writes(self) -> None:
        await asyncio.gather(*self._settling, return_exceptions=True)

    def _named(self, name: str) -> _Conversation:
        if not name:
            conversation = _Conversation()
            self._known[conversation.name] = conversation
            return conversation
        if name not in self._known:
            raise SpondaError(said("no_conversation"))
        return self._known[name]

    async def _take(
        self, conversation: _Conversation, text: str, most_rows: int, *, relayed: bool = False
    ) -> Pending | Result:
        """A new message refuses the writes that are waiting."""
        if len(text) > MOST_CHARACTERS:
            raise SpondaError(f"The message has {len(text)} characters, and the limit is {MOST_CHARACTERS}.")
        if pending := conversation.pending:
            # The preview asks for a yes or a no, and a chat model given either alone might claim that it acted.
            if (confirms := verdict(text)) and pending.relayed:
                raise SpondaError(said("not_by_a_yes"))
            refused = await self._settled(pending, confirms=False)
            if confirms is not None:
                return refused
        exchange, extra, result = await self._reply(conversation, (), text, most_rows)
        if approval := extra["approval"]:
            return Pending(conversation, exchange, result, approval["yes"], approval["no"], relayed)
        conversation.add(*exchange)
        return result

    async def _settled(self, pending: Pending, *, confirms: bool) -> Result:
        conversation, reply = pending.conversation, pending.yes if confirms else pending.no
        conversation.pending = None
        exchange, _, result = await self._reply(conversation, pending.exchange, reply, USUAL_ROWS)
        conversation.add(*pending.exchange, *exchange)
        return result

    async def _reply(
        self, conversation: _Conversation, after: tuple[Message, ...], text: str, most_rows: int
    ) -> tuple[tuple[Message, Message], Json, Result]:
        message = Message("user", text)
        reply = await self._assistant.reply(ChatRequest((*conversation.messages, *after, message)))
        extra = reply.extra or {}
        shown = split_token(reply.text)[0] if extra["approval"] else reply.text
        result = result_of(self._kind(shown, extra), shown, extra, conversation.name, most_rows)
        return (message, Message("assistant", reply.text)), extra, result

    def _kind(self, text: str, extra: Json) -> Kind:
        if extra["failed"] or extra["approval"]:
            return "failure" if extra["failed"] else "preview"
        if not extra["sections"] and any(each.outcome == "refused" for each in written_in(text, 0, self._effects)):
            return "decline"
        return _KINDS.get(extra["trace"]["path"], "answer")
