"""The loop of a front end that runs the tools itself."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any

from sponda.guards import failure
from sponda.guards.temporal import pieces
from sponda.lang.approval import say_of_each
from sponda.models.protocol import Model, OnText
from sponda.results.rows import merged
from sponda.tools.passage import Passage
from sponda.tools.threads import in_daemon_thread
from sponda.tools.tool import Call
from sponda.turn.budget import Overrun
from sponda.turn.calls import Checked, digest_result, stored_result
from sponda.turn.moves import Final, Options, next_move
from sponda.turn.setup import Setup
from sponda.turn.speaking.seeing import look
from sponda.turn.state import Turn
from sponda.turn.write_log import Unlogged, WriteLog

# Is given the writes of one order, with their previews. One that refuses may end the turn in its own words,
# and then logs the refusal itself, if it is one. A text approves a lone write with that as its editable argument.
Consent = Callable[[Sequence[Checked]], Awaitable[bool | str]]


@dataclass(frozen=True)
class Runner:
    setup: Setup
    model: Model
    vision_model: Model | None
    options: Options
    clock: Callable[[], datetime]
    write_log: WriteLog = field(default_factory=WriteLog)

    async def run(self, turn: Turn, consent: Consent | None, on_text: OnText | None = None) -> Final:
        """Take a prepared turn to its end. With no `consent`, no write runs. May raise `ModelFailure`."""
        options = replace(self.options, on_text=on_text)
        while not isinstance(move := await next_move(turn, self.model, options), Final):
            await self.carry_out(turn, move, consent)
        return move

    async def carry_out(self, turn: Turn, move: Sequence[Checked], consent: Consent | None) -> None:
        """The writes of one move are approved together, before any is sent. One that fails stops the rest."""
        writes = [each for each in move if each.tool.settings.writes]
        if not (verdict := not writes or await self._approved(turn, writes, consent)):
            return
        if isinstance(verdict, str):
            move = [_edited(each, verdict) if each is writes[0] else each for each in move]
        for at, checked in enumerate(move):
            outcome = stored_result(turn, checked) or await self._outcome(turn, checked)
            if isinstance(outcome, Unlogged):
                _stop(turn, move[at:], "unlogged", cause=outcome)
                return
            await asyncio.to_thread(digest_result, turn, checked, outcome)
            if writes and isinstance(outcome, Exception):
                _stop(turn, move[at + 1 :], "after_failure")
                return

    async def _approved(self, turn: Turn, writes: Sequence[Checked], consent: Consent | None) -> bool | str:
        calls = []
        for checked in writes:
            call, preview = checked.call, turn.setup.toolkit.previews.get(checked.tool.name)
            try:
                async with turn.meter.limited():
                    own = await in_daemon_thread(partial(preview, **call.arguments)) if preview else call.preview
            except Exception as error:
                digest_result(turn, checked, error)
                _stop(turn, [each for each in writes if each is not checked], "unchecked")
                return False
            # A copy, so that what runs is what was shown.
            editable = "" if writes[1:] else checked.tool.settings.editable
            calls.append(Call(call.name, deepcopy(call.arguments), turn.voice.pick(own), editable=editable))
        among = tuple(calls)
        shown = [replace(each, call=replace(call, among=among)) for each, call in zip(writes, calls, strict=True)]
        with turn.meter.paused():
            approved = consent is not None and await consent(shown)
        if not (approved or turn.end.text):
            turn.conclude(say_of_each(turn.voice.lang, "refused" if consent else "no_approver", calls))
            await self.write_log.refused(calls)
        for call in () if approved else calls:
            turn.enter("refused", call)
        return approved

    async def _outcome(self, turn: Turn, checked: Checked) -> Any:
        call, tool, writes = checked.call, checked.tool, checked.tool.settings.writes
        turn.trace.progress(turn.voice.say("progress_write" if writes else "progress_read", tool=tool.name))
        try:
            logged = self.write_log.sending(call) if writes else nullcontext()
            async with turn.meter.running(tool), logged:
                parts = [await failure.run(tool, piece) for piece in pieces(call, tool, turn.now)]
            outcome = parts[0] if len(parts) == 1 else merged(parts)
        except Exception as error:
            return error
        if isinstance(outcome, Passage) and outcome.images:
            try:
                return await look(
                    turn, outcome, self.vision_model or self.model, required=self.vision_model is not None
                )
            except Overrun as overrun:
                return overrun
        return outcome


def _edited(checked: Checked, text: str) -> Checked:
    return replace(
        checked, call=Call(checked.call.name, checked.call.arguments | {checked.tool.settings.editable: text})
    )


def _stop(turn: Turn, rest: Sequence[Checked], why: str, **values: object) -> None:
    """Ends the turn if writes are left unsent, so that no later move proposes them again."""
    if unsent := [each.call for each in rest if each.tool.settings.writes]:
        turn.fail("\n".join(filter(None, [turn.end.text, say_of_each(turn.voice.lang, why, unsent, **values)])))
