"""The agent, and a conversation with it."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from os import PathLike, fspath
from typing import Any

from sponda.answers.answer import Answer
from sponda.blocking import wait_for
from sponda.guards import GUARDS, Guard
from sponda.models import Message, Model, OnText, load_model
from sponda.models.encoder import shared_encoder
from sponda.period import Now, clock
from sponda.results import STEPS, Step
from sponda.tools.tool import Call
from sponda.tools.toolkit import Toolkit
from sponda.turn import Checked, Memory, Options, Setup, Wishes, finish, prepare, recall
from sponda.turn.budget import BUDGET, Budget
from sponda.turn.runner import Runner
from sponda.turn.speaking.speaker import ModelFailure
from sponda.turn.state.trace import OnProgress
from sponda.turn.write_log import WriteLog
from sponda.understand.router import Route

Approve = Callable[[Call], bool | Call | Awaitable[bool | Call]]


class Agent:
    """Answers from a toolkit. A write runs only if `approve(call)` returns true. `now` fixes the clock.

    `write_log` is a file to which each write and its outcome are appended.
    """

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
        budget: Budget = BUDGET,
        write_log: str | PathLike[str] | None = None,
    ) -> None:
        toolkit = toolkit if isinstance(toolkit, Toolkit) else Toolkit(toolkit)
        if model is None or isinstance(model, str | PathLike):
            model = load_model(model if model is None else fspath(model), offline=offline)
        setup = Setup(toolkit, shared_encoder(offline), guards, steps, model, budget=budget, direct=direct)
        seeing = vision_model or toolkit.vision_model
        seeing = load_model(fspath(seeing), offline=offline) if isinstance(seeing, str | PathLike) else seeing
        self.runner = Runner(setup, model, seeing, Options(instructions, direct), clock(now), WriteLog(write_log))
        self._consent = partial(_approved, approve) if approve else None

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
        return (await prepare(self.runner.setup, text, Memory(), self.runner.clock())).course.route

    async def _turn(self, text: str, memory: Memory, on_text: OnText | None, wishes: Wishes) -> tuple[Answer, Memory]:
        turn = await prepare(self.runner.setup, text, memory, self.runner.clock(), wishes)
        try:
            final = await self.runner.run(turn, self._consent, on_text)
        except ModelFailure as error:
            turn.fail(str(error))
            return finish(turn)
        return final.answer, final.memory


async def _approved(approve: Approve, writes: Sequence[Checked]) -> bool | str:
    for checked in writes:
        verdict = approve(checked.call)
        verdict = await verdict if inspect.isawaitable(verdict) else verdict
        if isinstance(verdict, Call) and checked.call.editable and verdict != checked.call:
            return str(verdict.arguments.get(checked.call.editable, ""))
        if verdict is not True:
            return False
    return True


class Conversation:
    """Messages that may build on each other, taken one at a time. The groups in `closed` never open.

    `on_progress` is given a few words whenever a turn starts on something that may take a while.
    """

    def __init__(self, agent: Agent, history: Iterable[Message] = ()) -> None:
        self._agent, self._memory = agent, Memory(history=tuple(history))
        self._recalled = not self._memory.history
        self.closed: set[str] = set()
        self.on_progress: OnProgress | None = None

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
        agent, wishes = self._agent, Wishes(group, self.closed, attached, self.on_progress)
        if not self._recalled:
            self._memory, self._recalled = await recall(agent.runner.setup, self.history, agent.runner.clock()), True
        answer, self._memory = await agent._turn(text, self._memory, on_text, wishes)
        return answer
