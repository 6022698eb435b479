"""Servers of every habit, in memory: a result is every record once, or it is partial."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.tools.mcp.listing import McpListing
from sponda.tools.paging.records import Records
from sponda.tools.partial import Partial


class Refusal(Exception):
    pass


def read(reply, *names, repeatable=True, **arguments):
    async def call(given):
        return reply(given), {}

    listing = McpListing({name: {} for name in names}, (), call, Refusal)
    return asyncio.run(listing.read(arguments, repeatable=repeatable))


def boats(count):
    return [{"id": n} for n in range(count)]


@given(
    count=st.integers(0, 70),
    cap=st.sampled_from([3, 7, 10, 25]),
    style=st.sampled_from(["page", "offset", "cursor"]),
    first=st.sampled_from([0, 1]),
    says=st.sets(st.sampled_from(["total", "has_more", "count", "boats_count"])),
    habit=st.sampled_from(["plain", "ignores", "overlaps", "fails"]),
    sized=st.booleans(),
)
@settings(derandomize=True, max_examples=400, deadline=None)
def test_a_result_is_all_the_records_or_is_partial(count, cap, style, first, says, habit, sized):
    rows = boats(count)

    def reply(given):
        position = int(given.get(style, first if style == "page" else 0))
        start = 0 if habit == "ignores" else max(position - first, 0) * cap if style == "page" else position
        if start and habit == "fails":
            raise Refusal
        end = start + cap
        page = rows[max(start - (habit == "overlaps" and style != "offset"), 0) : end]
        facts = {"total": count, "has_more": end < count, "count": len(page), "boats_count": len(page)}
        onward = {"next_cursor": str(end) if end < count else None} if style == "cursor" else {}
        return {"boats": page} | {name: facts[name] for name in says} | onward

    result = read(reply, style, *["limit"] * sized)
    if isinstance(result, Partial):
        assert habit in ("ignores", "fails")
        assert result.data["boats"] == rows[: len(result.data["boats"])]
        assert result.total in (None, count)
    # An odd number of rows, with no word of more and no second page, cannot be told from the whole.
    elif habit in ("plain", "overlaps") or cap >= 10 or says & {"total", "has_more"}:
        assert result["boats"] == rows


def test_a_total_with_no_way_to_the_rest_is_partial():
    assert read(lambda given: {"boats": boats(7), "total": 31}).total == 31


def test_a_tool_that_may_write_is_called_once():
    calls = []
    result = read(
        lambda given: calls.append(given) or {"boats": boats(7), "next_cursor": "a"}, "cursor", repeatable=False
    )
    assert (isinstance(result, Partial), calls) == (True, [{}])


def test_a_later_page_is_partial_and_a_text_is_left_alone():
    assert read(lambda given: boats(3), "offset", offset=40) == Partial(boats(3))
    assert read(lambda given: f"lines {given}", "offset", "limit") == "lines {}"


@pytest.mark.parametrize(
    ("pages", "sure", "doubtful"),
    [
        ([[{"id": 1}, {"id": 2}], [{"id": 2}, {"id": 3}]], 3, 3),
        ([[{"id": 1, "age": 1}, {"id": 2, "age": 1}], [{"id": 2, "age": 2}]], 2, 3),
        ([[{"kg": 1}, {"kg": 2}], [{"kg": 2}]], 2, 3),
        ([[{"kg": 1}, {"kg": 1}], [{"kg": 1}, {"kg": 2}]], 4, 4),
    ],
)
def test_only_a_row_with_an_identifier_is_surely_a_repeat(pages, sure, doubtful):
    records = Records(pages)
    assert (len(records.rows), len(records.with_doubtful)) == (sure, doubtful)
