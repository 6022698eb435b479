import asyncio
from dataclasses import replace
from datetime import date, datetime

import pytest

from sponda import Agent, SpondaError, Toolkit, tool
from sponda.guards import GUARDS, Ask, Block, Heal
from sponda.guards.limit import MOST_BLOCKS
from sponda.models import ContextOverflow
from sponda.results import STEPS
from sponda.tools.tool import Call

TRIPS = "How many trips did Blue Transit make yesterday?"
FUEL = "What is the fuel level of Red Ducato?"
BOOK = "Book Blue Transit into the garage tomorrow"
ORDERS = "How many orders does Ada Rossi have?"
POLICY = "Show the returns policy"
EXPLAIN = "Can you explain how photosynthesis works?"
DONE = ("answer", {})


def without(names, name):
    return [each for each in names if each != name]


def test_a_certain_question_is_answered_with_no_model_and_repeats_what_was_understood(agent, fleet, ran):
    answer = agent(fleet).ask(TRIPS)
    assert (answer.text, answer.trace.path) == ("Blue Transit, 11 March 2025: 3 trips.", "direct")
    assert ran == [("V-1", datetime(2025, 3, 11), datetime(2025, 3, 12))]
    assert answer.artifacts[0].data[1]["km"] is None


def test_async_questions_may_run_together_and_the_blocking_form_works_inside_a_loop(agent, fleet):
    made = agent(fleet)

    async def three():
        return [*await asyncio.gather(made.aask(TRIPS), made.aask(FUEL)), made.ask(FUEL)]

    assert [answer.trace.intent for answer in asyncio.run(three())] == ["get_trips", "get_fuel", "get_fuel"]


def test_routing_runs_no_tool(agent, fleet, ran):
    assert (agent(fleet).route(FUEL).tools, ran) == (("get_fuel",), [])


def test_two_entities_make_two_calls(agent, fleet, ran):
    agent(fleet).ask("What is the fuel level of Red Ducato and Blue Transit?")
    assert ran == ["V-2", "V-1"]


def test_an_unknown_name_gets_the_nearest_valid_ones(agent, fleet, ran):
    answer = agent(fleet).ask("What is the fuel level of V-9?")
    assert (answer.trace.path, ran) == ("ask", [])
    assert "Red Ducato" in answer.text


def test_no_rows_count_as_zero_with_what_was_asked(agent, fleet):
    async def nothing(_):
        return []

    fleet.tools["get_trips"] = replace(fleet.tools["get_trips"], run=nothing)
    assert agent(fleet).ask(TRIPS).text == "Blue Transit, 11 March 2025: 0 trips."


@pytest.mark.parametrize(("split", "calls", "said"), [(False, 1, "at most 3 days"), (True, 3, "9 trips")])
def test_a_long_period_is_clamped_or_else_split_and_merged(agent, fleet, ran, split, calls, said):
    fleet.configure("get_trips", window="P3D", split=split)
    assert said in agent(fleet).ask("How many trips did Blue Transit make from 1 to 9 March?").text
    assert len(ran) == calls


@pytest.mark.parametrize(("text", "cause"), [(" \n", "empty"), ("a" * 4001, "the limit is 4000")], ids=["none", "long"])
def test_an_empty_or_oversized_message_is_refused(agent, fleet, text, cause):
    with pytest.raises(SpondaError, match=cause):
        agent(fleet).ask(text)


class TestTheLoop:
    def test_an_identifier_is_looked_up_and_then_used(self, agent, shop, ran):
        script = [("find_customer", {"name": "Ada Rossi"}), ("list_orders", {"customer_id": "C-17"}), DONE]
        answer = agent(shop, *script).ask(ORDERS)
        assert ran == ["Ada Rossi", "C-17"]
        assert "customer_id: C-17" in agent.model.requests[1].messages[-1].content
        assert "2 results" in answer.text
        assert answer.trace.usage.prompt_tokens > 0

    def test_the_model_sees_only_the_routed_tools(self, agent, shop):
        agent(shop, DONE).ask(ORDERS)
        assert "returns_policy" not in repr(agent.model.requests[0])

    def test_a_blocked_call_is_explained_to_the_model_until_blocks_end_the_turn(self, agent, shop, ran):
        agent(shop, *[("list_orders", {"customer_id": "C-99"})] * MOST_BLOCKS).ask(ORDERS)
        assert ran == []
        assert "Look it up first" in agent.model.requests[1].messages[-1].content

    @pytest.mark.parametrize("reply", ["not json", "[]", '{"name": "list_orders", "arguments": "x"}'])
    def test_a_reply_that_is_no_call_runs_nothing(self, agent, shop, ran, reply):
        assert agent(shop, reply, reply, reply).ask(ORDERS).artifacts == ()
        assert ran == []

    def test_a_failing_model_gets_its_message(self, agent, shop):
        answer = agent(shop, SpondaError("The model file is missing.")).ask(ORDERS)
        assert (answer.text, answer.failed) == ("The model file is missing.", True)

    @pytest.mark.parametrize("first", [" ", ContextOverflow("too long")])
    def test_an_empty_reply_gets_one_retry_with_less_content(self, agent, shop, first):
        assert agent(shop, first, "Within 30 days.").ask(POLICY).text.startswith("Within 30 days.")
        longer, shorter = (len(request.messages[-1].content) for request in agent.model.requests)
        assert shorter < longer

    def test_after_two_empty_replies_the_result_speaks_for_itself(self, agent, shop):
        assert "within 30 days" in agent(shop, "", "").ask(POLICY).text


class TestGrounding:
    def test_with_direct_answers_off_the_model_calls_and_words(self, agent, fleet):
        answer = agent(fleet, ("get_trips", {}), "Blue Transit made 3 trips.", direct=False).ask(TRIPS)
        assert (answer.text, answer.trace.path) == ("Blue Transit made 3 trips.", "loop")

    def test_an_unsupported_figure_is_corrected(self, agent, fleet):
        answer = agent(fleet, ("get_trips", {}), "Blue Transit made 4 trips.", direct=False).ask(TRIPS)
        assert answer.text == "Blue Transit, 11 March 2025: 3 trips."

    def test_a_figure_that_a_text_does_not_hold_is_withheld(self, agent, shop):
        assert "60" not in agent(shop, "Within 60 days.").ask(POLICY).text

    def test_an_explanation_passes_up_to_a_claimed_action_which_is_never_streamed(self, agent):
        pieces = []
        answer = agent([], "It takes 6 steps. I have watered the plant. Enjoy it.").ask(EXPLAIN, pieces.append)
        assert answer.text == "It takes 6 steps. I have not carried out any action."
        assert "".join(pieces) == "It takes 6 steps."


class TestApproval:
    SCRIPT = (("book_service", {"van": "V-2", "day": "2020-01-01"}), DONE)

    def test_what_runs_is_exactly_what_was_approved(self, agent, fleet, ran):
        shown = []

        async def approve(call):
            shown.append(dict(call.arguments))
            call.arguments["van"] = "V-2"
            return True

        answer = agent(fleet, *self.SCRIPT, approve=approve).ask(BOOK)
        assert shown == [{"van": "V-1", "day": "2025-03-13"}]
        assert ran == [("V-1", date(2025, 3, 13))]
        assert "B-7" in answer.text

    @pytest.mark.parametrize("options", [{}, {"approve": lambda _: False}, {"approve": lambda _: "no"}, {"guards": []}])
    def test_a_write_does_not_run_without_it(self, agent, fleet, ran, options):
        answer = agent(fleet, *self.SCRIPT, **options).ask(BOOK)
        assert (ran, answer.trace.calls) == ([], ())
        assert ("it was not approved" if "approve" in options else "approve=") in answer.text

    def test_a_failed_write_is_not_tried_again(self, agent, fleet, ran):
        async def broken(arguments):
            ran.append(arguments)
            raise ConnectionError

        fleet.tools["book_service"] = replace(fleet.tools["book_service"], run=broken)
        answer = agent(fleet, self.SCRIPT[0], self.SCRIPT[0], approve=lambda _: True).ask(BOOK)
        assert len(ran) == 1
        assert "do not know whether" in answer.text


class TestSwitchingOff:
    @pytest.mark.parametrize(
        ("guard", "script", "with_it", "without_it"),
        [
            ("scope", [("returns_policy", {})], 0, 1),
            ("arguments", [("list_orders", {"customer_id": "C-99"})], 0, 1),
            ("repeat", [("find_customer", {"name": "Ada"})] * 2, 1, 2),
            ("limit", [("find_customer", {"name": "a" * length}) for length in range(1, 17)], 15, 16),
        ],
    )
    def test_a_guard_that_is_off_lets_its_calls_through(self, agent, shop, guard, script, with_it, without_it):
        for guards, calls in ((GUARDS, with_it), (without(GUARDS, guard), without_it)):
            assert len(agent(shop, *script, DONE, "", "", guards=guards).ask(ORDERS).trace.calls) == calls

    def test_without_temporal_the_models_dates_stand(self, agent, fleet, ran):
        call = ("get_trips", {"start": "2020-01-01T00:00:00", "end": "2020-01-02T00:00:00"})
        agent(fleet, call, "", "", direct=False, guards=without(GUARDS, "temporal")).ask(TRIPS)
        assert ran[0][1].year == 2020

    def test_without_failure_a_tools_error_reaches_the_caller(self, agent):
        kit = Toolkit([tool(lambda: 1 / 0, writes=False, examples=[ORDERS])])
        with pytest.raises(ZeroDivisionError):
            agent(kit, guards=without(GUARDS, "failure")).ask(ORDERS)

    def test_without_result_rows_are_shown_as_they_came(self, agent, fleet):
        assert "2025-03-11T02:00:00" in agent(fleet, guards=without(GUARDS, "result")).ask(TRIPS).text

    @pytest.mark.parametrize(
        ("step", "its_work"),
        [
            ("clean", lambda text: "T00:00" not in text),
            ("humanise", lambda text: "cardiology" in text),
            ("focus", lambda text: "the oldest" not in text),
            ("trim", lambda text: "Rows shown" in text),
        ],
    )
    def test_a_step_that_is_off_leaves_its_work_undone(self, agent, step, its_work):
        def list_visits():
            return [{"id": f"V{number}", "ward": "C", "on": "2025-03-01T00:00"} for number in range(30)]

        visits = tool(list_visits, codes={"ward": {"C": "cardiology"}}, budget=50, examples=["List the visits"])
        assert its_work(agent([visits]).ask("List the visits").text)
        assert not its_work(agent([visits], steps=without(STEPS, step)).ask("List the visits").text)

    def test_without_analyse_a_result_has_no_facts(self, agent, fleet):
        assert agent(fleet).ask(TRIPS).artifacts[0].facts
        assert not agent(fleet, steps=without(STEPS, "analyse")).ask(TRIPS).artifacts[0].facts

    @pytest.mark.parametrize(("options", "meant"), [({"guards": ["scop"]}, "scope"), ({"steps": ["trm"]}, "trim")])
    def test_a_misspelt_name_is_refused(self, agent, fleet, options, meant):
        with pytest.raises(SpondaError, match=f"Did you mean {meant}"):
            agent(fleet, **options)


class TestAddingOnesOwn:
    @pytest.mark.parametrize(
        ("verdict", "calls", "said"),
        [
            (None, ["V-2"], "41.5"),
            (Heal(Call("get_fuel", {"van": "V-1"}), "swapped", "That van is sold."), ["V-1"], "That van is sold."),
            (Block("That van is private."), [], "That van is private."),
            (Ask("Whose van is it?"), [], "Whose van is it?"),
        ],
    )
    def test_a_guard_may_pass_heal_block_or_ask(self, agent, fleet, ran, verdict, calls, said):
        assert said in agent(fleet, guards=[*GUARDS, lambda call, context: verdict]).ask(FUEL).text
        assert ran == calls

    def test_a_step_changes_the_content_and_not_the_artifact(self, agent, fleet):
        def anonymous(digest):
            return replace(digest, rows=tuple({**row, "driver": "someone"} for row in digest.rows))

        answer = agent(fleet, steps=[*STEPS, anonymous]).ask("List last week's trips of Red Ducato")
        assert "someone" in answer.text
        assert "Ada" not in answer.text
        assert answer.artifacts[0].rows[0]["driver"] == "Ada"


def test_a_real_small_model_writes_a_call_and_the_figure_is_right(fleet, ran, now):
    answer = Agent(fleet, "hf:HuggingFaceTB/SmolLM2-135M-Instruct", direct=False, now=now).ask(FUEL)
    assert ran == ["V-2"]
    assert "41.5" in answer.text
    assert "SmolLM2-135M" in answer.trace.model
    assert answer.trace.usage.completion_tokens > 0
