"""The next move in a conversation. Nothing is kept between moves: each rebuilds its turn from the messages."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sponda.answers.answer import Answer, Trace
from sponda.guards import GUARDS, Guard
from sponda.guards.given import given
from sponda.models import Message, Model, OnText
from sponda.models.encoder import shared_encoder
from sponda.models.protocol import Usage
from sponda.period import Now, clock
from sponda.relay.dating import with_dates
from sponda.relay.speech import final_text, passed_on
from sponda.relay.terms import Terms
from sponda.relay.transcript import Transcript, outcome_of
from sponda.results import STEPS, Artifact, Step
from sponda.tools.tool import Call
from sponda.tools.toolkit import Toolkit
from sponda.turn import Checked, Setup, Turn, check_call, digest_result, finish, prepare, recall
from sponda.turn.calling import forced_call, passing_calls
from sponda.turn.calls import already_made
from sponda.turn.grouped import Wishes
from sponda.turn.prepare import MOST_CHARACTERS
from sponda.turn.prompts import Exchange
from sponda.turn.speaker import ModelFailure, Speaker


@dataclass(frozen=True)
class Move:
    """Calls that have passed the guards, or else the final text."""

    calls: tuple[Call, ...] = ()
    text: str = ""
    usage: Usage = field(default_factory=Usage)
    cut_off: bool = False
    trace: Trace = field(default_factory=lambda: Trace("chat", "chat"))
    answer: Answer | None = None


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
    ) -> None:
        guards, general = list(guards), toolkit.is_bare
        if general:
            toolkit, guards = with_dates(toolkit), [*guards, *([given] if "arguments" in guards else [])]
        self._setup = Setup(toolkit, shared_encoder(offline), guards, steps, model, general=general)
        self._model, self._instructions, self._direct, self._clock = model, instructions, direct, clock(now)

    async def move(
        self,
        messages: Sequence[Message],
        terms: Terms | None = None,
        on_text: OnText | None = None,
        *,
        model: Model | None = None,
    ) -> Move:
        """Each call in `messages` is answered, in order, by a tool message. A failing model raises `SpondaError`."""
        terms, model, transcript = terms or Terms(), model or self._model, self._transcript(messages)
        no_tools = not self._setup.toolkit.tools or (terms.choice == "none" and not transcript.results)
        if no_tools or not (transcript.request.content.strip() or terms.insists):
            reply = await passed_on(model, transcript, terms, on_text)
            return Move((), reply.text, reply.usage, reply.cut_off)
        turn, exchanges = await self._turn(transcript, terms)
        speaker = Speaker(model, turn)
        try:
            calls = [] if terms.choice == "none" else await self._calls(turn, speaker, exchanges, transcript, terms)
            if calls:
                trace = replace(finish(turn)[0].trace, calls=tuple(calls))
                return Move(tuple(calls if terms.parallel else calls[:1]), usage=turn.usage, trace=trace)
            answer = await final_text(turn, speaker, transcript, exchanges, terms, on_text, direct=self._direct)
        except ModelFailure as failure:
            raise failure.error from None
        return Move((), answer.text, turn.usage, speaker.cut_off, answer.trace, answer)

    async def digest(self, messages: Sequence[Message], call: Call, outcome: Any) -> tuple[str, Artifact | None]:
        """The slim content and the whole artifact, for what a call of the last move returned or raised."""
        turn, _ = await self._turn(self._transcript(messages), Terms())
        before = {id(each) for each in (*turn.lookups, *turn.digests)}
        content = await asyncio.to_thread(digest_result, turn, already_made(turn, call), outcome)
        return content, next((each.artifact for each in (*turn.lookups, *turn.digests) if id(each) not in before), None)

    def _transcript(self, messages: Sequence[Message]) -> Transcript:
        return Transcript.of([*([Message("system", self._instructions)] if self._instructions else []), *messages])

    async def _turn(self, transcript: Transcript, terms: Terms) -> tuple[Turn, list[Exchange]]:
        """The turn as it stands after the results so far, and the slim content of each."""
        setup, text, now = self._setup, transcript.request.content, self._clock()
        memory = await recall(setup, [replace(each, content=_ends(each.content)) for each in transcript.recent], now)
        # A call that the client has already run was wanted, whatever the router now makes of the request.
        ran = tuple(call.name for call, _ in transcript.results if call.name in setup.toolkit.tools)
        among = (terms.tool,) if terms.tool else tuple(setup.toolkit.tools) if terms.insists or ran else ()
        turn = await prepare(setup, _ends(text).strip() or "?", memory, now, Wishes(among=among))
        turn.said = text if len(text) > MOST_CHARACTERS else turn.said
        turn.standing = transcript.instructions
        return turn, await asyncio.to_thread(_replayed, turn, transcript.results)

    async def _calls(
        self, turn: Turn, speaker: Speaker, exchanges: list[Exchange], transcript: Transcript, terms: Terms
    ) -> list[Call]:
        # A model that was trained to call tools can be left to judge a doubtful request. Any other would always call.
        if turn.doubtful and not (await speaker.capabilities()).tools:
            turn.close_tools()
        if turn.ending or turn.failed:
            calls = []
        elif turn.certain and self._direct and not turn.doubtful:
            checks = [check_call(turn, draft.call, draft) for draft in list(turn.pending)]
            calls = [] if turn.ending else [each.call for each in checks if isinstance(each, Checked)]
        elif turn.route.tools:
            calls = [each.call for each in await passing_calls(turn, speaker, [*exchanges], transcript.instructions)]
        else:
            calls = []
        if turn.doubtful and not (calls or turn.ending):
            turn.close_tools()
        if terms.insists and not calls:
            return [await forced_call(turn, speaker, exchanges, transcript.instructions, terms.tool)]
        return [call for at, call in enumerate(calls) if call not in calls[:at]]


def _replayed(turn: Turn, results: Sequence[Exchange]) -> list[Exchange]:
    exchanges = []
    for call, content in results:
        if call.name in turn.setup.toolkit.tools:
            content = digest_result(turn, already_made(turn, call), outcome_of(content))
        exchanges.append((call, content))
    if results and turn.setup.general:
        turn.open_related()
    return exchanges


def _ends(text: str) -> str:
    """What is read of a long message for its intent. The model gets all of it."""
    half = MOST_CHARACTERS // 2 - 1
    return text if len(text) <= MOST_CHARACTERS else f"{text[:half]} {text[-half:]}"
