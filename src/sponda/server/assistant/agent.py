"""The agent as a server runs it: an order's writes end the turn with a question, and run in a later request."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sponda.agent import Agent
from sponda.answers.answer import Answer, Event, Trace
from sponda.errors import SpondaError
from sponda.lang.approval import say_of_each
from sponda.models.protocol import OnText
from sponda.results.artifact import Digest
from sponda.routing.binding import Draft
from sponda.server.assistant.approval import Approval, Proposal, fingerprint
from sponda.server.assistant.approval_words import question
from sponda.server.assistant.history import Exchange, recalled
from sponda.tools.tool import Call
from sponda.turn import Checked, Memory, Turn, finish, prepare
from sponda.turn.speaking.speaker import ModelFailure
from sponda.turn.state.course import End


@dataclass(frozen=True)
class Served:
    """An answer, the digest behind each of its sections, and the writes that it asks to approve."""

    answer: Answer
    digests: Sequence[Digest] = ()
    proposal: Proposal | None = None
    asked: str = ""  # the question that an edit became
    afresh: bool = False  # it means that only at the start of a conversation
    confirmed: bool = False  # it is the outcome of a confirmation
    withheld: Sequence[Call] = ()  # the writes that it would ask for, were they switched on


class ServedAgent:
    def __init__(self, agent: Agent, *, writes: bool) -> None:
        self._runner, self._writes = agent.runner, writes
        self.runner, self.write_log = agent.runner, agent.runner.write_log

    async def warm(self) -> None:
        await prepare(self._runner.setup, "hello", Memory(), self._runner.clock(), gate=False)

    async def answer(self, before: list[Exchange], text: str, on_text: OnText | None) -> Served:
        turn, proposal, asking = await self._turn(before, text, self._runner.clock()), None, ""
        withheld: list[Call] = []

        async def propose(writes: Sequence[Checked]) -> bool:
            nonlocal proposal, asking
            calls, lang = tuple(each.call for each in writes), turn.voice.lang
            if self._writes:
                turn.found.notices += [notice for each in writes for notice in each.notices]
                turn.conclude(asking := question(lang, calls))
                proposal = Proposal(calls, lang, turn.now, by_model=turn.end.path == "loop")
            else:
                turn.conclude(say_of_each(lang, "off", calls))
                withheld.extend(calls)
                await self.write_log.refused(calls)
            return False

        try:
            answer = (await self._runner.run(turn, propose, on_text)).answer
        except ModelFailure as error:
            # A full queue or a dead upstream is the protocol's error, so that a client or a balancer can try again.
            if isinstance(error.__cause__, SpondaError):
                raise error.__cause__ from None
            turn.fail(str(error))
            answer = finish(turn)[0]
        # A token must never sign a text that does not show its calls.
        return replace(_served(turn, answer, proposal if turn.end.text == asking else None), withheld=withheld)

    async def carry_out(self, before: list[Exchange], text: str, approval: Approval) -> Served:
        """Run the writes that `text` led to, unless they or their previews have changed since they were shown."""
        # By the question's clock, since "for an hour" would otherwise give another call each time.
        now = approval.now.astimezone(self._runner.clock().tzinfo) if approval.now.tzinfo else approval.now
        turn, approved = await self._turn(before, text, now, gate=not approval.by_model), False

        async def consent(writes: Sequence[Checked]) -> bool:
            nonlocal approved
            calls = [each.call for each in writes]
            if not approved and self._are_as_shown(calls, approval):
                approved = True
                return True
            turn.conclude(say_of_each(approval.lang, "unconfirmed", calls))
            return False

        if approval.by_model:
            await self._runner.carry_out(turn, _as_signed(turn, approval.calls), consent)
            answer = finish(turn)[0]
        else:
            try:
                answer = (await self._runner.run(turn, consent)).answer
            except ModelFailure as error:
                turn.fail(str(error))
                answer = finish(turn)[0]
        if approved:
            return replace(_served(turn, answer), confirmed=True)
        await self.write_log.refused(approval.calls)
        if not answer.failed:
            return not_run(approval, "changed")
        # The turn's own ending may already speak of some of the calls.
        unsaid = [call for call in approval.calls if str(call) not in answer.text]
        said = "\n".join(filter(None, [answer.text, say_of_each(approval.lang, "unchecked", unsaid)]))
        return replace(_served(turn, replace(answer, text=said)), confirmed=True)

    def _are_as_shown(self, calls: Sequence[Call], approval: Approval) -> bool:
        previewed = self._runner.setup.toolkit.previews
        # A model's call is not planned again, so it may have no present preview to compare.
        return tuple(calls) == approval.calls and all(
            fingerprint(call.preview) == shown or (approval.by_model and not (call.preview or call.name in previewed))
            for call, shown in zip(calls, approval.previews, strict=True)
        )

    async def _turn(self, before: list[Exchange], text: str, now: datetime, *, gate: bool = True) -> Turn:
        setup = self._runner.setup
        return await prepare(setup, text, await recalled(setup, before, now), now, gate=gate)


def not_run(approval: Approval, why: str) -> Served:
    trace = Trace(approval.calls[0].name, "direct", events=(Event("approval", why),))
    return Served(Answer(say_of_each(approval.lang, why, approval.calls), trace, approval.lang))


def _served(turn: Turn, answer: Answer, proposal: Proposal | None = None) -> Served:
    return Served(answer, (turn.found.digests or turn.found.lookups) if answer.sections else (), proposal)


def _as_signed(turn: Turn, calls: Sequence[Call]) -> list[Checked]:
    """Calls that a model wrote. They passed the guards then, and nothing may change them now."""
    drafts = list(turn.course.pending)
    turn.end, turn.course = End("direct"), turn.course.needing(*(each for each in drafts if not each.lookup))
    move = []
    for call in calls:
        own = [each for each in drafts if each.call.name == call.name]
        agreeing = (each for each in own if each.call.arguments.items() <= call.arguments.items())
        draft = next(agreeing, next(iter(own), Draft(call, turn.heard.question)))
        drafts = [each for each in drafts if each is not draft]
        present = replace(call, preview=draft.call.preview) if draft.call == call else call
        move.append(Checked(present, turn.setup.toolkit.tools[call.name], draft))
    return move
