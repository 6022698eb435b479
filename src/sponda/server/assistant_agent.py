"""The agent as a server runs it: a write ends the turn with a question, and runs in a later request."""

from collections.abc import Callable, Sequence

from sponda.agent import Agent
from sponda.answers.answer import Answer
from sponda.errors import SpondaError
from sponda.models.protocol import OnText
from sponda.server.approval_words import question, say
from sponda.server.assistant_history import Exchange, recalled
from sponda.tools.tool import Call
from sponda.turn import Checked, Memory, Turn, finish, prepare
from sponda.turn.speaker import ModelFailure
from sponda.understand.binding import Draft


class ServedAgent:
    def __init__(self, agent: Agent, *, writes: bool) -> None:
        self._runner, self._writes = agent.runner, writes

    async def warm(self) -> None:
        await prepare(self._runner.setup, "hello", Memory(), self._runner.clock(), gate=False)

    async def answer(self, before: list[Exchange], text: str, on_text: OnText | None) -> tuple[Answer, Call | None]:
        """The answer, and the write that it asks to approve."""
        turn, proposed, asking = await self._turn(before, text, gate=True), None, ""

        async def propose(writes: Sequence[Checked]) -> bool:
            nonlocal proposed, asking
            checked = writes[0]
            if self._writes:
                turn.notices += checked.notices
                turn.ending = asking = question(turn.voice.lang, checked.call)
                proposed = checked.call
            else:
                turn.ending = say(turn.voice.lang, "off", checked.call)
            return False

        try:
            answer = (await self._runner.run(turn, propose, on_text)).answer
        except ModelFailure as error:
            # A full queue or a dead upstream is the protocol's error, so that a client or a balancer can try again.
            if isinstance(error.__cause__, SpondaError):
                raise error.__cause__ from None
            turn.fail(str(error))
            answer = finish(turn)[0]
        # A token must never sign a text that does not show its call.
        return answer, proposed if turn.ending == asking else None

    async def carry_out(self, before: list[Exchange], text: str, call: Call, approve: Callable[[Call], bool]) -> Answer:
        """Run the write that `text` led to. It passed the guards then, and nothing may change it now."""
        turn = await self._turn(before, text, gate=False)
        turn.ending, turn.failed, turn.path = None, False, "direct"
        own = (each for each in turn.pending if each.call.name == call.name)
        draft = next(own, Draft(call, turn.question))
        turn.pending = [each for each in turn.pending if not each.lookup]

        async def consent(writes: Sequence[Checked]) -> bool:
            return approve(writes[0].call)

        await self._runner.carry_out(turn, [Checked(call, turn.setup.toolkit.tools[call.name], draft)], consent)
        return finish(turn)[0]

    async def _turn(self, before: list[Exchange], text: str, *, gate: bool) -> Turn:
        setup, now = self._runner.setup, self._runner.clock()
        return await prepare(setup, text, await recalled(setup, before, now), now, gate=gate)
