import json
from collections import Counter
from xml.etree import ElementTree

import pytest
from peers import store
from peers.chart import chart
from peers.endpoint import as_message, as_request
from peers.report import figures, table
from peers.sampling import balanced
from plant import case_file

SETTINGS = {"model": "small", "set": "original", "limit": 300, "cores": 2}


def row(contestant, question, seconds=1, tokens=0, faults=()):
    measured = {"seconds": seconds, "usage": {"prompt_tokens": tokens}, "memory": 10**9, "faults": list(faults)}
    return {"contestant": contestant, "id": question, "answer": "4", "asked": False, **measured}


def test_every_prefix_of_the_sample_is_spread_like_the_whole():
    cases = [json.loads(line) for line in case_file("original").read_bytes().splitlines()]
    order = balanced(cases)
    assert order == balanced(cases[::-1]) and len({case["id"] for case in order}) == len(cases)
    for key, slack in (("kind", 1), ("lang", 2)):
        for size in range(1, len(cases)):
            taken = Counter(case[key] for case in order[:size])
            for value, count in Counter(case[key] for case in cases).items():
                assert abs(taken[value] - count * size / len(cases)) <= slack


def test_the_report_covers_only_questions_that_all_have_finished():
    rows = [row("sponda", "a", 2, 50), row("langchain", "a", 60, 5000, ["number"]), row("forge", "a", 90, 100)]
    results = figures([*rows, row("sponda", "b")])
    assert [(each.right.count, each.right.total) for each in results] == [(1, 1), (0, 1), (1, 1)]
    assert "| 30× | 100× |" in table(SETTINGS | {"versions": {}}, results)
    assert "LangChain + forge" in ElementTree.fromstring(chart("a < b", results)).itertext()


def test_a_run_goes_on_after_half_a_row_but_not_under_other_settings(tmp_path):
    store.resume(tmp_path, SETTINGS, {})
    store.append(tmp_path, {"id": "a"})
    with (tmp_path / "results.jsonl").open("a") as file:
        file.write('{"id": ')
    assert store.resume(tmp_path, SETTINGS, {"forge": "1"}) == [{"id": "a"}]
    store.append(tmp_path, {"id": "b"})
    assert store.read(tmp_path)[1] == [{"id": "a"}, {"id": "b"}]
    with pytest.raises(SystemExit, match="model small"):
        store.resume(tmp_path, SETTINGS | {"model": "large"}, {})


def test_the_endpoint_reads_a_call_and_shows_it_to_the_model_as_written():
    written = '<tool_call>[{"name": "add", "arguments": {"a": 1}}]</tool_call>'
    messages = [as_message(written), {"role": "tool", "content": "2"}]
    assert messages[0]["tool_calls"][0]["function"] == {"name": "add", "arguments": '{"a": 1}'}
    system, call, result = as_request({"messages": messages, "tools": [{"name": "add"}]}).messages
    assert '<tools>[{"name": "add"}]</tools>' in system.content
    assert (call.content, result.content) == (written, "<tool_response>2</tool_response>")


def test_the_endpoint_writes_a_schema_in_the_order_that_the_model_knows():
    tool = {"parameters": {"properties": {"a": {"title": "A", "type": "string"}}, "type": "object"}}
    (system,) = as_request({"messages": [], "tools": [tool]}).messages
    assert '{"type": "object", "properties": {"a": {"type": "string", "title": "A"}}}' in system.content


def test_the_endpoint_repairs_nothing():
    broken = "<tool_call>[{'name': 'add', 'arguments': {}}]</tool_call>"
    assert as_message(broken) == {"role": "assistant", "content": broken}
    assert as_message("<tool_call>[]</tool_call>") == {"role": "assistant", "content": ""}
