from datetime import datetime

from sponda import Toolkit
from sponda.tools.partial import Partial
from sponda.tools.tool import Tool

ROWS = [{"code": f"T-{at}", "name": f"Ticket {at}"} for at in range(3)]


def returning(*results, **properties):
    left = list(results)

    async def run(arguments):
        return left.pop(0) if len(left) > 1 else left[0]

    return Tool("list_tickets", "List the support tickets.", {"type": "object", "properties": properties}, run)


def test_a_count_from_a_partial_result_says_that_it_is_partial(agent):
    answer = agent(Toolkit([returning(Partial(ROWS, 90))])).ask("How many tickets are there?")
    assert "at least 3 results" in answer.text
    assert "the first 3 rows of 90" in answer.text
    assert answer.artifacts[0].partial


def test_a_split_period_is_partial_if_one_of_its_parts_is(agent):
    moment = {"type": "string", "format": "date-time"}
    kit = Toolkit()
    kit.add(returning(ROWS, Partial(ROWS), start=moment, end=moment), window="P1D", split=True)
    answer = agent(kit, now=datetime(2025, 3, 12)).ask("How many tickets from 3 to 4 March?")
    assert "at least 6 results" in answer.text


def test_a_partial_listing_is_no_catalogue(agent):
    def get_ticket(ticket: str):
        """The state of one ticket."""

    kit = Toolkit([returning(Partial(ROWS)), get_ticket])
    kit.catalogue("ticket", "list_tickets")
    assert "no catalogue" in agent(kit).ask("What is the state of Ticket 1?").text
