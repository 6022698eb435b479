"""The agent, and its loop: understand, call, read, answer."""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable, Iterable
from copy import deepcopy
from datetime import datetime
from functools import partial
from os import PathLike, fspath
from typing import Any

from sponda.answers.answer import Answer
from sponda.answers.grounding import sentences
from sponda.blocking import wait_for
from sponda.errors import SpondaError
from sponda.guards import GUARDS, Block, Guard, failure
from sponda.guards.limit import MOST_BLOCKS
from sponda.guards.temporal import pieces
from sponda.models import ContextOverflow, Message, Model, OnText, Reply, Request, load_model
from sponda.models.encoder import shared_encoder
from sponda.results import STEPS, Digest, Step
from sponda.results.content import listed
from sponda.results.rows import merged
from sponda.tools.tool import Call
from sponda.tools.toolkit import Toolkit
from sponda.turn import Checked, Memory, Setup, Turn, check_call, digest_result, finish, prepare, recall
from sponda.turn.calls import stored_result
from sponda.turn.filling import filled, filling_request, missing
from sponda.turn.finish import honest_start
from sponda.turn.grouped import Wishes
from sponda.turn.prompts import ANSWER, Exchange, call_request, chat_request, wording_request
from sponda.understand.binding import Draft
from sponda.understand.router import Route

Approve = Callable[[Call], bool | Awaitable[bool]]

_MOST_STEPS = 100  # ends the loop even with the limit guard off


class Agent:
    """Answers from a toolkit. A write runs only if `approve(call)` returns true. `now` fixes the clock."""

    def __init__(
        self,
        toolkit: Toolkit | Iterable[Any],
        model: Model | str | PathLike[str] | None = None,
        *,
        instructions: str = "",
        guards: Iterable[str | Guard] = GUARDS,
        steps: Iterable[str | Step] = STEPS,
        direct: bool = True,
        approve: Approve | None = None,
        now: datetime | Callable[[], datetime] | None = None,
        offline: bool = False,
    ) -> None:
        toolkit = toolkit if isinstance(toolkit, Toolkit) else Toolkit(toolkit)
        if model is None or isinstance(model, str | PathLike):
            model = load_model(model if model is None else fspath(model), offline=offline)
        self._model, self._setup = model, Setup(toolkit, shared_encoder(offline), guards, steps, model)
        self._instructions, self._direct, self._approve = instructions, direct, approve
        self._clock: Callable[[], datetime] = (lambda: now) if isinstance(now, datetime) else now or _local_time

    def conversation(self, history: Iterable[Message] = ()) -> "Conversation":
        """A new conversation, or one that goes on from `history`."""
        return Conversation(self, history)

    def ask(self, text: str, on_text: OnText | None = None) -> Answer:
        """Answer one message, on its own."""
        return self.conversation().ask(text, on_text)

    async def aask(self, text: str, on_text: OnText | None = None) -> Answer:
        return await self.conversation().aask(text, on_text)

    def route(self, text: str) -> Route:
        """The tools that a message would open. Runs none of them."""
        return wait_for(self.aroute(text))

    async def aroute(self, text: str) -> Route:
        return (await prepare(self._setup, text, Memory(), self._clock())).route

    async def _turn(self, text: str, memory: Memory, on_text: OnText | None, wishes: Wishes) -> tuple[Answer, Memory]:
        turn = await prepare(self._setup, text, memory, self._clock(), wishes)
        worded: list[str] = []
        try:
            if turn.ending is None and not (turn.route.tools or turn.digests):
                worded = [await self._write(turn, partial(chat_request, turn, self._instructions), on_text)]
            elif turn.ending is None:
                if turn.certain and (self._direct or turn.setup.toolkit.groups):
                    await self._call_directly(turn)
                elif turn.route.tools:
                    await self._loop(turn)
                worded = [await self._word(turn, digest) for digest in turn.digests]
        except _ModelFailure as error:
            turn.fail(str(error))
        return finish(turn, worded)

    async def _call_directly(self, turn: Turn) -> None:
        for draft in list(turn.pending):
            call = await self._filled(turn, draft) if turn.setup.toolkit.groups else draft.call
            checked = check_call(turn, call)
            if isinstance(checked, Checked):
                await self._run(turn, checked)
            elif isinstance(checked, Block):
                turn.notices.append(turn.voice.say("blocked", call=call, reason=checked.reason))
            # A later step must not build on one that failed.
            if turn.ending or (turn.failed and turn.setup.toolkit.groups):
                return

    async def _filled(self, turn: Turn, draft: Draft) -> Call:
        tool = turn.setup.toolkit.tools[draft.call.name]
        if not missing(tool, draft.call):
            return draft.call
        turn.path, request = "loop", filling_request(turn, draft, self._instructions)
        reply = await self._complete(turn, request)
        if reply.cut_off or not (call := filled(tool, draft.call, request, reply.text)):
            raise _ModelFailure(turn.voice.say("cut_off" if reply.cut_off else "no_answer"))
        return call

    async def _loop(self, turn: Turn) -> None:
        turn.path = "loop"
        exchanges: list[Exchange] = []
        for _ in range(_MOST_STEPS):
            if turn.ending or turn.failed or turn.blocks >= MOST_BLOCKS or (turn.certain and not turn.pending):
                return
            call = _call_in(await self._complete(turn, call_request(turn, exchanges, self._instructions)))
            if call is None or (call.name == ANSWER and ANSWER not in turn.route.tools):
                return
            checked = check_call(turn, call)
            if isinstance(checked, Checked):
                exchanges.append((checked.call if not turn.certain else call, await self._run(turn, checked)))
            elif isinstance(checked, Block) and not turn.pending:
                return
            elif isinstance(checked, Block):
                exchanges.append((call, checked.reason))

    async def _run(self, turn: Turn, checked: Checked) -> str:
        call, tool = checked.call, checked.tool
        if tool.settings.writes:
            preview = turn.setup.toolkit.previews.get(tool.name)
            try:
                shown = turn.voice.pick(await asyncio.to_thread(preview, **call.arguments)) if preview else ""
            except Exception as error:
                return digest_result(turn, checked, error)
            if not await self._approved(call, shown):
                turn.ending = turn.voice.say("refused", call=call)
                return turn.ending
        outcome: Any = stored_result(turn, checked)
        if outcome is None:
            try:
                parts = [await failure.run(tool, piece) for piece in pieces(call, tool, turn.now)]
                outcome = parts[0] if len(parts) == 1 else merged(parts)
            except Exception as error:
                outcome = error
        return await asyncio.to_thread(digest_result, turn, checked, outcome)

    async def _approved(self, call: Call, preview: str) -> bool:
        # A copy, so that what runs is what was shown.
        verdict = self._approve(Call(call.name, deepcopy(call.arguments), preview)) if self._approve else False
        return (await verdict if inspect.isawaitable(verdict) else verdict) is True

    async def _word(self, turn: Turn, digest: Digest) -> str:
        """The model words a text's answer, and figures if direct answers are off. The rest keep their template."""
        figures = not self._direct and digest.exact and (digest.facts or digest.rows) and not listed(digest)
        verbatim = digest.passage and (digest.passage.verbatim or not digest.passage.text.strip())
        if digest.tool.settings.writes or verbatim or not (figures or digest.artifact.shape == "text"):
            return ""
        turn.path = "loop"
        return await self._write(turn, partial(wording_request, digest, self._instructions))

    async def _write(self, turn: Turn, request: Callable[..., Request], on_text: OnText | None = None) -> str:
        """Free text. An empty reply, or a prompt that does not fit, gets one more try with less content."""
        try:
            reply = await self._complete(turn, request(), on_text and _whole_sentences(turn, on_text))
        except _Overflow:
            reply = Reply("")
        if not reply.text.strip():
            reply = await self._complete(turn, request(brief=True))
        return "".join(sentences(reply.text)[:-1]) or reply.text if reply.cut_off else reply.text

    async def _complete(self, turn: Turn, request: Request, on_text: OnText | None = None) -> Reply:
        try:
            reply = await self._model.complete(request, on_text)
        except SpondaError as error:
            raise (_Overflow if isinstance(error, ContextOverflow) else _ModelFailure)(str(error)) from error
        turn.count(reply)
        return reply


class Conversation:
    """Messages that may build on each other, taken one at a time. The groups in `closed` never open."""

    def __init__(self, agent: Agent, history: Iterable[Message] = ()) -> None:
        self._agent, self._memory = agent, Memory(history=tuple(history))
        self._recalled = not self._memory.history
        self.closed: set[str] = set()

    @property
    def history(self) -> tuple[Message, ...]:
        """The latest messages, from which `Agent.conversation` can go on."""
        return self._memory.history

    def ask(self, text: str, on_text: OnText | None = None, *, group: str | None = None, attached: str = "") -> Answer:
        """`on_text` is given an explanation piece by piece, as the model writes it.

        `group` takes the router's place. `attached` is data to answer from, which opens no tool.
        """
        return wait_for(self.aask(text, on_text, group=group, attached=attached))

    async def aask(
        self, text: str, on_text: OnText | None = None, *, group: str | None = None, attached: str = ""
    ) -> Answer:
        agent = self._agent
        if not self._recalled:
            self._memory, self._recalled = await recall(agent._setup, self.history, agent._clock()), True
        answer, self._memory = await agent._turn(text, self._memory, on_text, Wishes(group, self.closed, attached))
        return answer


class _ModelFailure(Exception):
    pass


class _Overflow(_ModelFailure):
    pass


def _local_time() -> datetime:
    return datetime.now().replace(microsecond=0)


def _call_in(reply: Reply) -> Call | None:
    try:
        written = json.loads(reply.text)
        return None if reply.cut_off else Call(str(written["name"]), dict(written.get("arguments") or {}))
    except (ValueError, KeyError, TypeError):
        return None


def _whole_sentences(turn: Turn, on_text: OnText) -> OnText:
    """Passes text on a sentence at a time, since only a whole one can be checked for a claimed action."""
    text, sent = "", 0

    def receive(piece: str) -> None:
        nonlocal text, sent
        text += piece
        ready = honest_start(turn, "".join(sentences(text)[:-1])).strip()
        if len(ready) > sent:
            on_text(ready[sent:])
            sent = len(ready)

    return receive
