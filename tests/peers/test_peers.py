import asyncio
import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from peers import store
from peers.contestants import run_database
from peers.report import finished, table
from peers.sampling import balanced
from questions.build import build

SETTINGS = {"model": "small", "limit": 120, "cores": 2}
CASE = {
    "id": "a",
    "turns": ["Which boat is longest?"],
    "sql": "SELECT name FROM boat ORDER BY length DESC LIMIT 1",
    "expect": {"rows": [["Petrel"]], "ordered": False},
}


class Scripted(GenericFakeChatModel):
    def bind_tools(self, tools, **settings):
        return self


@pytest.fixture
def put(tmp_path):
    with closing(sqlite3.connect(database := tmp_path / "harbour.sqlite")) as db:
        db.executescript(
            "CREATE TABLE _labels (table_name, column_name, label);"
            "CREATE TABLE boat (id INTEGER PRIMARY KEY, name TEXT, length REAL);"
            "INSERT INTO boat VALUES (1, 'Tern', 7.5), (2, 'Petrel', 12)"
        )

    async def rows(name, replies):
        model = Scripted(messages=iter(["warm", *replies]))
        return [row async for row in run_database(database, [(CASE, name)], tmp_path, lambda: model, 60)]

    return lambda name, *replies: asyncio.run(rows(name, replies))[0]


@pytest.mark.parametrize(
    ("queries", "verdict"),
    [
        (["SELECT nome FROM boat", f"```sql\n{CASE['sql']};\n```"], "right"),
        (["SELECT name FROM boat"], "wrong"),
        (["SELECT name FROM boat WHERE id = 9"], "asked"),
        (["DELETE FROM boat"] * 3, "asked"),
    ],
)
def test_the_sql_agent_retries_an_error_and_holds_back_what_found_nothing(put, queries, verdict):
    row = put("sql", *queries)
    assert (row["verdict"], len(row["calls"])) == (verdict, len(queries))


def test_the_langchain_agent_calls_the_api_and_is_judged_by_its_last_words(put):
    call = AIMessage("", tool_calls=[{"id": "1", "name": "list_boat", "args": {}}])
    row = put("langchain", call, "It is Petrel.")
    assert (row["verdict"], row["calls"]) == ("right", ["list_boat({})"])


def test_every_prefix_of_the_sample_is_spread_like_the_whole(tmp_path):
    build(tmp_path)
    cases = [json.loads(line) for line in (tmp_path / "cases.jsonl").read_bytes().splitlines()][::5]
    order = balanced(cases)
    assert order == balanced(cases[::-1]) and len({case["id"] for case in order}) == len(cases)
    for key, slack in (("level", 1), ("lang", 3)):
        for size in range(1, len(cases)):
            taken = Counter(case[key] for case in order[:size])
            for value, count in Counter(case[key] for case in cases).items():
                assert abs(taken[value] - count * size / len(cases)) <= slack


def test_the_report_covers_only_questions_that_all_have_finished():
    def row(contestant, question, verdict, seconds):
        return {"contestant": contestant, "id": question, "verdict": verdict, "seconds": seconds, "tokens": 50}

    results = finished([row("sponda", "a", "right", 2), row("sql", "a", "wrong", 60), row("sponda", "b", "wrong", 9)])
    report = table(SETTINGS | {"versions": {}}, results)
    assert "| Sponda | 1 (21% to 100%) | 0 (0% to 79%) | 0 (0% to 79%) | 0 | 2 | 2 | 50 |" in report
    assert "| 1 (21% to 100%) | 0 | 60 | 60 | 50 |" in report


def test_a_run_goes_on_after_half_a_row_but_not_under_other_settings(tmp_path):
    store.resume(tmp_path, SETTINGS, {})
    store.append(tmp_path, {"id": "a"})
    with (tmp_path / "results.jsonl").open("a") as file:
        file.write('{"id": ')
    assert store.resume(tmp_path, SETTINGS, {"langchain": "1"}) == [{"id": "a"}]
    store.append(tmp_path, {"id": "b"})
    assert store.read(tmp_path)[1] == [{"id": "a"}, {"id": "b"}]
    with pytest.raises(SystemExit, match="model small"):
        store.resume(tmp_path, SETTINGS | {"model": "large"}, {})
