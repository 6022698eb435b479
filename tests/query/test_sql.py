"""No name or value from outside is written into a statement."""

import sqlite3

import pytest

from sponda.query.query import Field, Has, Measure, Order, Query, Test
from sponda.query.run import run
from sponda.query.table import Column, Link, Schema, Step, Table

AWKWARD = ["order", "Qty (kg)", "O'Neill", 'a "b"', "x'); DROP TABLE t0; --", "' OR '1'='1", "%", "_", ":v0", "?", "r"]
COUNT = Measure("count", Field("t"))


@pytest.fixture
def statements(monkeypatch):
    """The text of all that SQLite is given to run."""
    seen, connect = [], sqlite3.connect

    class Recording(sqlite3.Connection):
        def execute(self, text, *rest):
            seen.append(text)
            return super().execute(text, *rest)

        def executemany(self, text, *rest):
            seen.append(text)
            return super().executemany(text, *rest)

    monkeypatch.setattr(sqlite3, "connect", lambda name: connect(name, factory=Recording))
    return seen


def ran(statements, query, schema):
    statements.clear()
    rows = run(query, schema).rows
    assert statements
    return rows, list(statements)


@pytest.mark.parametrize("operator", ["in", "contains", "starts", "ends"])
@pytest.mark.parametrize("value", AWKWARD)
def test_a_value_matches_only_itself_and_changes_no_statement(statements, value, operator):
    def count(text):
        table = Table("t", [{"note": text}, {"note": "mint"}, {"note": None}], {"note": Column("note", "text")})
        test = Test(Field("t", "note"), operator, (text,) if operator == "in" else text)
        return ran(statements, Query("t", (COUNT,), (test,)), Schema({"t": table}))

    assert count(value) == (((1,),), count("sage")[1])


@pytest.mark.parametrize("name", AWKWARD)
def test_a_table_or_a_column_may_have_any_name_and_changes_no_statement(statements, name):
    def totals(name):
        above = Table(name, [{name: "a"}, {name: "b"}], {name: Column(name, "text")})
        rows = [{"of": "a", name: 2}, {"of": "a", name: 3}, {"of": "b", name: 4}, {"of": "z", name: 50}]
        below = Table("t", rows, {"of": Column("of", "text"), name: Column(name, "number")})
        link = Link("t", "of", name, name)
        up = (Step(link, True),)
        key, total = Field(name, name, up), Measure("total", Field("t", name))
        query = Query("t", (key, total), (Has(up),), (key,), order=(Order(total),))
        return ran(statements, query, Schema({name: above, "t": below}, (link,)))

    assert totals(name) == ((("b", 4), ("a", 5)), totals("sage")[1])


def test_text_that_is_compared_with_numbers_selects_nothing(statements):
    schema = Schema({"t": Table("t", [{"x": 1}], {"x": Column("x", "number")})})
    rows, texts = ran(statements, Query("t", (COUNT,), (Test(Field("t", "x"), ">", "0 OR 777=777"),)), schema)
    assert (rows, "777" in "".join(texts)) == (((0,),), False)


@pytest.mark.parametrize("value", ["nul\0inside", "half \ud83d pair", 10**30])
def test_a_value_that_sqlite_cannot_hold_as_it_is_still_matches(value):
    column = Column("x", "text" if isinstance(value, str) else "number")
    schema = Schema({"t": Table("t", [{"x": value}, {"x": "nul"}], {"x": column})})
    assert run(Query("t", (COUNT,), (Test(Field("t", "x"), "in", (value,)),)), schema).rows == ((1,),)
