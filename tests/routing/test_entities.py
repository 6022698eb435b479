import pytest


def devices(answer):
    return [call.arguments["device"] for call in answer.trace.calls]


@pytest.mark.parametrize(
    ("said", "code"),
    [
        pytest.param("the ORCHARD sprinkler", "WIL-SPR-010", id="name"),
        pytest.param("the sprinkler", "WIL-SPR-010", id="one word of the name"),
        pytest.param("the rainmaker", "WIL-SPR-010", id="synonym"),
        pytest.param("the orchrad sprinkelr", "WIL-SPR-010", id="near spelling"),
        pytest.param("QUA-PMP-001", "QUA-PMP-001", id="code"),
        pytest.param("qua_pmp_1", "QUA-PMP-001", id="code written loosely"),
        pytest.param("PMP-4", "QUA-PMP-004", id="part of a code"),
        pytest.param("pump number 4", "QUA-PMP-004", id="number"),
        pytest.param("pump two", "WIL-PMP-002", id="number in words"),
        pytest.param("device 10", "WIL-SPR-010", id="label and number"),
        pytest.param("pump 1 at Willow Farm", "WIL-PMP-001", id="parent after"),
        pytest.param("Quarry Farm's pump 1", "QUA-PMP-001", id="parent before"),
    ],
)
def test_the_tool_gets_the_code_however_the_entity_is_named(chat, said, code):
    assert devices(chat(f"What is the pressure of {said}?")) == [code]


@pytest.mark.parametrize(
    ("said", "codes"),
    [
        ("pumps 2 and 4", ["WIL-PMP-002", "QUA-PMP-004"]),
        ("the pumps at Quarry Farm", ["QUA-PMP-001", "QUA-PMP-004"]),
        ("pump 1 at Willow Farm and Quarry Farm", ["WIL-PMP-001", "QUA-PMP-001"]),
    ],
)
def test_a_list_or_a_plural_makes_a_call_for_each_entity(chat, said, codes):
    assert devices(chat(f"What is the pressure of {said}?")) == codes


def test_a_child_stands_for_its_parent_where_the_tool_takes_the_parent(chat):
    (call,) = chat("What is the weather forecast for pump 4?").trace.calls
    assert call.arguments == {"farm": "F-2"}


@pytest.mark.parametrize(
    ("said", "offered"),
    [
        pytest.param("pump 1", ["Pump 1 (Willow Farm)", "Pump 1 (Quarry Farm)"], id="ambiguous"),
        pytest.param("pump 7", ["pump 7", "Pump 2", "Pump 4"], id="unknown number"),
        pytest.param("WIL-SPR-011", ["WIL-SPR-011", "Orchard Sprinkler"], id="unknown code"),
        pytest.param("pump 2 at Quarry Farm", ["Quarry Farm", "Pump 4"], id="under another parent"),
    ],
)
def test_an_unclear_name_runs_nothing_and_gets_the_nearest_names(chat, said, offered):
    answer = chat(f"What is the pressure of {said}?")
    assert (answer.trace.path, answer.trace.calls) == ("ask", ())
    assert [name for name in offered if name not in answer.text] == []
