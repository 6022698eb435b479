from datetime import datetime

import pytest

from sponda.planning.pieces import Unfit
from sponda.planning.prompt import Dialect
from sponda.planning.sql_text import parsed
from sponda.query.run import run
from sponda.query.table import Column, Link, Schema, Table

NOW = datetime(2025, 3, 12)


def table(name, kinds, *rows):
    columns = {each: Column(each, kind, (each,), nominal=each.endswith("id")) for each, kind in kinds.items()}
    return Table(name, [dict(zip(kinds, row, strict=True)) for row in rows], columns, (name,), "id", ("name",))


SCHEMA = Schema(
    {
        "farm": table(
            "farm",
            {"id": "number", "name": "text", "acres": "number"},
            *[(1, "Holt", 40), (2, "Lea", 15), (3, "Moor", 90)],
        ),
        "goat": table(
            "goat",
            {"id": "number", "name": "text", "age": "number", "born": "time", "farm_id": "number"},
            (1, "Nan", 3, datetime(2022, 1, 31, 18), 1),
            (2, "Bill", 5, datetime(2020, 5, 2), 1),
            (3, "Kid", 1, datetime(2024, 2, 1), 2),
            (4, "Stray", None, None, None),
        ),
    },
    (Link("goat", "farm_id", "farm", "id"),),
)
DIALECT = Dialect(SCHEMA)
JOIN = "FROM farm JOIN goat ON farm.id = goat.farm_id"


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("Here it is:\n```sql\nselect count(*) from GOAT\n```", [4]),
        ("SELECT name FROM goat WHERE age > 1 AND NOT name = 'nan';", ["Bill"]),
        ("SELECT name FROM goat WHERE age != 3", ["Bill", "Kid", "Stray"]),
        ("SELECT name FROM goat WHERE name LIKE '%i%'", ["Bill", "Kid"]),
        ("SELECT name FROM goat WHERE born BETWEEN '2022-01-01' AND '2022-01-31'", ["Nan"]),
        ("SELECT name FROM goat WHERE age > (SELECT AVG(age) FROM goat)", ["Bill"]),
        ("SELECT name FROM goat ORDER BY age LIMIT 1", ["Kid"]),
        ("SELECT name FROM farm WHERE id NOT IN (SELECT farm_id FROM goat)", ["Moor"]),
        (f"SELECT SUM(acres) {JOIN}", [55]),
        (f"SELECT farm.name {JOIN} GROUP BY farm.name ORDER BY COUNT(*) LIMIT 1", ["Moor"]),
        ("SELECT T1.name FROM goat AS T1 JOIN farm AS T2 ON T1.id = T2.id WHERE T2.name = 'Lea'", ["Kid"]),
        ("SELECT name FROM goat WHERE acres < 20", ["Kid"]),
        ("SELECT COUNT(*) FROM goat; DROP TABLE goat", [4]),
    ],
)
def test_sql_becomes_the_query_that_a_person_would_mean(sql, expected):
    assert [row[0] for row in run(parsed(sql, DIALECT, NOW), SCHEMA).rows] == expected


@pytest.mark.parametrize(
    "sql",
    [
        "",
        "DELETE FROM goat",
        "SELECT 42",
        "SELECT horns FROM goat",
        "SELECT * FROM sqlite_master",
        "SELECT SUM(id) FROM goat",
        "SELECT AVG(name) FROM goat",
        "SELECT random() FROM goat",
        "SELECT name FROM goat LIMIT 2",
        "SELECT name FROM goat WHERE born > 'soon'",
        "SELECT name FROM goat WHERE " + "(" * 900,
    ],
    ids=lambda sql: sql[:45],
)
def test_what_no_query_can_hold_is_unfit(sql):
    with pytest.raises(Unfit):
        parsed(sql, DIALECT, NOW)
