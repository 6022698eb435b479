"""What is said in place of a figure that would rest on numbers or dates that read two ways."""

from collections.abc import Iterator

from sponda.lang.voice import Voice
from sponda.query.cells import TwoWayDate, TwoWayNumber
from sponda.query.query import Field, Query, Test, parts
from sponda.query.table import Place, Schema, Table
from sponda.results.analyse import DURATION
from sponda.results.two_ways import ORDERS, date, number
from sponda.tools.toolkit import Toolkit


def two_ways(query: Query, schema: Schema, toolkit: Toolkit, voice: Voice, message: str = "two_way") -> str:
    """The cause and what settles it, or nothing if the query computes on no such column."""
    for table, name in _computed_on(query, schema, toolkit):
        if name not in schema.tables[table].columns or not schema.column(table, name).is_ordered:
            continue
        for text in schema.tables[table].values(name):
            if isinstance(text, TwoWayNumber):
                one, other = (str(number(text, mark)).replace(".", voice.messages["decimal"]) for mark in ".,")
                return voice.tell(f"{message}_number", field=name, text=text, one=one, other=other)
            if isinstance(text, TwoWayDate):
                one, other = (voice.day(day, "long_day") for order in ORDERS if (day := date(text, order)))
                return voice.tell(f"{message}_date", field=name, text=text, one=one, other=other)
    return ""


def _computed_on(query: Query, schema: Schema, toolkit: Toolkit) -> Iterator[Place]:
    """Every column but those that are only shown, which they are as written."""
    shown = [each for each in query.show if isinstance(each, Field) and not (each.grain or query.distinct)]
    figures = [each for each in query.show if each not in shown]
    inner = [each.value for each in parts(query, Test)]
    for field in parts([figures, inner, query.where, query.groups, query.having, query.order], Field):
        yield field.table, field.column
    for field in parts(query, Field):
        tool = toolkit.tools.get(field.table)
        if tool and (field.column == DURATION or (tool.settings.over and not field.column)):
            yield from ((field.table, name) for name in tool.settings.duration or ())
    tool, table = toolkit.tools.get(query.table), schema.tables[query.table]
    if figures and tool and not tool.settings.noun and _is_on_off(table):
        # Starts and time on depend on the order of the rows.
        yield from ((table.name, name) for name in table.columns)


def _is_on_off(table: Table) -> bool:
    changing = [table.values(name) for name, each in table.columns.items() if each.kind != "time"]
    return {frozenset(values) for values in changing if len(values) > 1} == {frozenset((0, 1))}
