from sponda.guards import Block
from sponda.guards.limit import limit
from sponda.tools.tool import Call


def test_a_turn_makes_at_most_fifteen_calls(shop, context):
    call = Call("returns_policy")
    assert limit(call, context(shop, call.name, made=[call] * 14)) is None
    assert isinstance(limit(call, context(shop, call.name, made=[call] * 15)), Block)
