import csv
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.errors import SpondaError
from sponda.evaluate.case import Case, Expect, ExpectedCall
from sponda.evaluate.case_file import append_case, read_cases
from sponda.evaluate.typed import to_case

ROOT = Path(__file__).parents[2]
CALL = ExpectedCall(operation="get_fuel", args={"van": "V-1"})


@pytest.fixture
def read(tmp_path):
    def run(content, name="cases.jsonl", notify=print):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_cases(tmp_path / name, notify)

    return run


def test_the_benchmark_format_is_read_unchanged():
    path = ROOT / "benchmarks" / "plant" / "original.jsonl"
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    assert read_cases(path) == [Case(**row) for row in rows]


def test_the_examples_in_the_docs_are_cases(read):
    blocks = dict(
        re.findall(r"```(jsonl|csv)\n(.*?)```", (ROOT / "docs" / "your-api.md").read_text("utf-8"), re.DOTALL)
    )
    assert [read(text, f"cases.{kind}")[0].expect.numbers for kind, text in blocks.items()] == [(4,), (4,)]


def test_a_typed_file_may_have_comments_gaps_and_windows_endings(read):
    line = '{"Question": "fuel?", "tool": "get_fuel", "args": {"van": "V-1"}, "answer": 41.5},'
    (case,) = read(f"\ufeff# fuel\r\n\r\n{line}\r\n")
    assert case == Case(id="line 3", turns=("fuel?",), expect=Expect(calls=(CALL,), numbers=(41.5,)))


def test_an_italian_spreadsheet_with_a_title_is_read(read):
    text = "\ufeffCasi;;;;\r\n;;;;\r\nDomanda;Expected tool;Argomenti;Risposta;Asks\r\n"
    first, second = read(f"{text}a >> b;get_fuel;van=V-1;41,5;FALSO\r\nc;get_fuel;;;VERO\r\n;;;;\r\n", "CASI.CSV")
    assert (first.turns, first.expect) == (("a", "b"), Expect(calls=(CALL,), numbers=(41.5,)))
    assert second.expect == Expect(intent="get_fuel", asks=True)


@pytest.mark.parametrize(
    ("answer", "expect"),
    [
        (0, Expect(numbers=(0,))),
        ("0,125", Expect(numbers=(0.125,))),
        ("1.234,5", Expect(numbers=(1234.5,))),
        ("7E+00", Expect(numbers=(7,))),
        ("2,5075e+02", Expect(numbers=(250.75,))),
        ("1.250E-02", Expect(numbers=(0.0125,))),
        ("(8.5)", Expect(numbers=(-8.5,))),
        ("8,5-", Expect(numbers=(-8.5,))),
        ("9,007,199,254,740,993", Expect(numbers=(9007199254740993,))),
        ("12 345", Expect(numbers=(12345,))),
        ("Ada|A. Rossi; north", Expect(words=(("Ada", "A. Rossi"), ("north",)))),
    ],
)
def test_an_answer_is_a_number_or_words(answer, expect):
    assert to_case({"question": "q", "answer": answer}, "here", "1").expect == expect


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"question": "q"}, "nothing is expected"),
        ({"answer": 4}, "there is no question"),
        ({"question": "q", "tool": "t", "anwser": 4}, "Did you mean answer?"),
        ({"question": "q", "expect": {"nums": [4]}}, "no such key: nums"),
        ({"question": "q", "answer": "1,234"}, "1,234 reads two ways"),
        ({"question": "q", "answer": "9.0072E+15"}, "may have lost digits"),
        ({"question": "q", "answer": "#DIV/0!"}, "not a number"),
        ({"question": "q", "numbers": "4 kWh"}, "not a number"),
        ({"question": "q", "answer": float("nan")}, "nan is not a number"),
        ({"question": "q", "asks": "maybe"}, "neither yes nor no"),
        ({"question": "q", "asks": True, "declines": "yes"}, "either asks or declines"),
        ({"question": "q", "answer": 4, "now": "01/02/2026 14:00"}, "not an ISO time"),
        ({"question": "q", "arguments": "van=V-1"}, "no tool"),
        ({"question": "q", "answer": 4, "version": 2}, "format 2"),
        ({"question": "q" * 5000, "answer": 4}, "at most 4000"),
    ],
)
def test_a_wrong_case_names_its_line_and_cause(read, row, cause):
    with pytest.raises(SpondaError, match=f"cases.jsonl: line 2: .*{re.escape(cause)}"):
        read(f"\n{json.dumps(row)}")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.csv", "no cases"),
        ("{'question': 1}", "a.jsonl", "line 1 is not valid JSON"),
        ('{"a":' * 100_000, "a.jsonl", "line 1 is not valid JSON"),
        ('[{"question": "q"}]', "a.json", "a JSON list"),
        ("question,answer\nperò,4".encode("cp1252"), "a.csv", "not UTF-8"),
        ("ask,answer\nq,4", "a.csv", "no column named question"),
    ],
    ids=range(6),
)
def test_a_wrong_file_names_its_cause(read, content, name, cause):
    with pytest.raises(SpondaError, match=cause):
        read(content, name)


@pytest.mark.parametrize("last", ["Grand total:;;9", "TOTALE (2 casi);;9,5", "In tutto;;9,5", ";;9,5", "Media;;4,75"])
def test_a_total_row_is_ignored_with_a_notice(read, last):
    notices = []
    cases = read(f"question;tool;answer\nTotal fuel;get_fuel;4\nTotal?;;5,5\n{last}\n", "a.csv", notices.append)
    assert [case.expect.numbers for case in cases] == [(4,), (5.5,)]
    assert "is a total" in notices[0]


def test_clocks_in_a_countrys_order_are_read_only_if_one_shows_it(read):
    text = "question,answer,now\na,1,04/03/2026 09:00\n"
    assert [case.now.month for case in read(f"{text}b,2,25/02/2026 14:00\n", "a.csv")] == [3, 2]
    with pytest.raises(SpondaError, match="not an ISO time"):
        read(text, "a.csv")


def test_the_users_own_columns_are_ignored_with_a_notice(read):
    notices = []
    assert len(read("question,answer,owner\nq,4,Ada\n", "a.csv", notices.append)) == 1
    assert notices[0].endswith("ignored: owner.")


def test_a_case_is_added_after_a_last_line_with_no_ending(read, tmp_path):
    (first,) = read('{"question": "q", "answer": 4}')
    added = Case(id="b", turns=("però\u2028sì",), expect=Expect(calls=(CALL,), numbers=(2.0, 3)))
    append_case(tmp_path / "cases.jsonl", added)
    assert read_cases(tmp_path / "cases.jsonl") == [first, added]


@pytest.mark.parametrize("content", ["question,answer\nq,4\n", "print(1)\n", '{"format": "sponda-eval"}\n'])
def test_nothing_is_added_to_another_kind_of_file(tmp_path, content):
    (path := tmp_path / "file").write_text(content)
    with pytest.raises(SpondaError):
        append_case(path, Case(turns=("q",), expect=Expect(asks=True)))
    assert path.read_text() == content


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.text('ab,;"è|', min_size=1), st.integers()), min_size=1), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.mktemp("cases") / "a.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("question", "answer"), *rows])
    assert [(*case.turns, *case.expect.numbers) for case in read_cases(path)] == rows


KEYS = st.sampled_from(["tool", "arguments", "answer", "numbers", "words", "calls", "expect", "now", "asks", "id"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text("01.,;=|{-a "),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_row_is_a_case_or_a_message(row):
    try:
        assert to_case({"question": "q", **row}, "here", "1").expect != Expect()
    except SpondaError as error:
        assert str(error).startswith("here: ")
