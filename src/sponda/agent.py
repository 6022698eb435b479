"""The agent, and its loop: understand, call, read, answer."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterable
from copy import deepcopy
from functools import partial
from os import PathLike, fspath
from typing import Any

from sponda.answers.answer import Answer
from sponda.blocking import wait_for
from sponda.guards import GUARDS, Block, Guard, failure
from sponda.guards.limit import MOST_BLOCKS
from sponda.guards.temporal import pieces
from sponda.models import Message, Model, OnText, load_model
from sponda.models.encoder import shared_encoder
from sponda.period import Now, clock
from sponda.results import STEPS, Step
from sponda.results.rows import merged
from sponda.tools.passage import Passage
from sponda.tools.tool import Call
from sponda.tools.toolkit import Toolkit
from sponda.turn import Checked, Memory, Setup, Turn, check_call, digest_result, finish, prepare, recall
from sponda.turn.calling import next_calls
from sponda.turn.calls import stored_result
from sponda.turn.filling import filled, filling_request, missing
from sponda.turn.grouped import Wishes
from sponda.turn.prompts import Exchange, chat_request
from sponda.turn.seeing import look
from sponda.turn.speaker import ModelFailure, Speaker
from sponda.turn.wording import worded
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
        vision_model: Model | str | PathLike[str] | None = None,
        instructions: str = "",
        guards: Iterable[str | Guard] = GUARDS,
        steps: Iterable[str | Step] = STEPS,
        direct: bool = True,
        approve: Approve | None = None,
        now: Now = None,
        offline: bool = False,
    ) -> None:
        toolkit = toolkit if isinstance(toolkit, Toolkit) else Toolkit(toolkit)
        if model is None or isinstance(model, str | PathLike):
            model = load_model(model if model is None else fspath(model), offline=offline)
        self._model, self._setup = model, Setup(toolkit, shared_encoder(offline), guards, steps, model)
        seeing = vision_model or toolkit.vision_model
        self._vision = load_model(fspath(seeing), offline=offline) if isinstance(seeing, str | PathLike) else seeing
        self._instructions, self._direct, self._approve = instructions, direct, approve
        self._clock = clock(now)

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
        texts: list[str] = []
        try:
            if turn.ending is None and not (turn.route.tools or turn.digests):
                texts = [
                    await Speaker(self._model, turn).write(partial(chat_request, turn, self._instructions), on_text)
                ]
            elif turn.ending is None:
                if turn.certain and (self._direct or turn.setup.toolkit.groups):
                    await self._call_directly(turn)
                elif turn.route.tools:
                    await self._loop(turn)
                word = partial(worded, turn, Speaker(self._model, turn), instructions=self._instructions)
                texts = [await word(digest, direct=self._direct) for digest in turn.digests]
        except ModelFailure as error:
            self._fail(turn, error)
        return finish(turn, texts)

    def _fail(self, turn: Turn, error: ModelFailure) -> None:
        turn.fail(str(error))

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
        # Never shrunk: a file rewritten from a part of itself would lose the rest.
        reply = await Speaker(self._model, turn).complete(lambda _: request)
        if reply.cut_off or not (call := filled(tool, draft.call, request, reply.text)):
            raise ModelFailure(turn.voice.say("cut_off" if reply.cut_off else "no_answer"))
        return call

    async def _loop(self, turn: Turn) -> None:
        turn.path = "loop"
        exchanges: list[Exchange] = []
        waiting: list[Call] = []
        for _ in range(_MOST_STEPS):
            if turn.ending or turn.failed or turn.blocks >= MOST_BLOCKS or (turn.certain and not turn.pending):
                return
            waiting = waiting or await next_calls(turn, Speaker(self._model, turn), exchanges, self._instructions)
            if not waiting:
                return
            checked = check_call(turn, call := waiting.pop(0))
            if isinstance(checked, Checked):
                exchanges.append((checked.call if not turn.certain else call, await self._run(turn, checked)))
            elif isinstance(checked, Block) and not (turn.pending or waiting):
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
        if isinstance(outcome, Passage) and outcome.images:
            outcome = await look(turn, outcome, self._vision or self._model, required=self._vision is not None)
        return await asyncio.to_thread(digest_result, turn, checked, outcome)

    async def _approved(self, call: Call, preview: str) -> bool:
        # A copy, so that what runs is what was shown.
        verdict = self._approve(Call(call.name, deepcopy(call.arguments), preview)) if self._approve else False
        return (await verdict if inspect.isawaitable(verdict) else verdict) is True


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
