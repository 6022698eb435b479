"""Whose rows a question is about, and whom it asks for."""

from sponda.planning.outline import Outline
from sponda.planning.pieces import Attempt, Piece, of_kind
from sponda.query.table import Schema, to_one
from sponda.results.traits import is_named, is_of_people


def root_of(outline: Outline, attempt: Attempt) -> str | None:
    """The table whose rows the question is about, if it says."""
    schema, subject = attempt.schema, outline.subject
    wanted = [each for each in (*outline.groups, *outline.shown) if each.table]
    figures = [each for each in outline.figures if each.table]
    if outline.groups and outline.groups[0].table:
        return outline.groups[0].table
    if subject and (not figures or wanted):
        reached = all(any(map(to_one, schema.paths(subject.table, each.table))) for each in wanted[:1])
        return (
            subject.table if reached or "ask" in subject.lead or not subject.lead & {"of", "every"} else wanted[0].table
        )
    if wanted or figures:
        return (wanted or figures)[0].table
    if "who" in outline.flags and not subject:
        named = [each.table for each in (*(piece for piece, _ in outline.order), *outline.selecting) if each.table]
        return _person(
            named[0] if named else attempt.before.table if attempt.before else next(iter(schema.tables)),
            outline,
            attempt,
        )
    counted = [
        each for each in (*(piece for piece, _ in outline.order), *of_kind(outline.selecting, "limit")) if each.table
    ]
    first = next((each for each in (*counted, *of_kind(outline.selecting, "test", "table")) if each.table), None)
    return first.table if first and not attempt.before and first.kind not in ("figure", "limit") else None


def _person(table: str, outline: Outline, attempt: Attempt) -> str:
    """ "Who has the most orders?" is about the people that an order belongs to."""
    schema = attempt.schema
    counted = any(
        each.kind in ("figure", "limit") for each in (*(piece for piece, _ in outline.order), *outline.selecting)
    )
    if is_of_people(schema.tables[table]) and not counted:
        return table
    reach = {
        name: len(paths[0])
        for name, each in schema.tables.items()
        if is_of_people(each)
        and name != table
        and not _only_links(schema, name)
        and (paths := schema.paths(table, name))
    }
    parents = [name for name, steps in reach.items() if steps == min(reach.values()) <= 2]
    parents = parents or [
        step.end for step in schema.steps.get(table, ()) if step.up and schema.tables[step.end].title and counted
    ]
    own = _naming_people(table, schema)
    # "Who makes it?", beside a table of makers.
    spoken = [
        span.table
        for span in attempt.reading.spans
        if span.kind == "table" and span.table != table and schema.tables[span.table].title and span.cost <= 0.6
    ]
    parents = [
        name
        for name in dict.fromkeys(spoken)
        if "verb" in attempt.tags and len(next(iter(schema.paths(table, name)), ())) == 1
    ] or parents
    if not (parents or own or counted or "verb" in attempt.tags) and (
        schema.tables[table].title or len(schema.tables) == 1
    ):
        return table
    played = [(table, name) for name in own if any((table, name) in role for role in attempt.roles)]
    options = [*((name, "") for name in dict.fromkeys(parents)), *((table, name) for name in own)]
    chosen = attempt.choose(played or options)
    outline.shown += [Piece("col", *chosen)] if chosen[1] else []
    return chosen[0]


def _only_links(schema: Schema, table: str) -> bool:
    return all(schema.link_at(table, name) for name in schema.tables[table].columns)


def _naming_people(table: str, schema: Schema) -> list[str]:
    """The columns that hold a person's name, other than the row's own."""
    own = schema.tables[table]
    texts = (each for each in own.columns.values() if each.kind == "text" and each.name not in own.title)
    return [
        each.name
        for each in texts
        if any(is_named(each, kind) for kind in ("people", "keepers"))
        and not is_named(each, "kinds")
        and not schema.link_at(table, each.name)
    ]


def people_of(root: str, outline: Outline, attempt: Attempt) -> list[Piece]:
    """What to show for "who": "who placed the order?" is not answered by the order."""
    schema, table, acts = attempt.schema, attempt.schema.tables[root], "verb" in attempt.tags
    named = outline.subject and "is" in outline.subject.lead and not acts
    singled = any(each.table == root and each.column in table.title for each in of_kind(outline.selecting, "test"))
    if "who" not in outline.flags or outline.figures or outline.groups or (named and table.title):
        return []
    if is_of_people(table) and not (singled and acts):
        return []
    reach = {
        name: len(path)
        for name, each in schema.tables.items()
        for path in schema.paths(root, name)[:1]
        if is_of_people(each) and path and to_one(path)
    }
    options = [Piece("table", name) for name, steps in reach.items() if steps == min(reach.values())]
    options += [Piece("col", root, name) for name in _naming_people(root, schema)]
    if not options and (table.title or attempt.alone):
        return []
    outline.flags.add("distinct")
    # A word that went for a verb may also name it: "assigned", "curated".
    spoken = {(span.table, span.column) for span in attempt.reading.spans if span.kind in ("table", "col")}
    return [attempt.choose(options, lambda each: 0.2 * ((each.table, each.column) not in spoken))]
