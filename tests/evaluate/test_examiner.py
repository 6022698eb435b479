import asyncio

import pytest

from sponda import Toolkit
from sponda.answers.answer import Answer, Section, Trace
from sponda.evaluate.examiner import Examiner
from sponda.evaluate.saving import case_of
from sponda.evaluate.scores import summarise
from sponda.evaluate.typed import to_case
from sponda.models import ScriptedModel

TRIPS = "How many trips did Blue Transit make yesterday?"
NO_PERIOD = "How many trips did Blue Transit make?"
NO_DATA = "How many invoices are not zorblax?"


@pytest.fixture
def run(fleet, now):
    def examine(question, toolkit=fleet, script=(), **expect):
        case = to_case({"question": question, **expect}, "case", "1") if expect else question
        return asyncio.run(Examiner(toolkit, ScriptedModel(script)).run(case, now))

    return examine


def test_a_right_answer_has_no_stage(run):
    outcome = run(TRIPS, tool="get_trips", arguments="van=V-1; start=2025-03-11", answer=3)
    assert (outcome.faults, outcome.routed, outcome.stage) == ((), True, "")


def test_a_case_has_its_own_clock(run):
    assert run(TRIPS, tool="get_trips", arguments="start=2024-06-30", now="2024-07-01T09:00").right


def test_the_last_turn_of_a_conversation_is_judged(run):
    assert run([NO_PERIOD, "yesterday"], tool="get_trips", answer=3).right


@pytest.mark.parametrize(
    ("question", "expect", "stage"),
    [
        (TRIPS, {"tool": "get_fuel"}, "route"),
        (TRIPS, {"no_calls": True}, "route"),
        (TRIPS, {"tool": "get_trips", "arguments": "van=V-2", "answer": 9}, "entity"),
        (TRIPS, {"tool": "get_trips", "arguments": "start=2025-03-01"}, "period"),
        (TRIPS, {"tool": "get_trips", "answer": 9}, "answer"),
        (TRIPS, {"asks": True}, "asking"),
        (NO_PERIOD, {"tool": "get_trips"}, "period"),
    ],
)
def test_a_failure_names_the_first_stage_that_went_wrong(run, question, expect, stage):
    outcome = run(question, **expect)
    assert (outcome.right, outcome.stage, outcome.asked) == (False, stage, question == NO_PERIOD)


@pytest.fixture
def books():
    def list_invoices():
        """List the invoices."""
        return [{"id": at, "net_amount": 10 * at, "tax": at} for at in (1, 2, 3)]

    return Toolkit([list_invoices])


def test_an_expected_decline_is_right_and_can_be_saved(run, agent, books, now):
    case = case_of([NO_DATA], agent(books, "no").ask(NO_DATA), now)
    assert case.expect.declines and run(case, books, ["no"]).right
    assert run(NO_DATA, books, ["no"], declines=True, no_calls=True).right


def test_a_decline_meets_a_case_that_only_forbids_calls(run, books):
    assert run(NO_DATA, books, ["no"], no_calls=True).right


def test_an_unexpected_decline_counts_as_asking(run, books):
    outcome = run(NO_DATA, books, ["no"], answer=3)
    assert (outcome.right, outcome.cause) == (False, "declined where it should have answered")
    assert summarise([outcome]).wrong_without_asking.count == 0


@pytest.mark.parametrize(("question", "did"), [(TRIPS, "answered"), (NO_PERIOD, "asked")])
def test_neither_an_answer_nor_a_question_is_a_decline(run, question, did):
    outcome = run(question, declines=True)
    assert (outcome.faults, outcome.cause) == (("did not decline",), f"{did} where it should have declined")


def test_a_failing_tool_is_not_right_even_though_it_was_called(run):
    def get_fuel():
        """Current fuel level."""
        raise ValueError("no sensor")

    outcome = run("What is the current fuel level?", Toolkit([get_fuel]), tool="get_fuel")
    assert (outcome.right, outcome.stage) == (False, "tool")


def test_an_error_in_a_turn_fails_only_that_case(run):
    outcome = run("What is a catalytic converter?", script=[KeyError("oops")], tool="chat")
    assert (outcome.stage, outcome.cause) == ("error", "KeyError: 'oops'")


def test_the_number_in_a_catalogues_name_is_not_the_answer(run, fleet):
    fleet.catalogue("van", [{"code": "V-1", "name": "Transit 7"}, {"code": "V-2", "name": "Red Ducato"}])
    outcome = run("How many trips did V-1 make yesterday?", answer=7)
    assert "Transit 7" in outcome.answer and outcome.faults == ("number missing: 7",)


def test_a_write_is_judged_and_never_run(run, ran):
    script = [{"name": "book_service", "arguments": {}}]
    outcome = run("Book Blue Transit into the garage tomorrow", script=script, tool="book_service", args="van=V-1")
    assert outcome.right and ran == []


@pytest.mark.parametrize(
    ("question", "numbers"),
    [(TRIPS, (3,)), ("Qual è il livello di carburante del Red Ducato?", (41.5,)), (NO_PERIOD, ())],
)
def test_a_saved_turn_expects_what_it_did_and_passes(run, agent, fleet, now, question, numbers):
    case = case_of([question], agent(fleet).ask(question), now)
    assert case.expect.numbers == numbers and case.expect.asks == (question == NO_PERIOD)
    assert run(case).right


def test_a_saved_turn_leaves_out_the_numbers_of_dates_and_names(now):
    text = "Room 2, yesterday: maximum 4.83 (24 February 2025 13:00, Probe 7)."
    answer = Answer(text, Trace("report", "direct"), "en", sections=(Section(text, text),))
    assert case_of(["highest?"], answer, now).expect.numbers == (4.83,)
