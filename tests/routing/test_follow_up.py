import pytest

PRESSURE = "What is the pressure of pump 2?"
WHICH = "What is the pressure of pump 1?"
ALARMS = "How many alarms did Willow Farm have yesterday?"
YESTERDAY = {"start": "2025-03-11T00:00:00", "end": "2025-03-12T00:00:00"}


def calls(answer):
    return [(call.name, call.arguments) for call in answer.trace.calls]


@pytest.mark.parametrize(
    "texts",
    [
        ("How many alarms did Willow Farm have?", "yesterday"),
        ("How many alarms were there yesterday?", "Willow"),
        ("How many alarms were there?", "Willow Farm", "yesterday"),
    ],
)
def test_a_bare_period_or_name_completes_the_question_that_lacked_it(chat, texts):
    assert chat(*texts[:-1]).trace.path == "ask"
    answer = chat(*texts)
    assert calls(answer) == [("list_alarms", {"farm": "F-1", **YESTERDAY})]
    assert "3 alarms" in answer.text


@pytest.mark.parametrize(("reply", "place"), [("the first one", 0), ("the second", 1), ("la seconda", 1)])
def test_an_ordinal_picks_from_the_choices_in_the_order_shown(chat, reply, place):
    shown = sorted(["Willow", "Quarry"], key=chat(WHICH).text.index)
    assert calls(chat(WHICH, reply)) == [("get_pressure", {"device": f"{shown[place][:3].upper()}-PMP-001"})]


@pytest.mark.parametrize(
    ("texts", "device"),
    [
        ((PRESSURE, "and pump 4?"), "QUA-PMP-004"),
        ((PRESSURE, "and 4?"), "QUA-PMP-004"),
        (("Qual è la pressione della pompa 2?", "e la pompa 4?"), "QUA-PMP-004"),
        pytest.param(
            (PRESSURE, "What time is it?", "and pump 4?"), "QUA-PMP-004", id="across a message that needs no tool"
        ),
        pytest.param((WHICH, "at Willow Farm"), "WIL-PMP-001", id="a parent settles our question"),
        pytest.param((PRESSURE, "and pump 1?"), "WIL-PMP-001", id="the namesake under the same parent"),
        pytest.param((PRESSURE, "and pump 1?", "and at Quarry Farm?"), "QUA-PMP-001", id="the namesake elsewhere"),
    ],
)
def test_a_new_name_asks_the_same_of_another_entity(chat, texts, device):
    assert calls(chat(*texts)) == [("get_pressure", {"device": device})]


def test_a_period_moves_the_question_to_the_tool_that_takes_one_and_the_present_to_the_other(chat):
    device = {"device": "WIL-PMP-002"}
    assert calls(chat(PRESSURE, "and yesterday?")) == [("get_pressure_history", device | YESTERDAY)]
    assert calls(chat("What was the pressure of pump 2 yesterday?", "and now?")) == [("get_pressure", device)]


def test_a_relative_period_counts_from_the_one_before(chat):
    (call,) = chat(ALARMS, "and the day before?").trace.calls
    assert call.arguments == {"farm": "F-1", "start": "2025-03-10T00:00:00", "end": YESTERDAY["start"]}


@pytest.mark.parametrize(
    ("filters", "said"), [(["only the leaks"], "2 alarms"), (["only the leaks", "and frost?"], "1 alarm")]
)
def test_a_filter_is_answered_from_the_whole_stored_artifact(chat, filters, said):
    answer = chat(ALARMS, *filters)
    assert answer.trace.calls == ()
    assert said in answer.text


def test_a_whole_new_question_inherits_nothing(chat):
    assert calls(chat(ALARMS, "What is the pressure of pump 4?")) == [("get_pressure", {"device": "QUA-PMP-004"})]


def test_the_present_comes_back_after_a_period(chat):
    assert calls(chat(PRESSURE, "and yesterday?", "and now?")) == [("get_pressure", {"device": "WIL-PMP-002"})]


def test_a_parent_in_one_request_does_not_narrow_the_other(chat):
    answer = chat("What is the pressure of pump 4 and what is the weather forecast for Willow Farm?")
    assert calls(answer) == [("get_pressure", {"device": "QUA-PMP-004"}), ("get_forecast", {"farm": "F-1"})]
    assert "cannot compute" not in answer.text
