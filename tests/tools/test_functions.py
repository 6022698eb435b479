from __future__ import annotations

import asyncio
import contextvars
import json
import subprocess
import sys
import threading
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum, StrEnum
from functools import partial
from typing import Annotated, Literal

import httpx
import pytest
from pydantic import BaseModel, Field

from sponda.errors import SpondaError
from sponda.tools.functions import adapt
from sponda.tools.plain import Unreadable


class Plain(Enum):
    ACTIVE = "active"


class Mixed(str, Enum):  # noqa: UP042
    ACTIVE = "active"


class Modern(StrEnum):
    ACTIVE = "active"


class Level(Enum):
    HIGH = 3


class Query(BaseModel):
    state: Mixed
    others: list[Plain] = []


@dataclass
class Point:
    day: date
    size: Decimal


def run(source, **arguments):
    return asyncio.run(adapt(source).run(arguments))


def received(hint, value):
    seen = []

    def keep(given):
        seen.append(given)

    keep.__annotations__["given"] = hint
    run(keep, given=value)
    return seen[0]


def search(
    title: str,
    order: Literal["new", "old"] = "new",
    limit: Annotated[int, Field(ge=1, description="At most this many")] = 5,
    since: datetime | None = None,
    page: int = Field(1, description="From one"),
):
    """Find books.

    Only those in stock.

    Args:
        title: Words of
            the title.
    """
    return [title, order, limit, page]


def test_the_signature_and_docstring_describe_the_tool():
    function = adapt(search)
    assert (function.name, function.description) == ("search", "Find books.\n\nOnly those in stock.")
    assert function.parameters["required"] == ["title"]
    assert function.parameters["properties"] == {
        "title": {"type": "string", "description": "Words of the title."},
        "order": {"type": "string", "enum": ["new", "old"], "default": "new"},
        "limit": {"type": "integer", "minimum": 1, "description": "At most this many", "default": 5},
        "since": {"type": "string", "format": "date-time", "default": None},
        "page": {"type": "integer", "description": "From one", "default": 1},
    }
    assert run(search, title="x") == ["x", "new", 5, 1]


def test_a_partial_hides_what_it_binds():
    function = adapt(partial(search, "x", limit=2))
    assert (function.name, function.description) == ("search", adapt(search).description)
    assert list(function.parameters["properties"]) == ["order", "since", "page"]
    assert asyncio.run(function.run({"limit": 9})) == ["x", "new", 2, 1]


def test_methods_and_callable_objects_may_be_async():
    class Shelf:
        async def year(self, day: date):
            return day.year

        async def __call__(self, day: date):
            yield day.month

    assert run(Shelf().year, day="2025-02-03") == 2025
    assert run(Shelf(), day="2025-02-03") == [2]


def test_parameters_may_be_positional_unhinted_or_have_reserved_names():
    def odd(schema: str, /, _id: int, model_config, *, json=1, **rest):
        return [schema, _id, model_config, json]

    assert run(odd, schema="s", _id=1, model_config=[2]) == ["s", 1, [2], 1]


def test_a_function_receives_typed_values():
    assert received(datetime, "2025-02-03T04:05") == datetime(2025, 2, 3, 4, 5)
    assert received(Point, {"day": "2025-02-03", "size": "1.5"}) == Point(date(2025, 2, 3), Decimal("1.5"))


def test_an_argument_that_does_not_fit_is_named():
    with pytest.raises(SpondaError, match="search: since: "):
        run(search, title="x", since="soon")


@pytest.mark.parametrize("member", [Plain.ACTIVE, Mixed.ACTIVE, Modern.ACTIVE, Level.HIGH])
def test_an_enum_prints_as_its_value_and_still_acts_as_its_member(member):
    given = received(type(member), member.value)
    assert str(given) == f"{given}" == httpx.QueryParams({"x": given})["x"] == str(member.value)
    assert json.dumps(given) == json.dumps(member.value)
    assert (given.name, given.value) == (member.name, member.value)
    assert given == member
    assert member == given
    assert isinstance(given, type(member))
    assert {member: "found"}[given] == "found"
    assert type(member)(given) is member


@pytest.mark.filterwarnings("error")
def test_enums_in_models_and_lists_print_as_values_too():
    query = received(Query, {"state": "active", "others": ["active"]})
    assert str(httpx.QueryParams(query.model_dump())) == "state=active&others=active"
    assert json.loads(query.model_dump_json()) == {"state": "active", "others": ["active"]}
    assert Query(state=query.state, others=query.others).others[0] is Plain.ACTIVE


def test_a_default_enum_prints_as_its_value():
    def show(state: Plain = Plain.ACTIVE):
        return [f"{state}", state]

    assert run(show) == ["active", "active"]


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (Query(state=Mixed.ACTIVE), {"state": "active", "others": []}),
        (Point(date(2025, 2, 3), Decimal("1.5")), {"day": "2025-02-03", "size": 1.5}),
        ({Level.HIGH: datetime(2025, 2, 3)}, {"3": "2025-02-03T00:00:00"}),
        ({10, 9}, [9, 10]),
        ((float("nan"), float("inf"), Decimal("NaN")), [None, None, None]),
        ([10**400], [str(10**400)]),
        (range(2), [0, 1]),
        (httpx.Response(200, json={"a": 1}), {"a": 1}),
        (httpx.Response(200, text="fine"), "fine"),
        (httpx.Response(204), None),
    ],
)
def test_results_become_plain_data(result, expected):
    assert run(lambda: result) == expected


@pytest.mark.parametrize("kind", ["text/html", "application/json", "application/octet-stream"])
def test_a_response_that_is_neither_json_nor_plain_text_is_unreadable(kind):
    with pytest.raises(Unreadable):
        run(lambda: httpx.Response(200, content=b"<p>12", headers={"content-type": kind}))


def test_a_failed_response_raises():
    client = httpx.Client(transport=httpx.MockTransport(lambda _: httpx.Response(503)))
    with pytest.raises(httpx.HTTPStatusError):
        run(lambda: client.get("http://api.test/"))


def test_a_generator_runs_in_the_thread_that_made_it():
    def rows():
        maker = threading.current_thread()
        return (threading.current_thread() is maker for _ in range(1))

    assert run(rows) == [True]


def test_a_sync_function_runs_in_a_daemon_thread_with_the_callers_context():
    user = contextvars.ContextVar("user")
    user.set("ada")
    assert run(lambda: [threading.current_thread().daemon, user.get()]) == [True, "ada"]


def test_a_hung_function_blocks_neither_the_loop_nor_the_exit():
    script = """
import asyncio, contextlib, threading
from sponda.tools.functions import adapt
with contextlib.suppress(TimeoutError):
    asyncio.run(asyncio.wait_for(adapt(lambda: threading.Event().wait()).run({}), 0.01))
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


@pytest.mark.parametrize("function", [lambda: next(iter(())), lambda: sys.exit(1)])
def test_a_function_cannot_stop_or_stall_the_loop_by_raising(function):
    with pytest.raises(RuntimeError):
        run(function)


def test_an_untypable_signature_names_the_function_and_the_parameter():
    def opaque(n: int, client: httpx.Client): ...
    def unknown(n: int, thing: Nowhere): ...  # noqa: F821
    def vague(*anything): ...

    for function, parameter in ((opaque, "client"), (unknown, "thing"), (vague, r"\*anything")):
        with pytest.raises(SpondaError, match=f"{function.__name__}: parameter {parameter}"):
            adapt(function)


class ChainTool:
    name, description, tool_call_schema, coroutine = "lookup", "Look up.", Query, None

    def __init__(self):
        self.func = lambda state, others: f"state={state}"

    def invoke(self, arguments):
        return self.func(**dict(Query(**arguments)))


def test_a_langchain_tool_is_taken_by_its_shape_and_left_unchanged():
    source = ChainTool()
    original = source.func
    function = adapt(source)
    assert (function.name, function.description) == ("lookup", "Look up.")
    assert function.parameters["properties"]["state"]["enum"] == ["active"]
    assert run(source, state="active") == "state=active"
    assert source.func is original


def test_a_langchain_tool_with_no_schema_takes_its_one_text():
    source = ChainTool()
    source.args_schema, source.args = None, {"tool_input": {"type": "string"}}
    assert adapt(source).parameters == {"type": "object", "properties": source.args, "required": ["tool_input"]}
