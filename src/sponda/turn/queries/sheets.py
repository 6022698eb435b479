"""A question put to the sheets that a tool returned: planned, checked and read back as one put to any tables."""

import asyncio
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from sponda.answers.two_ways import two_ways
from sponda.errors import Unsure
from sponda.planning.code import plans
from sponda.planning.leaning import UNKNOWN
from sponda.planning.sheet_words import with_sheet_words
from sponda.query.cells import as_number
from sponda.query.query import Field, Query, parts
from sponda.query.table import Schema
from sponda.results.artifact import Artifact, Digest
from sponda.results.sheets import toolkit_of, with_rows
from sponda.results.tables import schema_of
from sponda.tools.sheets import Sheets
from sponda.tools.tool import Call
from sponda.turn.queries.deciding import Matter, checked, decide
from sponda.turn.queries.querying import answered, best_reading
from sponda.turn.speaking.speaker import Speaker
from sponda.turn.state import Turn
from sponda.turn.state.thread import MOST_QUESTIONS, Asked, Thread, offered


async def ask_the_sheets(turn: Turn, speaker: Speaker) -> None:
    """Leaves the answer's digest, a question or a refusal. Meanwhile the sheets stand in for the toolkit."""
    setup = turn.setup
    while turn.found.sheets and not turn.end.text:
        call, given = turn.found.sheets.pop(0)
        turn.setup = copy(setup)
        turn.setup.toolkit = toolkit_of(given.sheets, setup.toolkit.tools[call.name])
        try:
            await _answer(turn, speaker, call, given)
        finally:
            turn.setup = setup


async def _answer(turn: Turn, speaker: Speaker, call: Call, given: Sheets) -> None:
    with turn.meter.paused():
        digests, schema = await asyncio.to_thread(_loaded, turn, call, given)
    *earlier, asked = map(Asked, given.questions)
    kept, before = turn.memory.thread, None
    if (chosen := _chosen(turn)) and kept.questions:
        earlier, asked, before = list(kept.questions[:-1]), replace(kept.questions[-1], chosen=chosen), kept.held
        turn.earlier = replace(turn.earlier, order=replace(turn.earlier.order, calls=turn.memory.earlier.order.calls))
    elif earlier and [each.text for each in kept.questions[-1:]] == [earlier[-1].text]:
        before = kept.query
    else:
        before = await asyncio.to_thread(_planned_again, turn, schema, given, earlier)
    matter = await asyncio.to_thread(_matter, turn, schema, given, asked, before, earlier)
    found = await asyncio.to_thread(lambda: checked(turn, matter, matter.by_code(matter.reading)))
    plan = await decide(turn, speaker, matter, found)
    turn.thread = Thread((*earlier, asked)[-MOST_QUESTIONS:], plan.query if plan else None, not plan, before)
    if not plan:
        if readings := offered(turn.end.text):
            question = Unsure(turn.end.text, choices=readings)
            turn.earlier = replace(turn.earlier, order=replace(turn.earlier.order, question=question))
    elif doubt := await asyncio.to_thread(_doubt, turn, plan.query, schema):
        turn.decline(doubt)
    else:
        for digest in await answered(turn, matter, plan, digests[plan.query.table.partition(".")[0]], alone=True):
            about = digest.about[len(given.sheets) == 1 and plan.query.table in digests :]
            turn.found.digests.append(replace(digest, about=(turn.voice.pick(given.source), *about)))


def _loaded(turn: Turn, call: Call, given: Sheets) -> tuple[dict[str, Digest], Schema]:
    setup, digests, tables = turn.setup, {}, []
    question = replace(turn.heard.question, kinds={"count": 1})
    for sheet in given.sheets:
        tool, notes = setup.toolkit.tools[sheet.name], tuple(map(turn.voice.pick, sheet.notes))
        empty = Digest(Artifact(call, (), turn.now), question, tool, setup.toolkit, {}, setup.encoder, notes=notes)
        digests[sheet.name], own = with_rows(sheet, empty)
        tables += own
    return digests, schema_of(tables, setup.toolkit)


def _chosen(turn: Turn) -> str:
    """The reading that the message picks: a reply is added to the request that raised the question."""
    question, text = turn.memory.earlier.order.question, turn.earlier.order.text
    return max((each for each in (question.choices if question else ()) if text.endswith(each)), key=len, default="")


def _matter(
    turn: Turn, schema: Schema, given: Sheets, asked: Asked, before: Query | None, earlier: Sequence[Asked]
) -> Matter:
    root = given.sheets[0].name if len(given.sheets) == 1 else ""
    reading = best_reading(turn, asked.text, schema, before, lambda each: with_sheet_words(each, given.sheets))
    leant_on = before or (UNKNOWN if earlier else None)
    return Matter(
        reading, lambda each: plans(each, leant_on, root), before, [one.text for one in earlier], asked.chosen
    )


def _planned_again(turn: Turn, schema: Schema, given: Sheets, earlier: Sequence[Asked]) -> Query | None:
    before = None
    for at, asked in enumerate(earlier):
        matter = _matter(turn, schema, given, asked, before, earlier[:at])
        found = checked(turn, matter, matter.by_code(matter.reading))
        before = found[0].query if len(found) == 1 and not found[0].guesses else None
    return before


def _doubt(turn: Turn, query: Query, schema: Schema) -> str:
    """People type a sheet's cells, so one that cannot be read may well be a figure that the result would miss."""
    if said := two_ways(query, schema, turn.setup.toolkit, turn.voice, "sheet_two_way"):
        return said
    shown = [each for each in query.show if isinstance(each, Field) and not each.grain]
    for field in parts(replace(query, show=tuple(each for each in query.show if each not in shown)), Field):
        column = schema.column(field.table, field.column) if field.column else None
        if column and (column.is_quantity or column.kind == "time"):
            for cell in schema.tables[field.table].values(field.column):
                if isinstance(cell, str) and as_number(cell) is None:
                    return turn.voice.tell("sheet_unread", field=field.column, text=cell[:60])
    return ""
