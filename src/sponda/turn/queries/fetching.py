"""Fetching the tables that a query needs. One that is listed under each row of another takes a call for each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from sponda.answers.readback import Readback
from sponda.language.reading import Setting
from sponda.planning.confining import is_confined, rows_named
from sponda.planning.setting import reading_of
from sponda.query.query import Query
from sponda.query.run import run
from sponda.query.table import Link, Schema, Table
from sponda.results.artifact import Artifact, Row, frozen
from sponda.results.rows import tabulate
from sponda.results.tables import is_identifier, schema_of, tables_of
from sponda.schema import Json, coerce
from sponda.tools.tool import Call, Tool
from sponda.turn.calls import unfocused
from sponda.turn.state import Turn
from sponda.turn.state.thread import MOST_QUESTIONS, Loaded, Thread

MOST_PARENTS = 100  # that one table is fetched for
Scope = Literal["named", "first", "all"]


def _with_parents(turn: Turn, names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(each for name in names for each in turn.setup.toolkit.lineage(name)))


def wanting(turn: Turn, names: Sequence[str], *, scope: Scope = "named") -> bool:
    """Whether a listing is still to be fetched: its calls are then pending, or the user is asked to name a parent.

    A table under parents is fetched for the `first`, for `all`, or for those that the conversation has `named`.
    """
    toolkit, calls, waiting = turn.setup.toolkit, list[Call](), set[str]()
    for tool in (toolkit.tools[name] for name in _with_parents(turn, names)):
        if tool.parent in waiting:
            waiting.add(tool.name)
        elif (missing := _missing(turn, tool, scope)) is None:
            if scope == "named":
                ask_for_a_parent(turn, tool.name)
            return scope == "named"
        elif missing:
            calls += missing
            waiting.add(tool.name)
    turn.course = turn.course.fetching(calls, turn.heard.unselective)
    return bool(calls)


def _missing(turn: Turn, tool: Tool, scope: Scope) -> list[Call] | None:
    """None if there are too many parents. With no call missing, the table is made of the results at hand."""
    loaded = turn.thread.tables.get(tool.name)
    if not tool.parent:
        return [] if loaded else [Call(tool.name)]
    parent = turn.thread.tables[tool.parent].tables[0]
    calls = [Call(tool.name, arguments_for(turn, tool, row)) for row in parent.rows]
    held = {**(loaded.parts if loaded else {}), **turn.found.parts}
    named = [calls[at] for at in _named(turn, parent)] if scope == "named" and calls[1:] else []
    wanted = calls[:1] if scope == "first" else named or calls
    if missing := [each for each in wanted if str(each) not in held]:
        return missing if len(wanted) <= MOST_PARENTS else None
    parts = {str(each): held[str(each)] for each in calls if str(each) in held}
    if not loaded or loaded.parts.keys() != parts.keys() or loaded.under is not parent:
        made = _joined(turn, tool, parent, [parts.get(str(each)) for each in calls])
        made = replace(made, parts=parts, at=loaded.at if loaded else made.at)
        turn.thread = turn.thread.holding(tool.name, made)
    return []


def _named(turn: Turn, parent: Table) -> list[int]:
    said = turn.heard.order.text if turn.heard.order else turn.heard.text
    text = ". ".join([*(each.text for each in turn.thread.questions), said, *parents_given(turn)])
    schema, toolkit = Schema({parent.name: parent}), turn.setup.toolkit
    return rows_named(reading_of(text, schema, toolkit, Setting(turn.voice.lang, turn.now)), parent)


def parents_given(turn: Turn) -> list[str]:
    """The replies to our questions about which parent an order is for."""
    tools, replies = turn.setup.toolkit.tools, turn.heard.order.replies if turn.heard.order else {}
    nouns = {pair[0] for each in tools.values() if each.parent for pair in tools[each.parent].settings.noun.values()}
    return [reply for label, reply in replies.items() if label in nouns]


def arguments_for(turn: Turn, tool: Tool, row: Row) -> Json:
    """What a tool `takes` from a row of its parent, and from the rows that hold that one."""
    rows: dict[str, Mapping[str, Any]] = {}
    for name in reversed(turn.setup.toolkit.lineage(tool.parent)):
        rows[name] = row
        if holder := turn.thread.tables[name].tables[0].holder:
            row = turn.thread.tables[holder.target].tables[0].row_with(holder.key, row[holder.column])
    places = ((name, *each.split(".", 1)) for name, each in tool.settings.takes.items())
    renamed = {alias: name for name, about in turn.setup.toolkit.fields.items() for alias in about.aliases}
    given = {name: rows[table].get(column, rows[table].get(renamed.get(column, ""))) for name, table, column in places}
    taken: Json = coerce(given, tool.parameters)
    return taken


def _joined(turn: Turn, tool: Tool, parent: Table, results: Sequence[Artifact | None]) -> Loaded:
    """One table of the results under each parent, with a column that links to it."""
    own = turn.setup.toolkit.tools[parent.name]
    key = next((each for each in (*parent.title[: len(parent.title) == 1], parent.key) if _tells(parent, each)), "")
    key = key or next((each for each in parent.columns if _tells(parent, each)), "")
    noun = next(iter(own.settings.noun.values()), (parent.names[0],))[0].replace(" ", "_")
    column = noun if key and parent.columns[key].names else f"_{noun}"
    under = [(row.get(key), each) for row, each in zip(parent.rows, results, strict=True)]
    data = [{**row, column: code} for code, each in under if each for row in tabulate(each.data, tool.settings.rows)[1]]
    partial = parent.partial or not key or any(each and each.partial for each in results)
    artifact = Artifact(Call(tool.name), frozen(data), turn.now, partial=bool(results) and partial)
    sizes = [each.total if each.partial else len(each.rows) for each in results if each]
    total = sum(filter(None, sizes)) if artifact.partial and not parent.partial and None not in sizes else None
    artifact = replace(artifact, rows=tuple(tabulate(artifact.data)[1]), total=total)
    plain = replace(tool, settings=tool.settings.model_copy(update={"rows": None}))
    digest = unfocused(turn, artifact, replace(turn.heard.unselective, words=()), plain)
    tables = tables_of(digest, Link(tool.name, column, parent.name, key) if key else None)
    return Loaded(digest, tuple(tables), under=parent, lacking=frozenset(code for code, each in under if not each))


def _tells(table: Table, column: str) -> bool:
    return column in table.columns and table.is_unique(column)


def schema_for(turn: Turn, names: Sequence[str], own: Sequence[Table] = ()) -> Schema:
    fetched = (name for name in _with_parents(turn, names) if all(name != each.name for each in own))
    return schema_of(
        [*own, *(table for name in fetched for table in turn.thread.tables[name].tables)], turn.setup.toolkit
    )


def is_counted_twice(query: Query, schema: Schema) -> bool:
    """Whether a figure would take in a row once for each parent that lists it, as with the members of teams."""
    table = schema.tables[query.table]
    if not (table.holder and query.is_summary):
        return False
    rows = [table.rows[at] for (at,) in run(Query(table.name, where=query.where), schema).rows]
    same = {repr([value for name, value in row.items() if name != table.holder.column]) for row in rows}
    return any(map(is_identifier, table.columns)) and len(same) < len(rows)


def too_narrow(turn: Turn, schema: Schema, query: Query | None) -> Iterator[str]:
    """The tables that were fetched for some parents only, where the query may need others. With none, all such."""
    for name, table in schema.tables.items():
        loaded = turn.thread.tables.get(name)
        if loaded and loaded.lacking and table.holder:
            yield from [] if query and is_confined(query, schema, table.holder, loaded.lacking) else [name]


def ask_for_a_parent(turn: Turn, name: str, why: str = "ask_parent") -> None:
    parent, voice = turn.setup.toolkit.tools[name].parent, turn.voice
    words = Readback(schema_for(turn, [parent]), turn.setup.toolkit, voice)
    turn.thread = Thread((*turn.thread.questions, turn.asked)[-MOST_QUESTIONS:], failed=True, tables=turn.thread.tables)
    turn.ask(voice.tell(why, nouns=words.noun(parent), noun=words.noun(parent, False)))
