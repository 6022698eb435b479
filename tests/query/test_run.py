"""A query gives what plain Python gives over the same rows."""

import operator
import statistics
from datetime import datetime, timedelta
from functools import cache

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sponda.query.query import All, Difference, Either, Field, Has, Measure, Not, Order, Query, Test
from sponda.query.run import run
from sponda.query.table import Column, Link, Schema, Step, Table

LINK = Link("hives", "yard", "yards", "id")
UP, DOWN = Step(LINK, True), Step(LINK, False)
KINDS = {
    "yards": {"id": "number", "size": "number", "tag": "text"},
    "hives": {"yard": "number", "size": "number", "tag": "text"},
}
WAYS = {"hives": UP, "yards": DOWN}
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
TEXT_TESTS = {"contains": str.__contains__, "starts": str.startswith, "ends": str.endswith}
FIGURES = {"total": sum, "mean": statistics.fmean, "median": statistics.median, "minimum": min, "maximum": max}

# Few values, so that ties, equal keys and empty groups are common.
NUMBERS = st.sampled_from([-2, 0, 1, 2.5, 10])
WORDS = st.sampled_from(["élm", "ÉLM", "ash", "Ash", "wash"])
CELLS = {"size": st.none() | NUMBERS, "tag": st.none() | WORDS}
DATA = st.fixed_dictionaries(
    {
        "yards": st.lists(st.fixed_dictionaries(CELLS), max_size=4).map(
            lambda rows: [row | {"id": at} for at, row in enumerate(rows, 1)]
        ),
        "hives": st.lists(st.fixed_dictionaries(CELLS | {"yard": st.sampled_from([1, 2, 3, 9, None])}), max_size=8),
    }
)
TABLES = st.sampled_from(list(KINDS))
QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck])


def schema_of(data, kinds=KINDS, links=(LINK,)):
    columns = {table: {name: Column(name, kind) for name, kind in own.items()} for table, own in kinds.items()}
    return Schema({name: Table(name, rows, columns[name]) for name, rows in data.items()}, links)


def fields(table, column, *, to_many=True):
    own, step = Field(table, column), WAYS[table]
    return st.sampled_from([own, Field(step.end, column, (step,))] if to_many or step.up else [own])


def comparisons(operands):
    return st.one_of(
        st.builds(Test, operands, st.sampled_from(list(SIGNS)), NUMBERS),
        st.builds(Test, operands, st.just("between"), st.tuples(NUMBERS, NUMBERS)),
        st.builds(Test, operands, st.just("in"), st.lists(NUMBERS, max_size=3).map(tuple)),
        st.builds(Test, operands, st.just("empty")),
    )


def combined(simple):
    def larger(inner):
        pairs = st.tuples(inner, inner)
        return st.builds(Not, inner) | st.builds(All, pairs) | st.builds(Either, pairs)

    return st.recursive(simple, larger, max_leaves=3)


@cache
def conditions(table, depth=1):
    tags, step = fields(table, "tag"), WAYS[table]
    simple = [
        comparisons(fields(table, "size")),
        st.builds(Test, tags, st.just("in"), st.lists(WORDS, min_size=1, max_size=2).map(tuple)),
        st.builds(Test, tags, st.sampled_from(list(TEXT_TESTS)), WORDS),
        st.builds(Test, tags, st.just("empty")),
    ]
    if depth:
        simple.append(st.builds(Has, st.just((step,)), st.none() | conditions(step.end, depth - 1)))
    return combined(st.one_of(simple))


@cache
def measures(table):
    def over(end, path):
        rows, size, tag = (st.just(Field(end, column, path)) for column in ("", "size", "tag"))
        where = st.none() | conditions(end, 0)
        return st.one_of(
            st.builds(Measure, st.sampled_from(list(FIGURES)), size, where),
            st.builds(Measure, st.just("count"), rows, where),
            st.builds(Measure, st.just("distinct"), tag, where),
            st.builds(Measure, st.just("share"), rows, conditions(end, 0)),
        )

    return over(table, ()) | over(WAYS[table].end, (WAYS[table],))


def some(strategy, least=0):
    return st.lists(strategy, min_size=least, max_size=2, unique=True).map(tuple)


def plain(value):
    return value.casefold() if isinstance(value, str) else round(value, 9) if isinstance(value, float) else value


class ByHand:
    """The same meanings as loops over lists. A row is given by its place."""

    def __init__(self, data):
        self.data = data

    def reached(self, places, path):
        hives, yards = self.data["hives"], self.data["yards"]
        pairs = [(h, y) for h, hive in enumerate(hives) for y, yard in enumerate(yards) if hive["yard"] == yard["id"]]
        for step in path:
            places = {y for h, y in pairs if h in places} if step.up else {h for h, y in pairs if y in places}
        return sorted(places)

    def cell(self, field, place):
        return plain(self.data[field.table][place][field.column]) if field.column else place

    def value(self, operand, places):
        if isinstance(operand, Field):
            return next((self.cell(operand, at) for at in self.reached(places, operand.path)), None)
        every = self.reached(places, operand.of.path)
        kept = [at for at in every if not operand.where or self.holds(operand.where, [at])]
        values = [each for at in kept if (each := self.cell(operand.of, at)) is not None]
        if operand.function == "share":
            return plain(100 * len(kept) / len(every)) if every else None
        if operand.function in ("count", "distinct"):
            return len(values if operand.function == "count" else set(values))
        return plain(FIGURES[operand.function](values)) if values else None

    def holds(self, condition, places):
        match condition:
            case Not(inner):
                return not self.holds(inner, places)
            case All(inner):
                return all(self.holds(each, places) for each in inner)
            case Either(inner):
                return any(self.holds(each, places) for each in inner)
            case Has(path, where):
                return any(not where or self.holds(where, [at]) for at in self.reached(places, path))
            case Test(Field(path=path) as field) if DOWN in path:
                return any(self.passes(self.cell(field, at), condition) for at in self.reached(places, path))
        return self.passes(self.value(condition.operand, places), condition)

    def passes(self, value, test):
        if value is None or test.operator == "empty":
            return value is None and test.operator == "empty"
        if test.operator == "in":
            return value in map(plain, test.value)
        if test.operator == "between":
            return test.value[0] <= value <= test.value[1]
        return (SIGNS | TEXT_TESTS)[test.operator](value, plain(test.value))

    def selected(self, table, where):
        return [at for at in range(len(self.data[table])) if self.holds(All(where), [at])]


def ranked(rows, descending, top):
    """By the last cell. What ties with the last one kept is kept too."""
    known = sorted((row for row in rows if row[-1] is not None), key=lambda row: row[-1], reverse=descending)
    if not top:
        return known + [row for row in rows if row[-1] is None]
    return [row for row in known if row[-1] in [each[-1] for each in known[:top]]]


def result(query, data):
    return [tuple(map(plain, row)) for row in run(query, schema_of(data)).rows]


@QUICK
@given(DATA, TABLES, st.data())
def test_conditions_select_the_rows_that_plain_python_selects(data, table, draw):
    where = draw.draw(some(conditions(table) | comparisons(measures(table)), 1))
    assert result(Query(table, where=where), data) == [(at,) for at in ByHand(data).selected(table, where)]


@QUICK
@given(DATA, TABLES, st.data())
def test_measures_give_the_figures_that_plain_python_gives(data, table, draw):
    show, where = draw.draw(some(measures(table), 1)), draw.draw(some(conditions(table)))
    hand = ByHand(data)
    expected = tuple(hand.value(each, hand.selected(table, where)) for each in show)
    assert result(Query(table, show, where), data) == [expected]


@QUICK
@given(DATA, TABLES, st.booleans(), st.none() | st.integers(1, 3), st.data())
def test_rows_are_ranked_as_plain_python_ranks_them(data, table, descending, top, draw):
    by, where = draw.draw(fields(table, "size", to_many=False) | measures(table)), draw.draw(some(conditions(table)))
    hand = ByHand(data)
    expected = ranked([(at, hand.value(by, [at])) for at in hand.selected(table, where)], descending, top)
    assert result(Query(table, where=where, order=(Order(by, descending),), top=top), data) == expected


@QUICK
@given(DATA, TABLES, st.booleans(), st.none() | st.integers(1, 3), st.data())
def test_groups_are_those_that_plain_python_makes(data, table, descending, top, draw):
    keys = draw.draw(some(fields(table, "tag", to_many=False) | fields(table, "size", to_many=False), 1))
    figure = draw.draw(measures(table))
    where, having = (
        draw.draw(st.just(()) | st.tuples(each)) for each in (conditions(table), combined(comparisons(measures(table))))
    )
    hand, groups = ByHand(data), {}
    for at in hand.selected(table, where):
        groups.setdefault(tuple(hand.value(each, [at]) for each in keys), []).append(at)
    rows = [(*key, hand.value(figure, places)) for key, places in groups.items() if hand.holds(All(having), places)]
    expected = ranked(rows, descending, top)
    found = result(Query(table, (*keys, figure), where, keys, having, (Order(figure, descending),), top), data)
    assert (set(found), [row[-1] for row in found]) == (set(expected), [row[-1] for row in expected])


def one_table(kinds, *rows):
    return schema_of({"t": [dict(zip(kinds, row, strict=True)) for row in rows]}, {"t": kinds}, ())


def test_totals_that_differ_only_by_rounding_tie():
    schema = one_table({"who": "text", "x": "number"}, ("a", 0.1), ("a", 0.2), ("b", 0.3), ("c", 0.25))
    who, total = Field("t", "who"), Measure("total", Field("t", "x"))
    found = run(Query("t", groups=(who,), order=(Order(total, True),), top=1), schema)
    assert {row[0] for row in found.rows} == {"a", "b"}


def test_a_second_order_breaks_the_ties_of_the_first():
    schema = one_table({"x": "number", "y": "number"}, (5, 9), (5, 2), (1, 0))
    order = (Order(Field("t", "x"), True), Order(Field("t", "y")))
    assert run(Query("t", order=order, top=1), schema).rows == ((1, 5, 2),)


def test_a_weighted_mean_ignores_the_weight_of_an_empty_value():
    schema = one_table({"x": "number", "n": "number"}, (10, 3), (20, 1), (None, 50))
    assert run(Query("t", (Measure("mean", Field("t", "x"), weight="n"),)), schema).rows == ((12.5,),)


def test_a_condition_may_compare_with_another_querys_result():
    schema, x = one_table({"x": "number"}, (1,), (2,), (9,), (None,)), Field("t", "x")
    above = Test(x, ">", Query("t", (Measure("mean", x),)))
    assert run(Query("t", (x,), (above,)), schema).rows == ((9,),)


def test_times_group_by_month_and_differ_by_a_length():
    days = datetime(2024, 1, 31, 23), datetime(2024, 2, 1), datetime(2024, 2, 29, 23)
    schema, at = one_table({"at": "time"}, *zip(days)), Field("t", "at")
    month, count = Field("t", "at", grain="month"), Measure("count", Field("t"))
    by_month = run(Query("t", (month, count), groups=(month,)), schema)
    assert by_month.rows == ((datetime(2024, 1, 1), 1), (datetime(2024, 2, 1), 2))
    spread = Difference(Measure("maximum", at), Measure("minimum", at))
    assert run(Query("t", (spread,)), schema).rows == ((timedelta(days=29),),)


def test_a_link_holds_between_a_number_and_the_same_number_as_text():
    data = {"yards": [{"id": 1}, {"id": 2}], "hives": [{"yard": "2"}]}
    assert result(Query("yards", where=(Has((DOWN,)),)), data) == [(1,)]


@pytest.fixture
def long_query():
    data = {"yards": [{"id": at} for at in range(50)], "hives": [{"yard": at % 50} for at in range(20_000)]}
    return Query("hives", (Measure("count", Field("hives")),), (Has((UP,)),)), schema_of(data)


def test_a_query_stops_at_its_deadline(long_query):
    asked = []

    def alive():
        asked.append(True)
        return len(asked) < 2

    assert run(*long_query).rows == ((20_000,),)
    with pytest.raises(TimeoutError):
        run(*long_query, alive)


def test_a_query_within_a_condition_stops_at_the_deadline_too(long_query):
    inner, schema = long_query
    with pytest.raises(TimeoutError):
        run(Query("yards", where=(Test(Field("yards", "id"), "<", inner),)), schema, lambda: False)
