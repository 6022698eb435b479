"""From a question and its tables to one query that may run, or to what the user is asked or told instead."""

import asyncio
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sponda.answers.readback import Readback
from sponda.language.arithmetic import arithmetic_in
from sponda.language.reading import Reading
from sponda.language.unread import unread_time
from sponda.planning.check import Verdict, check
from sponda.planning.code import Plan
from sponda.planning.pieces import Unfit
from sponda.planning.prompt import Dialect, request_for
from sponda.planning.relinking import Part, places_in, relinked
from sponda.planning.sense import agree, tables_in
from sponda.planning.setting import unusable_terms
from sponda.query.query import Field, Query, parts
from sponda.query.run import run
from sponda.query.table import PARENT, Place, Schema
from sponda.turn.speaking.speaker import Speaker
from sponda.turn.state import Turn

_LEAST_ODDS = math.log(0.02)  # of any one token in the model's plan
_MOST_READINGS, _MOST_NAMED = 4, 15


@dataclass(frozen=True)
class Matter:
    """One question to decide. `by_code` plans a reading of it, and `subject` is what its call has already settled."""

    reading: Reading
    by_code: Callable[[Reading], list[Plan]]
    before: Query | None = None
    earlier: Sequence[str] = ()
    chosen: str = ""
    subject: str = ""


def worded(turn: Turn, matter: Matter, query: Query) -> str:
    text = Readback(matter.reading.schema, turn.setup.toolkit, turn.voice).whole(query)
    return " ".join(f"{matter.subject}, {text}".removeprefix(", ").split())


def checked(turn: Turn, matter: Matter, plans: Sequence[Plan]) -> list[Plan]:
    """The plans that pass the check, one for each different result."""
    passing = []
    for plan in plans[:_MOST_READINGS]:
        verdict = check(
            plan.query, matter.reading, matter.before if plan.follows else None, turn.setup.encoder, plan.spans
        )
        passing += [plan] if verdict.passes else []
        _note(turn, "code", verdict)
    if len(passing) < 2:
        return passing
    if picked := [each for each in passing if worded(turn, matter, each.query) == matter.chosen]:
        return picked[:1]
    # Two readings that differ only in how much they show are one.
    passing = [each for each in passing if not any(_shows_less(each.query, other.query) for other in passing)]
    results = {_values(turn, matter, each.query): each for each in reversed(passing)}
    return sorted(results.values(), key=lambda each: each.cost)


def _shows_less(query: Query, other: Query) -> bool:
    if query == other or replace(query, show=(), distinct=other.distinct) != replace(other, show=()) or not query.show:
        return False
    return set(query.show) < set(other.show) or (
        not other.show and all(isinstance(each, Field) and not each.path for each in query.show)
    )


def _values(turn: Turn, matter: Matter, query: Query) -> object:
    found = run(query, matter.reading.schema, turn.meter.has_time).rows
    whole_rows = query.table if not query.show else ""
    return whole_rows, len(found) if query.counted else frozenset(map(repr, found))


def _note(turn: Turn, planner: str, verdict: Verdict) -> None:
    if verdict.left:
        turn.trace.note("check", f"the {planner} planner left over: {', '.join(verdict.left)}")
    if verdict.unfounded:
        turn.trace.note("check", f"the {planner} planner had no words for: {', '.join(verdict.unfounded)}")


def _agreeing(turn: Turn, matter: Matter, query: Query, used: Sequence[Part], guessed: Sequence[Plan]) -> Plan | None:
    """Code's plan with the model's meanings for the doubtful words, if the model's own query gives the same."""
    schema, linked = matter.reading.schema, relinked(matter.reading, used, turn.setup.encoder)
    named = places_in(used, schema)
    again = [each for each in matter.by_code(linked) if each.guesses <= named]
    shown = [each for each in guessed if _places(each.query.show, schema) <= named | _places(query, schema)]
    found = [*checked(turn, replace(matter, reading=linked), again), *shown[: len(guessed) == 1]]
    return next((each for each in found if agree(each.query, query, schema)), None)


def _places(value: object, schema: Schema) -> set[Place]:
    return {schema.origin(each.table, each.column) for each in parts(value, Field) if each.column}


async def by_model(
    turn: Turn, speaker: Speaker, matter: Matter, guessed: Sequence[Plan] = ()
) -> tuple[Plan | None, bool]:
    """A plan that passes the check, and whether it may be answered or only offered. `guessed` are code's own."""
    from sponda.planning.sql_text import parsed

    reading, dialect = matter.reading, Dialect(matter.reading.schema)
    turn.trace.progress(turn.voice.tell("planning"))
    request = request_for(reading, dialect, matter.earlier)
    if reply := turn.setup.remembered.get(request):
        turn.trace.note("model", f"{reply.text.strip()} (remembered)")
    else:
        reply = await speaker.complete(lambda _: request)
    try:
        if reply.cut_off:
            raise Unfit
        query = parsed(reply.text, dialect, turn.now)
    except Unfit:
        turn.trace.note("check", "the model planner wrote no query")
        return None, False
    turn.setup.remembered.keep(request, reply)
    if plan := await asyncio.to_thread(_agreeing, turn, matter, query, dialect.named_in(reply.text), guessed):
        turn.trace.note("check", "the two planners agree")
        return plan, True
    verdict = await asyncio.to_thread(check, query, reading, matter.before, turn.setup.encoder)
    _note(turn, "model", verdict)
    if not verdict.passes:
        return None, False
    odds = min((rivals.get(token, 0) for token, rivals in reply.logprobs), default=0)
    # On its own the model is more often wrong than right across links, and about what was asked before.
    plain = len(tables_in(query)) == 1 == len(list(parts(query, Query))) and not (matter.earlier or guessed)
    how = "on one table" if plain else "and needs a yes"
    turn.trace.note("check", f"the model planner is alone, {how} ({math.exp(odds):.1%})")
    sure = (plain and odds >= _LEAST_ODDS) or matter.chosen == worded(turn, matter, query)
    return Plan(query, verdict.spans, follows=bool(matter.earlier)), sure


def without_unknown(matter: Matter) -> list[Plan]:
    """What the question would mean without the words that have no meaning. It is offered, never assumed."""
    reading = matter.reading
    spans = [
        replace(span, kind="filler", cost=3) if span.kind == "unknown" and span in reading.likeliest else span
        for span in reading.spans
    ]
    return matter.by_code(replace(reading, spans=spans))[:1] if reading.unknown else []


async def decide(
    turn: Turn, speaker: Speaker, matter: Matter, plans: Sequence[Plan], *, model: bool = True
) -> Plan | None:
    """`plans` are the code planner's. With no plan to give, the turn has ended with a question or a refusal."""
    voice, unknown, chosen = turn.voice, matter.reading.unknown, matter.chosen
    for term in unusable_terms(matter.reading, turn.setup.toolkit)[:1]:
        turn.decline(voice.tell("bad_term", term=term, meaning=turn.setup.toolkit.terms[term]))
        return None
    if words := arithmetic_in(matter.reading):
        turn.decline(voice.tell("no_arithmetic", words=words))
        return None
    if len(plans) == 1 and (not (plans[0].guesses and model) or worded(turn, matter, plans[0].query) == chosen):
        return plans[0]
    if len(plans) > 1 and not (model and any(each.guesses for each in plans)):
        turn.ask(_offer(turn, matter, voice.tell("ask_readings"), plans))
        return None
    if not plans and (unread := unread_time(matter.reading, lastly=False)):
        turn.ask(voice.say("ask_unread", text=unread))
        return None
    rest = await asyncio.to_thread(without_unknown, matter)
    if rest and worded(turn, matter, rest[0].query) == chosen:
        return rest[0]
    plan, sure = await by_model(turn, speaker, matter, plans) if model else (None, False)
    if plan and sure:
        turn.take("planned")
        return plan
    if unknown:
        turn.trace.note("left over", ", ".join(unknown))
    if offered := list({worded(turn, matter, each.query): each for each in (*plans, *filter(None, [plan]))}.values()):
        turn.ask(_offer(turn, matter, voice.tell("ask_readings" if offered[1:] else "ask_confirm"), offered))
    elif unread := unread_time(matter.reading, lastly=True):
        turn.ask(voice.say("ask_unread", text=unread))
    elif rest:
        turn.ask(_offer(turn, matter, voice.tell("ask_without", words=voice.quoted(unknown)), rest))
    elif unknown and model:
        lacking = voice.tell("no_data", words=voice.quoted(unknown))
        turn.decline(f"{lacking} {_what_there_is(turn, matter.reading)} {voice.tell('invite')}")
    else:
        turn.ask(voice.tell("ask_words", words=voice.quoted(unknown)) if unknown else voice.tell("ask_again"))
    return None


def _offer(turn: Turn, matter: Matter, question: str, plans: Sequence[Plan]) -> str:
    return "\n".join([question, *dict.fromkeys(f"- {worded(turn, matter, each.query)}" for each in plans)])


def _what_there_is(turn: Turn, reading: Reading) -> str:
    words, voice = Readback(reading.schema, turn.setup.toolkit, turn.voice), turn.voice
    tables = [name for name, table in reading.schema.tables.items() if PARENT not in table.columns]
    named = [span.table for span in reading.likeliest if span.kind == "table"] or tables[: len(tables) == 1]
    if not named:
        return voice.tell("have", tables=", ".join(map(words.noun, tables)))
    shown = turn.setup.toolkit.tools[named[0]].settings.keep if named[0] in turn.setup.toolkit.tools else ()
    columns = [words.label(name) for name in shown or reading.schema.tables[named[0]].columns if name != PARENT]
    return voice.tell("have_columns", noun=words.noun(named[0]), columns=", ".join(columns[:_MOST_NAMED]))
