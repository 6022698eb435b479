"""A question put to the toolkit's tables: fetching those that it needs, planning on them, and running the plan."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from sponda.answers.direct import subjects
from sponda.answers.focus import with_given
from sponda.answers.readback import Readback
from sponda.answers.two_ways import two_ways
from sponda.lang import LANGUAGES
from sponda.language.arithmetic import arithmetic_in
from sponda.language.cues import asks_for_a_figure
from sponda.language.reading import Reading, Setting
from sponda.period import Period
from sponda.planning.code import Plan, plans
from sponda.planning.given import given
from sponda.planning.leaning import UNKNOWN
from sponda.planning.result import plan_result
from sponda.planning.sense import beyond_reach, by_unit, tables_in, with_names, without_nobody
from sponda.planning.setting import may_use, reading_of
from sponda.query.query import Field, Query, Test, parts, paths
from sponda.query.table import Schema
from sponda.results.artifact import Digest, Planned
from sponda.results.tables import is_identifier, tables_of
from sponda.turn.calls import focused
from sponda.turn.queries.deciding import Matter, by_model, checked, decide
from sponda.turn.queries.fetching import ask_for_a_parent, is_counted_twice, schema_for, too_narrow, wanting
from sponda.turn.queries.helping import show_what_there_is
from sponda.turn.speaking.speaker import Speaker
from sponda.turn.state import Turn
from sponda.turn.state.thread import MOST_QUESTIONS, Asked, Thread


async def ask_the_tables(turn: Turn, speaker: Speaker) -> None:
    """Leaves the fetches that it needs pending, or else the answer's digest, a question or a refusal."""
    assert turn.setup.shelf and turn.tabular
    shelf, tabular, asked, lang = turn.setup.shelf, turn.tabular, turn.asked, turn.voice.lang
    if turn.thread.query:
        start = [name for name in sorted(tables_in(turn.thread.query)) if name in shelf.listings]
    else:
        start = [name for each in turn.thread.questions for name in shelf.hinted(each.text, lang)]
    terms = " ".join(meaning for term, meaning in turn.setup.toolkit.terms.items() if may_use(asked.text, term))
    first = [*tabular.start, *start, *tabular.homes]
    stages = filter(None, shelf.stages(f"{asked.text} {terms}", lang, first, turn.course.route.ranking))
    matter, found, sure, routed = None, list[Plan](), tabular.aim == "answer", tabular.otherwise
    talk = tabular.stab or not (routed.course.pending or routed.end.path == "ask")
    for names in list({tuple(sorted(each)): each for each in stages}.values())[: None if sure or talk else 1]:
        if wanting(turn, names):
            return None
        matter, found = await asyncio.to_thread(_by_code, turn, schema_for(turn, names), asked)
        # A plan that takes a word for a mere likeness may give way to a table that has the very word.
        if (
            len(found) == 1
            and not found[0].guesses
            and all(span.kind == "filler" or (span.cost < 0.4 and span.kind != "who") for span in found[0].spans)
            and not _leads_further(found[0].query, matter.reading.schema)
        ):
            break
    # Left to the model, a figure would be sought with a filter of its own invention.
    adrift = tabular.stab and routed.end.path == "loop" and asks_for_a_figure(asked.text, lang)
    adrift = adrift or bool(matter and arithmetic_in(matter.reading))
    if matter is None or not (sure or found or adrift or (talk and _is_about_the_data(matter.reading))):
        return await show_what_there_is(turn) if turn.heard.kind == "help" else turn.resume()
    if not found and turn.thread.questions and not turn.thread.query and not matter.before:
        matter, found = await _after_replanning(turn, speaker, matter)
    if tabular.narrows and any(each.partial for each in matter.reading.schema.tables.values()):
        return turn.resume()
    schema = matter.reading.schema
    queries: list[Query | None] = [each.query for each in found] or [None]
    narrow = [name for each in queries for name in too_narrow(turn, schema, each)]
    if wanting(turn, narrow, scope="all"):
        return None
    plan = await decide(turn, speaker, matter, found)
    if plan and (name := next(too_narrow(turn, schema, plan.query), None)):
        return ask_for_a_parent(turn, name)
    if plan and is_counted_twice(plan.query, schema):
        return ask_for_a_parent(turn, plan.query.table, "ask_shared")
    kept, tables = turn.thread.questions if not plan or plan.follows else (), turn.thread.tables
    questions = (*kept, asked)[-MOST_QUESTIONS:]
    turn.thread = Thread(questions, plan.query if plan else None, not plan, matter.before, tables)
    if plan:
        table = tables[max((name for name in tables if f"{plan.query.table}.".startswith(f"{name}.")), key=len)]
        question = replace(turn.heard.unselective, kinds={"count": 1})
        notes = [note for name in sorted(tables.keys() & tables_in(plan.query)) for note in tables[name].digest.notes]
        digest = replace(table.digest, question=question, notes=tuple(dict.fromkeys(notes)))
        turn.course = turn.course.towards(digest.tool.name)
        turn.found.digests += await answered(turn, matter, plan, digest, alone=True)
    turn.tabular = None
    return None


def _leads_further(query: Query, schema: Schema) -> bool:
    """Whether the query uses an identifier whose own table is not at hand, or a way round that one might shorten."""
    if any(schema.detour(path) > min(2, len(path)) for path in paths(query)):
        return True
    used = ((each.table, each.column) for each in parts(query, Field) if each.column)
    return any(
        (is_identifier(name) or bool(schema.column(table, name).meanings))
        and name != schema.tables[table].key
        and not schema.link_at(table, name)
        for table, name in used
    )


def _is_about_the_data(reading: Reading) -> bool:
    """A message that routing took for talk, but whose words are mostly the tables' own, is no matter for chat."""
    known = [
        span
        for span in reading.likeliest
        if span.kind not in ("filler", "unknown", "literal", "stop", "comma", "and", "who", "when", "where")
    ]
    named = any(span.kind in ("table", "value") and span.cost <= 0.2 for span in known)
    return len(known) >= max(1, 1.5 * len(reading.unknown)) or (named and len(known) > 1)


def _reading(turn: Turn, text: str, schema: Schema, before: Query | None) -> Iterator[Reading]:
    """In the language that it seems to be in, and then in any other that knows more of its words."""
    during = [Period(*each.value) for each in parts(before, Test) if each.operator == "during"]
    for lang in sorted(LANGUAGES, key=lambda each: each != turn.voice.lang):
        yield reading_of(text, schema, turn.setup.toolkit, Setting(lang, turn.now, during[-1] if during else None))


def best_reading(
    turn: Turn, text: str, schema: Schema, before: Query | None, added: Callable[[Reading], Reading] = lambda each: each
) -> Reading:
    readings = map(added, _reading(turn, text, schema, before))
    first = next(readings)
    return min([first, *readings], key=lambda each: len(each.unknown)) if first.unknown else first


def _matter(turn: Turn, schema: Schema, asked: Asked, before: Query | None, earlier: Sequence[str]) -> Matter:
    def by_code(reading: Reading) -> list[Plan]:
        root = next(iter(schema.tables)) if len(turn.setup.toolkit.tools) == 1 else ""
        return plans(reading, before or (UNKNOWN if earlier else None), root)

    return Matter(best_reading(turn, asked.text, schema, before), by_code, before, earlier, asked.chosen)


def last_query(turn: Turn, schema: Schema) -> Query | None:
    """The query before this turn's. A replica, which was not there for it, plans it again."""
    thread = turn.thread
    before = thread.query
    for at, each in enumerate(thread.questions if not (before or thread.failed) else ()):
        matter = _matter(turn, schema, each, before, [one.text for one in thread.questions[:at]])
        found = checked(turn, matter, matter.by_code(matter.reading))
        before = found[0].query if len(found) == 1 else None
    return before


def _by_code(turn: Turn, schema: Schema, asked: Asked) -> tuple[Matter, list[Plan]]:
    matter = _matter(turn, schema, asked, last_query(turn, schema), [each.text for each in turn.thread.questions])
    return matter, checked(turn, matter, matter.by_code(matter.reading))


async def _after_replanning(turn: Turn, speaker: Speaker, matter: Matter) -> tuple[Matter, list[Plan]]:
    """Where the last query came from the model and was not kept, the model is asked for it again."""
    thread, schema = turn.thread, matter.reading.schema
    if thread.failed:
        return matter, []
    *older, last = thread.questions
    plan, sure = await by_model(turn, speaker, _matter(turn, schema, last, None, [each.text for each in older]))
    if not (plan and sure):
        return matter, []
    turn.thread = replace(thread, query=plan.query)
    return await asyncio.to_thread(_by_code, turn, schema, turn.asked)


async def answered(turn: Turn, matter: Matter, plan: Plan, digest: Digest, *, alone: bool = False) -> list[Digest]:
    """The digest with the plan's result, unless the rows cannot give a true one."""
    schema, voice = matter.reading.schema, turn.voice
    words = Readback(schema, turn.setup.toolkit, voice)

    def digests() -> list[Digest]:
        query = plan.query if alone else with_given(plan.query, digest)
        if query and (doubt := two_ways(query, schema, turn.setup.toolkit, voice)):
            turn.decline(doubt)
        elif query and (lacking := beyond_reach(query, schema)):
            turn.decline(voice.tell("incomplete", noun=words.noun(lacking)))
        elif not query:
            turn.decline(voice.tell("unselectable", what=", ".join(each.said for each in given(digest))))
        elif not (query := by_unit(query, schema)):
            turn.ask(voice.tell("ask_unit"))
        else:
            planned = Planned(with_names(without_nobody(query, schema), schema), schema, turn.meter.has_time, alone)
            question, explained = replace(digest.question, planned=planned), matter.reading.explained(plan.spans)
            return [focused(turn, replace(digest, question=question, explained=explained))]
        return []

    return await asyncio.to_thread(digests)


async def settle_results(turn: Turn, speaker: Speaker) -> None:
    """Each result whose question code could not plan on its rows alone: with linked tables, or by the model."""
    shelf = turn.setup.shelf
    while turn.found.unsettled and not turn.end.text:
        loaded, digest = turn.found.unsettled[0]
        is_records = loaded.artifact.shape == "records"
        text = loaded.question.source or loaded.question.text
        beside = shelf.beside(loaded.tool, text, turn.voice.lang) if shelf and is_records else ()
        names = [name for name in beside if name != loaded.tool.name]
        if wanting(turn, names):
            return
        schema = await asyncio.to_thread(lambda: schema_for(turn, names, tables_of(loaded)))  # noqa: B023
        outcome = await asyncio.to_thread(plan_result, loaded, schema)
        by_code = partial(_on_its_rows, loaded, schema)
        earlier = [each.source or each.text for each in loaded.question.earlier]
        matter = Matter(
            outcome.reading, by_code, outcome.before, earlier, turn.asked.chosen, ", ".join(subjects(loaded))
        )
        found = (
            await asyncio.to_thread(checked, turn, matter, by_code(outcome.reading)) if is_records else outcome.plans
        )
        plan = turn.found.settled.get(loaded.tool.name) or await decide(turn, speaker, matter, found, model=is_records)
        if plan and loaded.tool.name not in tables_in(plan.query):
            turn.ask(turn.voice.tell("ask_again"))
        elif plan:
            turn.found.settle(digest, plan, await answered(turn, matter, plan, loaded))
        del turn.found.unsettled[0]
    if turn.end.text:
        turn.found.set_aside()


def _on_its_rows(digest: Digest, schema: Schema, reading: Reading) -> list[Plan]:
    return [each for each in plan_result(digest, schema, reading).plans if digest.tool.name in tables_in(each.query)]
