"""The agent as a server runs it: a write ends the turn with a question, and runs in a later request."""

from copy import copy
from typing import Self

from sponda.agent import Agent, Approve
from sponda.answers.answer import Answer
from sponda.errors import SpondaError
from sponda.models.protocol import OnText
from sponda.server.approval_words import question, say
from sponda.server.assistant_history import Exchange, recalled
from sponda.tools.tool import Call
from sponda.turn import Checked, Memory, Turn, finish, prepare
from sponda.turn.grouped import Wishes
from sponda.turn.speaker import ModelFailure
from sponda.understand.binding import Draft


class ServedAgent(Agent):
    """`proposed` is the write that a request stopped at. Each request has its own copy, from `for_request`."""

    proposed: Call | None = None
    _writes = False

    def for_request(self, *, writes: bool, approve: Approve | None = None) -> Self:
        own = copy(self)
        own._writes, own._approve = writes, approve
        return own

    async def warm(self) -> None:
        await prepare(self._setup, "hello", Memory(), self._clock(), gate=False)

    async def answer(self, before: list[Exchange], text: str, on_text: OnText | None) -> Answer:
        memory = await recalled(self._setup, before, self._clock())
        return (await self._turn(text, memory, on_text, Wishes()))[0]

    async def carry_out(self, before: list[Exchange], text: str, call: Call) -> Answer:
        """Run the write that `text` led to. It passed the guards then, and nothing may change it now."""
        now = self._clock()
        turn = await prepare(self._setup, text, await recalled(self._setup, before, now), now, gate=False)
        turn.ending, turn.failed, turn.path = None, False, "direct"
        own = (each for each in turn.pending if each.call.name == call.name)
        draft = next(own, Draft(call, turn.question))
        turn.pending = [each for each in turn.pending if not each.lookup]
        await self._run(turn, Checked(call, self._setup.toolkit.tools[call.name], draft))
        return finish(turn)[0]

    async def _approved(self, call: Call, preview: str) -> bool:
        if self._approve:
            return await super()._approved(call, preview)
        self.proposed = Call(call.name, call.arguments, preview)
        return False

    async def _run(self, turn: Turn, checked: Checked) -> str:
        content = await super()._run(turn, checked)
        if self.proposed and self._writes:
            turn.notices += checked.notices
            turn.ending = question(turn.voice.lang, self.proposed)
        elif self.proposed:
            turn.ending, self.proposed = say(turn.voice.lang, "off", self.proposed), None
        return content

    def _fail(self, turn: Turn, error: ModelFailure) -> None:
        """A full queue or a dead upstream is the protocol's error, so that a client or a balancer can try again."""
        if isinstance(error.__cause__, SpondaError):
            raise error.__cause__
        super()._fail(turn, error)
