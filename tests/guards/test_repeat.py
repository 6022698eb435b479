from sponda.guards import Block
from sponda.guards.repeat import repeat
from sponda.tools.tool import Call

FUEL, OTHER = Call("get_fuel", {"van": "V-1"}), Call("get_fuel", {"van": "V-2"})
BOOKING = Call("book_service", {"van": "V-1", "day": "2025-03-13"})


def test_the_same_call_is_not_run_twice(fleet, context):
    assert isinstance(repeat(FUEL, context(fleet, "get_fuel", made=[FUEL, OTHER])), Block)
    assert repeat(FUEL, context(fleet, "get_fuel", made=[OTHER])) is None


def test_spelling_out_a_default_makes_no_new_call(shop, context):
    made = [Call("list_orders", {"customer_id": "C-17"})]
    call = Call("list_orders", {"customer_id": "C-17", "status": None})
    assert isinstance(repeat(call, context(shop, "list_orders", made=made)), Block)


def test_a_read_may_run_again_after_a_write_but_the_write_may_not(fleet, context):
    assert repeat(FUEL, context(fleet, "get_fuel", made=[FUEL, BOOKING])) is None
    assert isinstance(repeat(BOOKING, context(fleet, "book_service", made=[BOOKING, FUEL])), Block)


def test_a_tool_may_opt_out(fleet, context):
    fleet.configure("get_fuel", repeatable=True)
    assert repeat(FUEL, context(fleet, "get_fuel", made=[FUEL])) is None
