"""Where a query as asked would mislead: figures in several units, and tables that lack rows."""

from dataclasses import replace

from sponda.query.query import Field, Has, Measure, Not, Query, Test, field_of, is_figure, parts, paths
from sponda.query.run import run
from sponda.query.table import Schema

_UNITLESS = ("count", "distinct")


def by_unit(query: Query, schema: Schema) -> Query | None:
    """The query with a figure for each unit or currency among its rows. None if it ranks across them."""
    shown = [field_of(each) for each in parts(query.show, Measure) if each.function not in _UNITLESS]
    ranked = [
        field_of(each.by)
        for each in query.order
        if query.top and not (isinstance(each.by, Measure) and each.by.function in _UNITLESS)
    ]
    for field in (each for each in (*ranked, *shown) if each.column):
        unit = replace(field, column=schema.column(field.table, field.column).unit_column, grain="")
        if not unit.column or unit in query.groups or len(schema.tables[unit.table].values(unit.column)) < 2:
            continue
        if run(Query(query.table, (Measure("distinct", unit),), query.where), schema).rows[0][0] < 2:
            continue
        if field in ranked or not (query.groups or query.is_summary) or unit.path:
            return None
        query = replace(
            query,
            groups=(*query.groups, unit),
            show=(*query.groups, unit, *(each for each in query.show if each not in query.groups)),
        )
    return query


def with_names(query: Query, schema: Schema) -> Query:
    """Bare numbers or dates, one for each row, do not say whose they are."""
    fields = [each for each in query.show if isinstance(each, Field) and each.column and not each.path]
    table = schema.tables[query.table]
    bare = all(table.columns[each.column].is_ordered and each.column != table.key for each in fields)
    if not (fields and bare and len(fields) == len(query.show)) or query.groups or query.distinct or query.counted:
        return query
    if len(run(query, schema).rows) < 2:
        return query
    return replace(
        query, show=(*(Field(table.name, name) for name in table.title or filter(None, [table.key])), *query.show)
    )


def without_nobody(query: Query, schema: Schema) -> Query:
    """The rows that have no value for what is ranked are no group: "nobody" does not have the most."""
    lacking = [each for each in query.groups if each.column and schema.tables[each.table].has_empty(each.column)]
    known = (Not(Test(each, "empty")) for each in (replace(one, grain="") for one in lacking))
    return replace(query, where=(*query.where, *known)) if query.top and lacking else query


def tables_in(query: Query) -> set[str]:
    return {*(each.table for each in parts(query, Query)), *(step.end for path in paths(query) for step in path)}


def beyond_reach(query: Query, schema: Schema) -> str | None:
    """A table that lacks rows, if the query needs them all. What can only grow is given as "at least"."""
    partial = sorted(name for name in tables_in(query) if schema.tables[name].partial)
    if not partial:
        return None

    def grows(measure: Measure) -> bool:
        field = field_of(measure)
        if measure.function != "total":
            return measure.function == "count"
        return all(
            each >= 0 for each in schema.tables[field.table].values(field.column) if isinstance(each, int | float)
        )

    simple = partial == [query.table] and not (
        query.top or query.groups or query.counted or len(list(parts(query, Query))) > 1
    )
    if (
        not simple
        or not all(grows(each) and not field_of(each).path for each in parts(query, Measure))
        or any(parts(list(parts(query, Not)), Has))
    ):
        return partial[0]
    return (
        None
        if run(Query(query.table, (Measure("count", Field(query.table)),), query.where), schema).rows[0][0]
        else partial[0]
    )


def agree(one: Query, other: Query, schema: Schema) -> bool:
    """Whether two queries give the same figures or, whatever they show of them, the same rows."""
    figures = [_figures(each, schema) for each in (one, other)]
    if figures[0] or figures[1]:
        if figures[0] and figures[1]:
            return figures[0] <= figures[1]
        # "Which is the largest?" and its size; "how many seats?" and the one row's seats.
        return (figures[0] or figures[1]) <= _cells(other if figures[0] else one, schema)
    if one.table == other.table and not (one.groups or other.groups or one.distinct or other.distinct):
        return _cells(replace(one, show=()), schema, 1) == _cells(replace(other, show=()), schema, 1)
    if one.table == other.table and not (one.groups or other.groups):
        one, other = (replace(each, show=(), distinct=False) for each in (one, other))
        return _cells(one, schema, 1) == _cells(other, schema, 1)
    return any(each and each in _columns(other, schema) for each in _columns(one, schema))


def _figures(query: Query, schema: Schema) -> set[object]:
    rows = run(query, schema).rows if query.counted or any(map(is_figure, query.show)) else ()
    if query.counted:
        return {len(rows)}
    places = [at for at, each in enumerate(query.show) if is_figure(each)]
    return {_rounded(row[at]) for row in rows for at in places}


def _rounded(value: object) -> object:
    return round(value, 6) if isinstance(value, float) else value


def _cells(query: Query, schema: Schema, width: int | None = None) -> set[object]:
    return {_rounded(each) for row in run(query, schema).rows for each in row[:width]}


def _columns(query: Query, schema: Schema) -> list[set[object]]:
    """The values under each column of the result. A whole row stands for its key and its name."""
    result, found = run(query, schema), list[set[object]]()
    for at, each in enumerate(result.columns):
        if isinstance(each, Field) and not each.column:
            table = schema.tables[each.table]
            rows = [table.rows[row[at]] for row in result.rows if row[at] is not None]
            found += [{str(row.get(name)) for row in rows} for name in filter(None, (table.key, *table.title))]
        elif isinstance(each, Field):
            found.append({str(row[at]) for row in result.rows})
    return found
