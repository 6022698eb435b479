"""An edit of an answer's parts. It becomes a plain question, which is kept only if its answer has exactly those parts.

The client puts that question in the conversation in place of the edit, so that every replica goes on from it.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field, ValidationError, field_validator

from sponda.answers.answer import Answer, Trace
from sponda.answers.parts import parts_of
from sponda.answers.parts.part import BLANK, TITLE, Kind, Part, Typed, setting
from sponda.answers.parts.restating import questions
from sponda.errors import SpondaError
from sponda.lang import LANGUAGES
from sponda.lang.voice import Voice
from sponda.models.protocol import OnText, Reply, Request
from sponda.period import Period
from sponda.server.assistant.agent import Served
from sponda.server.assistant.history import Exchange, recalled
from sponda.server.protocol import ApiError
from sponda.turn import Checked, Memory, prepare
from sponda.turn.runner import Runner
from sponda.turn.speaking.speaker import ModelFailure
from sponda.understand.periods import read_time

MARK = "[edit]"


class Wanted(BaseModel):
    """A part as the answer gave it, or with one of its options. If `typed`, `value` is as typed and `said` the form."""

    kind: Kind
    slot: str
    value: str
    said: str
    changed: bool = False
    typed: Typed = ""


class Edit(BaseModel):
    version: Literal[1]
    lang: str
    parts: list[Wanted] = Field(min_length=1)

    @field_validator("lang")
    @classmethod
    def _known(cls, lang: str) -> str:
        if lang not in LANGUAGES:
            raise ValueError(f"use one of {', '.join(LANGUAGES)}")
        return lang


class _NoModel:
    """A replica can be relied on to read a question the same way only if code plans it."""

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        raise SpondaError("an edit is planned by code")


async def _no_writes(writes: Sequence[Checked]) -> bool:
    raise SpondaError("an edit changes no data")


async def edited(runner: Runner, before: Sequence[Exchange], message: str) -> Served:
    """Runs reading tools only."""
    edit, now = _parsed(message), runner.clock()
    voice, runner = Voice(edit.lang), replace(runner, model=_NoModel(), options=replace(runner.options, direct=True))
    values = [_values(each, now) for each in edit.parts]
    if unread := next((part for part, own in zip(edit.parts, values, strict=True) if not own), None):
        return _refused(voice, voice.tell("edit_unread", text=unread.value))
    wanted = [_filled(each, voice) for each in edit.parts]
    memory = await recalled(runner.setup, before, now)
    tries = [(each, False) for each in questions(wanted, next((each for each in wanted if each.changed), None), voice)]
    # A question may inherit the very part that was removed. Only reads may be forgotten to prevent that.
    if all(each.outcome == "read" for each in memory.ledger):
        tries += [(each, True) for each in questions(wanted, None, voice)[:1]]
    for question, afresh in tries:
        try:
            turn = await prepare(runner.setup, question, Memory() if afresh else memory, now, gate=False)
            final = await runner.run(turn, _no_writes)
        except (ModelFailure, SpondaError):
            continue
        answer = final.answer
        if answer.failed:
            return Served(answer)
        found = await asyncio.to_thread(parts_of, turn.found.digests if answer.trace.path == "direct" else ())
        if answer.lang == edit.lang and _are_wanted(found, wanted, values):
            return Served(answer, turn.found.digests, asked=question, afresh=afresh)
        # The next wording needs no new listing.
        memory = replace(memory, thread=replace(memory.thread, tables=final.memory.thread.tables))
    return _refused(voice, voice.tell("edit_unsure"))


def _parsed(message: str) -> Edit:
    try:
        return Edit.model_validate_json(message.removeprefix(MARK))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "the text after the mark"
        raise ApiError(f"the edit cannot be read: {where}: {fault['msg']}.", param="messages") from None


def _values(part: Wanted, now: datetime) -> set[str]:
    """What the part's value may be in the answer. None if what was typed is no value of its kind."""
    text = part.value.strip()
    if part.typed == "number":
        try:
            return {setting(float(text))}
        except ValueError:
            return set()
    if part.typed != "period":
        return {part.value} if not part.typed else {setting(text)} - {""}
    # Whether "Monday" is past or to come is the tool's to say, and it may stop a period at the present.
    readings = (read_time(text, now=now, prefer=each) for each in ("past", "nearest", "future"))
    periods = [each.mentions[0].period for each in readings if len(each.mentions) == 1 and not each.unread]
    return {setting(one) for each in periods for one in (each, Period(each.start, min(each.end, now)))}


def _filled(part: Wanted, voice: Voice) -> Wanted:
    text = part.value.replace(".", voice.messages["decimal"]) if part.typed == "number" else part.value
    return part.model_copy(update={"said": part.said.replace(BLANK, text.strip())}) if part.typed else part


def _are_wanted(found: Sequence[Part], wanted: Sequence[Wanted], values: Sequence[set[str]]) -> bool:
    def fits(part: Part, at: int) -> bool:
        return part.slot == wanted[at].slot and part.value in values[at]

    places, has_fields = range(len(wanted)), any(each.slot == "field" for each in wanted)
    asked = [each for each in found if not (has_fields and each.slot == TITLE)]
    return all(any(fits(each, at) for at in places) for each in asked) and all(
        any(fits(each, at) for each in found) for at in places
    )


def _refused(voice: Voice, text: str) -> Served:
    return Served(Answer(text, Trace("edit", "decline"), voice.lang))
