"""Where code cannot compose a question the model writes SQL, which stands only if it passes the check."""

import math

import pytest

from sponda import SpondaError
from sponda.models import Reply

QUESTION = "Cost of repairs, the sum, when not open and when over 40"
GOOD = "SELECT SUM(cost) FROM repairs WHERE status != 'open' AND cost > 40;"


def test_sql_that_says_all_that_the_question_does_is_answered(agent, workshop, figures):
    assert figures(agent(workshop, GOOD).ask(QUESTION), "planned") == [40, 320]


def test_a_question_is_planned_once_for_everyone_and_run_on_the_rows_of_the_day(agent, workshop, repairs, figures):
    asked = agent(workshop, GOOD)
    asked.ask(QUESTION)
    repairs[2]["cost"] += 5
    again = asked.ask(QUESTION)
    assert (figures(again, "planned"), len(agent.model.requests), again.trace.usage.prompt_tokens) == ([40, 325], 1, 0)


def test_the_model_is_shown_the_columns_under_a_grammar_and_no_rows(agent, workshop):
    agent(workshop, GOOD).ask(QUESTION)
    [request] = agent.model.requests
    prompt = " ".join(each.content for each in request.messages)
    assert ("mechanic_id" in prompt, '"mechanic_id"' in request.grammar, "Dahlia" in prompt) == (True, True, False)


def test_the_model_may_give_an_unknown_word_a_meaning_that_is_like_it(agent, workshop, figures):
    asked = agent(workshop, "SELECT SUM(cost) FROM repairs WHERE status != 'open';")
    assert figures(asked.ask("What is the total bill of the repairs that are not open?"), "planned") == [355]


def test_the_model_may_not_give_it_just_any_meaning(agent, workshop):
    answer = agent(workshop, "SELECT SUM(cost) FROM repairs;").ask("What is the total altitude of the repairs?")
    assert (answer.trace.path in ("ask", "decline"), answer.sections) == (True, ())


FAULTS = {
    "an invented value": GOOD.replace(";", " AND part = 'wheel';"),
    "an invented limit": GOOD.replace(";", " AND cost < 200;"),
    "an invented date": GOOD.replace(";", " AND date > '2025-03-01';"),
    "an invented link": GOOD.replace(";", " AND mechanic_id IN (SELECT id FROM mechanics WHERE wage > 20);"),
    "a lost number": GOOD.replace(" AND cost > 40", ""),
    "another number": GOOD.replace("40", "400"),
    "a turned comparison": GOOD.replace(">", "<"),
    "a lost value": GOOD.replace("status != 'open' AND ", ""),
    "or for and": GOOD.replace("AND", "OR"),
    "another measure": GOOD.replace("SUM", "AVG"),
    "an unknown column": GOOD.replace("cost", "fee"),
    "an unknown table": GOOD.replace("repairs", "jobs"),
    "a write": "DELETE FROM repairs;",
    "a figure of its own": "The total is 999.",
    "nothing": "",
    "an unfinished reply": Reply(GOOD, cut_off=True),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_plan_gives_no_figure(agent, workshop, fault):
    answer = agent(workshop, *[FAULTS[fault]] * 2).ask(QUESTION)
    assert agent.model.requests
    assert (answer.trace.path in ("ask", "decline"), answer.sections) == (True, ()), answer.text
    assert "999" not in answer.text


def test_a_model_that_dies_gives_its_error_and_the_conversation_goes_on(agent, workshop, figures):
    chat = agent(workshop, SpondaError("The model server is down.")).conversation()
    answer = chat.ask(QUESTION)
    assert (answer.failed, "down" in answer.text, any(map(str.isdigit, answer.text))) == (True, True, False)
    assert figures(chat.ask("How many repairs are open?")) == [3]


def test_a_plan_that_the_model_doubts_runs_only_once_the_user_agrees(agent, workshop, figures):
    doubtful = Reply(GOOD, logprobs=(("SUM", {"SUM": math.log(0.0001)}),))
    chat = agent(workshop, doubtful, doubtful).conversation()
    asked = chat.ask(QUESTION)
    assert (asked.trace.path, len(asked.choices), "320" in asked.text) == ("ask", 1, False)
    assert figures(chat.ask("yes"), "planned")[-1] == 320


def test_code_edits_the_models_plan_for_a_follow_up(agent, workshop, figures):
    chat = agent(workshop, GOOD).conversation()
    chat.ask(QUESTION)
    assert figures(chat.ask("only the wheel ones"))[-1] == 210


def test_a_replica_asks_the_model_again_for_the_plan_that_a_follow_up_edits(agent, workshop):
    first = agent(workshop, GOOD).conversation()
    first.ask(QUESTION)
    answer = agent(workshop, GOOD).conversation(first.history).ask("only the chain ones")
    assert ("48" in answer.text, "83" in answer.text) == (True, False), answer.text
