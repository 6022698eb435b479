import pytest


@pytest.mark.parametrize(
    ("text", "tool"),
    [
        ("Pressure of pump 4", "get_pressure"),
        ("Pressure of pump 4 right now", "get_pressure"),
        ("Pressure of pump 4 on 3 March", "get_pressure_history"),
    ],
)
def test_of_two_like_tools_the_one_whose_parameters_fit_is_chosen(farms, text, tool):
    assert farms.route(text).tools == (tool,)


@pytest.mark.parametrize("text", ["What's the weather like at Quarry Farm?", "Che tempo farà a Quarry Farm?"])
def test_a_description_alone_draws_a_paraphrase_in_either_language(farms, text):
    assert farms.route(text).intent == "get_forecast"


def test_an_example_teaches_a_wording_that_the_description_lacks(farms):
    assert farms.route("Will the next bill hurt much?").intent == "get_tariff"


def test_a_sentence_with_two_requests_calls_both_tools(chat):
    answer = chat("What is the pressure of pump 4 and what is the weather forecast for Quarry Farm?")
    calls = [(call.name, call.arguments) for call in answer.trace.calls]
    assert calls == [("get_pressure", {"device": "QUA-PMP-004"}), ("get_forecast", {"farm": "F-2"})]


@pytest.mark.parametrize(
    "text",
    ["Hello there!", "Grazie mille", "What can you do?", "Who painted the Mona Lisa?", "Explain how a pump works"],
)
def test_talk_opens_no_tool(farms, text):
    route = farms.route(text)
    assert (route.intent, route.tools) == ("chat", ())


def test_an_order_is_not_taken_for_a_question_where_no_tool_writes(farms):
    assert farms.route("Switch off pump 4").tools == ()


@pytest.mark.parametrize(("text", "said"), [("What's the date today?", "12 March 2025"), ("Che ore sono?", "10:00")])
def test_the_clock_answers_with_no_tool(chat, text, said):
    answer = chat(text)
    assert said in answer.text
    assert answer.trace.calls == ()
