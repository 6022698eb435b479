"""A follow-up or a correction, as an edit of the query before."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from sponda.planning.clauses import through
from sponda.planning.compose import Composer
from sponda.planning.figures import sum_of
from sponda.planning.leaning import UNKNOWN
from sponda.planning.outline import Outline
from sponda.planning.pieces import Attempt, Piece, Pieces, Unfit, of_kind
from sponda.planning.roots import root_of
from sponda.query.query import (
    All,
    Condition,
    Either,
    Field,
    Has,
    Measure,
    Not,
    Operand,
    Order,
    Query,
    Test,
    all_of,
    field_of,
    is_figure,
    negated,
    parts,
    tidied,
)
from sponda.query.table import ROW, Path, Schema, Step, to_one
from sponda.results.traits import amounts, sums_of_money


class Adrift(Exception):
    """The message leans on a question that has no query, so it can have none either."""


def edited(pieces: Pieces, outline: Outline, attempt: Attempt) -> Query:
    assert attempt.before
    before, schema = attempt.before, attempt.schema
    if before is UNKNOWN:
        raise Adrift
    adds = "also" in attempt.tags or (
        pieces[:1] != [] and pieces[0].kind == "and" and bool(outline.shown) and not of_kind(pieces, "test")
    )
    adds = adds or (
        pieces[:1] != [] and pieces[0].kind == "col" and "with" in pieces[0].lead and not of_kind(pieces, "test")
    )
    pointing = of_kind(pieces, "those")
    narrows = ("those" in outline.flags and "also" not in pointing[0].lead) or "only" in attempt.tags
    adds = adds and not (narrows and of_kind(pieces, "test", "table") and not outline.shown and not outline.figures)
    if any(one.kind == "not" and other.kind == "those" for one, other in itertools.pairwise(pieces)) and not of_kind(
        pieces, "test"
    ):
        outline.selecting = [each for each in outline.selecting if each.kind != "not"]
        before = _opposite(before)
    root = root_of(outline, attempt) or before.table
    moves = (
        root != before.table
        and not adds
        and not any(each.kind == "them" for each in outline.groups)
        and (outline.subject or outline.figures or "who" in outline.flags)
        and not outline.groups
    )
    if moves:
        before = _moved(before, root, attempt)
        attempt.cost += 0.2
    _fill_in(outline, before, attempt)
    attempt.before = before
    values = [
        each
        for each in before.show
        if isinstance(each, Field)
        and each.column
        and each.column not in schema.tables[each.table].title
        and not schema.tables[each.table].is_unique(each.column)
    ]
    own = Composer(outline, attempt, before.table).query(
        before.groups or (values if len(values) == len(before.show) else ())
    )
    own = tidied(own)
    if own.groups and own.groups == before.groups and not outline.groups and not outline.shown:
        own = replace(own, show=(), groups=())
    # What made "the next" lie ahead does not hold for "the last".
    where = [
        each
        for each in before.where
        if not (outline.ranked and isinstance(each, Test) and each.value == attempt.reading.setting.now)
    ]
    having = list(before.having)
    for edit in outline.edits:
        where, having = ([_swapped(each, *edit.value) for each in side] for side in (where, having))
    placed = [each.value for each in of_kind(outline.selecting, "limit") if "placed" in each.tags]
    new_where, new_having = (
        (own.where, (*own.having, *placed)) if before.groups or own.groups else ((*own.where, *placed), own.having)
    )
    grouped = bool(before.groups) and not own.groups and (not own.show or adds)
    if before.top and (narrows or own.is_summary) and not before.groups and (own.is_summary or own.where or own.top):
        where, before = (
            [Test(Field(before.table), "in", replace(before, show=(), distinct=False, counted=False))],
            replace(before, order=(), top=None),
        )
    where, having = (
        _merged(where, new_where, adds, narrows, schema),
        _merged(having if grouped or own.groups == before.groups else [], new_having, adds, narrows, schema),
    )
    made = replace(
        before, where=tuple(where), having=tuple(having), distinct=before.distinct or "distinct" in outline.flags
    )
    if "compare" in outline.flags:
        return _compared(before, own, schema)
    return _ordered(_shown(made, own, outline, adds, schema), own, outline, schema)


def _opposite(before: Query) -> Query:
    if (condition := all_of(before.where)) is None or before.top or before.having:
        raise Unfit
    return replace(before, where=(negated(condition),))


def _moved(before: Query, root: str, attempt: Attempt) -> Query:
    """The rows of another table that belong to those that were selected."""
    if before.having or (before.groups and before.top):
        if len(before.groups) != 1 or before.groups[0].path:
            raise Unfit
        chosen: list[Condition] = [Test(before.groups[0], "in", replace(before, show=before.groups, counted=False))]
    elif before.top:
        chosen = [Test(Field(before.table), "in", replace(before, show=(), distinct=False, counted=False))]
    else:
        chosen = list(before.where)
    if not chosen:
        return Query(root)
    composer = Composer(Outline(), attempt, root)
    return Query(root, where=tuple(through(composer.path(Piece("table", before.table)), chosen)))


def _fill_in(outline: Outline, before: Query, attempt: Attempt) -> None:
    """What "the average" or "each of them" leaves unsaid is what was shown."""
    schema = attempt.schema
    last = [field_of(each) for each in (*before.show, *(one.by for one in before.order))]
    numbers = [each for each in last if each.column and schema.column(each.table, each.column).is_ordered]
    numbers = [each for each in numbers if each.column != schema.tables[each.table].key][::-1]
    for at, piece in enumerate(outline.figures):
        if piece.kind in ("function", "much"):
            function = piece.value or "total"
            if "timely" in piece.tags and any(schema.column(x.table, x.column).is_quantity for x in numbers[:1]):
                raise Unfit  # "The latest" is no largest amount.
            summable = [each for each in numbers[:1] if each.column in amounts(schema.tables[each.table])]
            if (piece.kind == "much" and not summable) or (not numbers and sums_of_money(schema.tables[before.table])):
                outline.figures[at] = sum_of(piece, [before.table], attempt)
            elif function == "total" and (not numbers or schema.column(numbers[0].table, numbers[0].column).nominal):
                outline.figures[at] = piece.becomes("count")
            elif not numbers or any(isinstance(each, Measure) and each.function == "count" for each in before.show):
                raise Unfit
            else:
                own = numbers[0]
                outline.figures[at] = piece.becomes(
                    "figure", table=own.table, column=own.column, value=Measure(function, replace(own, path=()))
                )
    if any(each.kind == "them" for each in outline.groups):
        fields = [each for each in before.groups or before.show if isinstance(each, Field)] or [Field(before.table)]
        outline.groups = [Piece("col" if each.column else "table", each.table, each.column) for each in fields]


def _swapped(condition: Condition, old: Test, new: Test) -> Condition:
    if condition == old:
        return new
    if isinstance(condition, Has) and condition.where:
        return replace(condition, where=_swapped(condition.where, old, new))
    if isinstance(condition, Not):
        return Not(_swapped(condition.condition, old, new))
    if isinstance(condition, Test | Has):
        return condition
    return type(condition)(tuple(_swapped(each, old, new) for each in condition.conditions))


def _tested(condition: Condition, schema: Schema, way: Path = ()) -> Iterator[tuple[object, ...]]:
    """A linked row is one thing, whichever of its names or its key is tested."""
    if isinstance(condition, Test) and (field := field_of(condition.operand)).column:
        path, table, link = (*way, *field.path), schema.tables[field.table], schema.link_at(field.table, field.column)
        naming = path and table.columns[field.column].kind == "text" and table.is_unique(field.column) and path[-1].up
        yield ((*path, Step(link, up=True)),) if link else (path,) if naming else (field.table, field.column, path)
    elif isinstance(condition, Has) and condition.where:
        yield from _tested(condition.where, schema, (*way, *condition.path))
    elif isinstance(condition, Not):
        yield from _tested(condition.condition, schema, way)
    elif isinstance(condition, All | Either):
        yield from (each for inner in condition.conditions for each in _tested(inner, schema, way))


def _about(condition: Condition, schema: Schema) -> frozenset[tuple[object, ...]]:
    """The columns that a condition tests, or else the links that it asks for."""
    fields = frozenset(_tested(condition, schema))
    ends = [
        *(each.path for each in parts(condition, Has)),
        *(each.path for each in parts(condition, Field) if not each.column),
    ]
    return fields or frozenset((each,) for each in ends)


def _merged(
    old: list[Condition], new: tuple[Condition, ...], adds: bool, narrows: bool, schema: Schema
) -> list[Condition]:
    """A new condition takes the place of one about the same thing, unless it adds to it or narrows it."""
    kept, fresh = list(old), []
    for condition in new:
        same = [each for each in kept if _about(each, schema) == _about(condition, schema)]
        plain = (
            isinstance(condition, Test)
            and condition.operator in ("in", "during")
            and all(isinstance(each, Test) for each in same)
        )
        if not same or (narrows and not plain and any(each.column for each in parts(condition, Field))):
            fresh.append(condition)
            continue
        kept = [each for each in kept if each not in same]
        fresh.append(_with_both(same[0], condition) if adds and not narrows and len(same) == 1 else condition)
    return list(dict.fromkeys([*kept, *fresh]))


def _with_both(one: Condition, other: Condition) -> Condition:
    if (
        isinstance(one, Test)
        and isinstance(other, Test)
        and one.operator == other.operator == "in"
        and isinstance(one.value, tuple)
        and isinstance(other.value, tuple)
    ):
        return replace(one, value=tuple(dict.fromkeys((*one.value, *other.value))))
    return Either((one, other))


def _compared(before: Query, own: Query, schema: Schema) -> Query:
    """The figures before, once for their own side and once for the new one."""
    if len(own.where) != 1 or not (
        same := [each for each in before.where if _about(each, schema) == _about(own.where[0], schema)]
    ):
        raise Unfit
    figures = [each for each in before.show if isinstance(each, Measure)] or [Measure("count", Field(before.table))]
    if before.groups or before.top or any(each.where or field_of(each).path for each in figures):
        raise Unfit
    sides = tuple(replace(each, where=side) for side in (all_of(same), own.where[0]) for each in figures)
    return Query(before.table, sides, tuple(each for each in before.where if each not in same))


def _shown(made: Query, own: Query, outline: Outline, adds: bool, schema: Schema) -> Query:
    counts = any(each.kind == "count" for each in outline.figures) and not own.show
    if (
        counts
        and (made.groups or made.distinct or made.top)
        and not (made.groups and own.where and not made.having and "those" not in outline.flags)
    ):
        return replace(made, counted=True)
    if counts:
        return replace(made, show=(Measure("count", Field(made.table)),), groups=(), order=(), counted=False)
    if (
        outline.groups
        and not own.groups
        and own.show
        and any(map(is_figure, made.show))
        and not any(map(is_figure, own.show))
        and all(each.kind == "col" for each in outline.groups)
        and not outline.shown
    ):
        own = replace(own, groups=tuple(each for each in own.show if isinstance(each, Field)))
    if own.groups:
        figures = () if any(map(is_figure, own.show)) and not adds else tuple(filter(is_figure, made.show))
        return replace(
            made,
            show=tuple(dict.fromkeys((*own.show, *figures))),
            groups=own.groups,
            order=(),
            top=None,
            distinct=False,
            counted=False,
        )
    if own.is_summary and not (adds and made.groups):
        kept = made.show if adds and made.is_summary else ()
        if made.having or (adds and not made.is_summary):
            if not all(not to_one(field_of(each).path) for each in own.show) or made.groups:
                raise Unfit
            return replace(made, show=(*(made.show or (Field(made.table),)), *own.show))
        return replace(
            made,
            show=tuple(dict.fromkeys((*kept, *own.show))),
            groups=(),
            order=(),
            top=None,
            distinct=False,
            counted=False,
        )
    fields = [each for each in own.show if isinstance(each, Field)]
    if made.is_summary and (
        fields
        or outline.groups
        or own.order
        or outline.subject
        or outline.lists
        or outline.flags & {"who", "those", "details"}
    ):
        return _from_summary(made, own, outline, adds)
    if not own.show:
        return replace(made, counted=made.counted and not outline.order)
    if made.groups and fields:
        if not set(fields) <= set(made.groups) and not all(
            schema.tables[each.table].is_unique(each.column) for each in made.groups if each.column
        ):
            raise Unfit
        return replace(made, show=tuple(dict.fromkeys((*(made.show if adds else ()), *own.show))), counted=False)
    named = tuple(Field(made.table, name) for name in schema.tables[made.table].title) or (Field(made.table),)
    kept = (made.show or named) if adds else ()
    return replace(made, show=tuple(dict.fromkeys((*kept, *own.show))), counted=False, distinct=own.distinct)


def _from_summary(made: Query, own: Query, outline: Outline, adds: bool) -> Query:
    """After a figure, a question about rows wants the rows behind it."""
    first = made.show[0]
    if own.where and not (own.show or own.order or outline.flags & {"who", "details"}) and not outline.lists:
        return made
    if outline.groups:
        rows: tuple[Operand, ...] = own.show or (Field(made.table),)
        return replace(made, show=(*rows, *(each for each in made.show if not to_one(field_of(each).path))))
    if (
        isinstance(first, Measure)
        and first.function in ("minimum", "maximum")
        and isinstance(first.of, Field)
        and not own.order
    ):
        return replace(made, show=own.show, order=(Order(first.of, first.function == "maximum"),), top=1)
    listed = (field_of(first),) if isinstance(first, Measure) and first.function == "distinct" and not own.show else ()
    return replace(made, show=own.show or listed, distinct=bool(listed) or own.distinct)


def _ordered(made: Query, own: Query, outline: Outline, schema: Schema) -> Query:
    if not outline.order:
        if outline.top and not made.order:
            raise Unfit
        return replace(made, top=outline.top or made.top)
    order = list(own.order)
    for piece, descending in (each for each in outline.order if each[0].kind == "them"):
        if "timely" in piece.tags:
            raise Unfit
        figures = [each for each in made.show if is_figure(each)]
        keys = [
            *(each.by for each in made.order),
            *figures,
            *(each for each in reversed(made.show) if field_of(each).column != ROW),
        ]
        if made.is_summary and isinstance(first := made.show[0], Measure) and field_of(first).column:
            made, keys = replace(made, show=()), [first.of]
        if (
            not keys
            or made.is_summary
            or (
                "sized" in piece.tags
                and isinstance(keys[0], Field)
                and schema.column(keys[0].table, keys[0].column).kind == "text"
            )
        ):
            raise Unfit
        order.insert(0, Order(keys[0], descending))
    if made.is_summary:
        made = replace(made, show=())
    return replace(made, order=tuple(order), top=outline.top, counted=False, distinct=made.distinct and not made.groups)
