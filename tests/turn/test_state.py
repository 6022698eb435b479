import asyncio

import pytest

from sponda.turn import Memory, prepare
from sponda.turn.state.course import End
from sponda.turn.state.thread import Asked, Thread

TRIPS = "How many trips did Blue Transit make yesterday?"


@pytest.fixture
def turn(agent, fleet, now):
    return asyncio.run(prepare(agent(fleet).runner.setup, TRIPS, Memory(), now))


def test_a_turn_that_the_tables_give_back_stands_where_routing_left_it(turn):
    routed = (turn.course, turn.end, turn.earlier, None)
    turn.put_to_tables("try")
    assert (turn.course.pending, turn.end) == ((), End("direct"))
    turn.course = turn.course.opening("list_vans")
    turn.ask("Which one?")
    turn.resume()
    assert (turn.course, turn.end, turn.earlier, turn.tabular) == routed


def test_an_order_that_is_given_back_may_still_be_a_question_in_the_same_thread(turn):
    turn.thread = thread = Thread((Asked("How many vans are there?"),))
    turn.put_to_tables("try")
    turn.put_to_tables("order")
    turn.resume()
    assert (turn.plans_an_order, turn.tabular.aim, turn.thread) == (False, "try", thread)
    turn.resume()
    assert (turn.tabular, turn.thread) == (None, Thread())


def test_a_failure_of_the_routed_way_shows_only_if_the_turn_goes_back_to_it(turn):
    turn.put_to_tables("try")
    turn.fail_as_routed("The listing is down.")
    assert not turn.end.is_reached
    turn.resume()
    assert turn.end == End("direct", "The listing is down.", failed=True)
