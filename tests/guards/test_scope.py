from sponda.guards.scope import scope
from sponda.tools.tool import Call


def test_only_an_opened_tool_runs_and_a_block_names_those_that_are(shop, context):
    opened = context(shop, "list_orders", opened=["find_customer"])
    assert scope(Call("find_customer"), opened) is None
    assert scope(Call("list_orders"), opened).reason.endswith("Available: find_customer.")
