import json
import sys
from pathlib import Path

import pytest

from sponda.cli.options import ToolkitFlags

LIBRARY = Path(__file__).parents[1] / "tools" / "mcp" / "library.py"
ANSWERED = {"responses": {"200": {"description": "Fine."}}}
DOCUMENT = {
    "openapi": "3.0.3",
    "info": {"title": "Shop", "version": "1"},
    "servers": [{"url": "http://127.0.0.1:1"}],
    "security": [{"token": []}],
    "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    "paths": {
        "/items": {"get": {"operationId": "list_items"} | ANSWERED, "post": {"operationId": "find_items"} | ANSWERED}
    },
}
LISTED = {"Weather.getForecast": "The weather forecast for a city.", "bank-api.balance": "An account's balance."}


@pytest.fixture(autouse=True)
def _files(_own_folders):
    Path("shop.json").write_text(json.dumps(DOCUMENT))
    Path("shop.toml").write_text('version = 1\n[sources.shop]\nopenapi = "shop.json"\nbearer_env = "UNSET_TOKEN"')
    Path("more.jsonl").write_text(
        "\n".join(json.dumps({"name": name, "description": it}) for name, it in LISTED.items())
    )


def effects(ended):
    assert (ended.status, ended.err) == (0, "")
    return dict(line.split("\t")[:2] for line in ended.out.splitlines())


@pytest.mark.parametrize("flags", [("--toolkit", "shop.toml"), ("--openapi", "shop.json")])
def test_tools_are_listed_with_no_credentials_and_no_api(sponda, flags):
    ended = sponda("tools", "--json", *flags)
    assert [tool["function"]["name"] for tool in json.loads(ended.out)] == ["list_items", "find_items"]


def test_sources_add_to_a_toolkit_and_share_no_name(sponda):
    ended = sponda("tools", "--toolkit", "shop.toml", "--openapi", "shop.json", "--tools", "more.jsonl")
    assert list(effects(ended)) == ["list_items", "find_items", "shop_list_items", "shop_find_items", *LISTED]


def test_the_user_can_say_that_a_tool_only_reads(sponda):
    assert effects(sponda("tools", "--openapi", "shop.json"))["find_items"] == "writes"
    assert effects(sponda("tools", "--openapi", "shop.json", "--reads", "find_*"))["find_items"] == "reads"


def test_an_mcp_command_gives_writes_but_for_those_named(sponda):
    connection = pytest.importorskip("sponda.tools.mcp.connection", reason="needs the mcp extra")
    found = effects(sponda("tools", "--mcp", f"'{sys.executable}' '{LIBRARY}'", "--reads", "echo", "--trust-hints"))
    connection.close_all()
    assert [name for name, effect in found.items() if effect == "reads"] == ["list_books", "echo"]


def test_a_route_names_listed_tools_as_their_file_does(sponda):
    ended = sponda("route", "--json", "--tools", "more.jsonl", "What is the weather forecast for Rome?")
    assert json.loads(ended.out)["ranking"] == list(LISTED)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--toolkit absent.toml", "absent.toml: cannot be read"),
        ("--toolkit shop.json", "Did you mean --openapi"),
        ("--toolkit workspace --tools more.jsonl", "cannot add tools to the workspace"),
        ("--openapi shop.json --reads find_item", "--reads find_item: no such tool. Did you mean find_items?"),
        ("--toolkit shop.toml --reads find_items", "--reads needs --mcp or --openapi"),
        ("--tools more.jsonl --base-url http://127.0.0.1:1", "--base-url cannot apply"),
        ("--openapi shop.json --openapi shop.json --base-url http://127.0.0.1:1", "2 sources have an address"),
    ],
)
def test_a_wrong_source_is_one_line(sponda, flags, cause):
    ended = sponda("tools", *flags.split())
    assert (ended.status, ended.out, ended.err.count("\n")) == (1, "", 1)
    assert cause in ended.err


def test_each_set_of_sources_has_its_own_saved_conversation():
    flags = [ToolkitFlags(), ToolkitFlags(mcp=["a"]), ToolkitFlags(openapi=["a"]), ToolkitFlags("demo", mcp=["a"])]
    assert len({each.toolkit_name for each in flags}) == len(flags)
