"""The next move in a conversation. Nothing is kept between moves: each rebuilds its turn from the messages."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from sponda.answers.answer import Answer, Trace
from sponda.errors import SpondaError
from sponda.guards import GUARDS, Guard
from sponda.guards.given import given
from sponda.models import Message, Model, OnText
from sponda.models.encoder import shared_encoder
from sponda.models.protocol import Usage, capabilities_of
from sponda.period import Now, clock
from sponda.relay.dating import with_dates
from sponda.relay.speech import free_request, passed_on
from sponda.relay.terms import Terms
from sponda.relay.transcript import Transcript, outcome_of
from sponda.results import STEPS, Artifact, Step
from sponda.tools.tool import Call
from sponda.tools.toolkit import Toolkit
from sponda.turn import Final, Options, Setup, Turn, digest_result, finish, next_move, prepare, recall
from sponda.turn.budget import BUDGET, Budget, Meter, Overrun
from sponda.turn.calls import already_made
from sponda.turn.prepare import MOST_CHARACTERS
from sponda.turn.speaking.speaker import ModelFailure
from sponda.turn.state.heard import Wishes
from sponda.turn.state.record import Exchange


@dataclass(frozen=True)
class Move:
    """Calls that have passed the guards, or else the final text."""

    calls: tuple[Call, ...] = ()
    text: str = ""
    usage: Usage = field(default_factory=Usage)
    cut_off: bool = False
    trace: Trace = field(default_factory=lambda: Trace("chat", "chat"))
    answer: Answer | None = None
    spent: float = 0  # the seconds of the turn's budget, with this move's


class Relay:
    """Indexes its tools on first use, so keep one for each toolkit. Safe to share between tasks and threads."""

    def __init__(
        self,
        toolkit: Toolkit,
        model: Model,
        *,
        instructions: str = "",
        guards: Iterable[str | Guard] = GUARDS,
        steps: Iterable[str | Step] = STEPS,
        direct: bool = True,
        now: Now = None,
        offline: bool = False,
        budget: Budget = BUDGET,
    ) -> None:
        guards, general = list(guards), toolkit.is_bare
        if general:
            toolkit, guards = with_dates(toolkit), [*guards, *([given] if "arguments" in guards else [])]
        self._setup = Setup(
            toolkit, shared_encoder(offline), guards, steps, model, general=general, budget=budget, direct=direct
        )
        self._model, self._instructions, self._direct, self._clock = model, instructions, direct, clock(now)

    async def move(
        self,
        messages: Sequence[Message],
        terms: Terms | None = None,
        on_text: OnText | None = None,
        *,
        model: Model | None = None,
        spent: float = 0,
    ) -> Move:
        """Each call in `messages` is answered, in order, by a tool message. A failing model raises `SpondaError`.

        `spent` is the last move's, with the time of its calls, from a loop that can carry it.
        """
        terms, model, transcript = terms or Terms(), model or self._model, self._transcript(messages)
        no_tools = not self._setup.toolkit.tools or (terms.choice == "none" and not transcript.results)
        if no_tools or not (transcript.request.content.strip() or terms.insists):
            return await self._passed_on(model, transcript, terms, on_text)
        turn = await self._turn(transcript, terms)
        turn.meter.charge(spent)
        options = Options(
            transcript.instructions, self._direct, on_text, together=True,
            may_call=terms.choice != "none", insists=terms.insists, tool=terms.tool,
            prompt=partial(free_request, turn, transcript, terms), formatted=terms.schema is not None,
        )  # fmt: skip
        try:
            move = await next_move(turn, model, options)
        except ModelFailure as failure:
            raise failure.error from None
        if isinstance(move, Final):
            text = _unless_bound(move.answer.text, terms) if turn.meter.overrun else move.answer.text
            return Move((), text, turn.trace.usage, move.cut_off, move.answer.trace, move.answer)
        calls = tuple(each.call for each in move)
        trace = replace(finish(turn)[0].trace, calls=calls)
        return Move(calls if terms.parallel else calls[:1], usage=turn.trace.usage, trace=trace, spent=turn.meter.spent)

    async def digest(
        self, messages: Sequence[Message], call: Call, outcome: Any
    ) -> tuple[str, Artifact | Overrun | None]:
        """The slim content, for what a call of the last move returned or raised, and the artifact if it gave one."""
        turn = await self._turn(self._transcript(messages), Terms())
        before = {id(each) for each in turn.found.every}
        content = await asyncio.to_thread(digest_result, turn, already_made(turn, call), outcome)
        fetched = [turn.thread.tables[call.name].digest] if call.name in turn.thread.tables else []
        made = (each.artifact for each in (*turn.found.every, *fetched) if id(each) not in before)
        return content, turn.found.parts.get(str(call)) or next(made, turn.meter.overrun)

    async def _passed_on(self, model: Model, transcript: Transcript, terms: Terms, on_text: OnText | None) -> Move:
        await capabilities_of(model)  # loads it, before the clock starts
        meter = Meter(self._setup.budget)
        try:
            async with meter.limited():
                reply = await passed_on(model, transcript, terms, on_text)
        except Overrun as overrun:
            return Move(text=_unless_bound(meter.explain(overrun, transcript.voice), terms))
        return Move((), reply.text, reply.usage, reply.cut_off)

    def _transcript(self, messages: Sequence[Message]) -> Transcript:
        return Transcript.of([*([Message("system", self._instructions)] if self._instructions else []), *messages])

    async def _turn(self, transcript: Transcript, terms: Terms) -> Turn:
        """The turn as it stands after the results so far."""
        setup, text, now = self._setup, transcript.request.content, self._clock()
        memory = await recall(setup, [replace(each, content=_ends(each.content)) for each in transcript.recent], now)
        # A call that the client has already run was wanted, whatever the router now makes of the request.
        ran = tuple(
            call.name
            for call, _ in transcript.results
            if call.name in setup.toolkit.tools
            and (call.arguments or not setup.shelf or call.name not in setup.shelf.listings)
        )
        among = (terms.tool,) if terms.tool else tuple(setup.toolkit.tools) if terms.insists or ran else ()
        turn = await prepare(setup, _ends(text).strip() or "?", memory, now, Wishes(among=among))
        said = text if len(text) > MOST_CHARACTERS else turn.heard.said
        turn.heard = replace(turn.heard, said=said, standing=transcript.instructions)
        await asyncio.to_thread(_replay, turn, transcript.results)
        return turn


def _replay(turn: Turn, results: Sequence[Exchange]) -> None:
    for call, content in results:
        if call.name in turn.setup.toolkit.tools:
            digest_result(turn, already_made(turn, call), outcome_of(content))
        else:
            turn.record.answered(call, content)
    if results and turn.setup.general:
        turn.course = turn.course.opening(*turn.course.related)


def _unless_bound(message: str, terms: Terms) -> str:
    """A client that was promised a call or a format could not read the message, so it gets an error."""
    if terms.insists or terms.schema is not None:
        raise SpondaError(message)
    return message


def _ends(text: str) -> str:
    """What is read of a long message for its intent. The model gets all of it."""
    half = MOST_CHARACTERS // 2 - 1
    return text if len(text) <= MOST_CHARACTERS else f"{text[:half]} {text[-half:]}"
