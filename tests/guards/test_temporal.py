from datetime import date, datetime, timedelta

import pytest

from sponda import Toolkit
from sponda.guards import Ask
from sponda.guards.temporal import MOST_PIECES, pieces, temporal
from sponda.period import Period
from sponda.tools.tool import Call


def sales(start: datetime, end: datetime, till: int = 1): ...
def takings(first: date, last: date): ...
def refunds(start: datetime | None = None, end: datetime | None = None): ...
def legacy(dal: str, al: str): ...


def march(first, last):
    return Period(datetime(2025, 3, first), datetime(2025, 3, last + 1))


@pytest.fixture
def kit():
    return Toolkit([sales, takings, refunds, legacy])


def test_the_users_period_overwrites_the_models_dates(kit, context):
    call = Call("sales", {"start": "2020-01-01", "end": "2020-01-02", "till": 2})
    healed = temporal(call, context(kit, "sales", period=march(11, 11))).call
    assert healed.arguments == {"start": "2025-03-11T00:00:00", "end": "2025-03-12T00:00:00", "till": 2}


def test_a_required_period_that_the_user_did_not_give_is_asked_for(kit, context):
    assert isinstance(temporal(Call("sales", {"start": "2020-01-01", "end": "2020-01-02"}), context(kit, "sales")), Ask)


def test_optional_dates_that_the_user_did_not_give_are_dropped(kit, context):
    assert temporal(Call("refunds", {"start": "2020-01-01"}), context(kit, "refunds")).call == Call("refunds")


def test_the_models_dates_for_an_unread_phrase_are_kept_and_stated(kit, context):
    unread = context(kit, "takings", unread="at Easter")
    call = Call("takings", {"first": "2024-03-31", "last": "2024-04-01"})
    verdict = temporal(call, unread)
    assert verdict.call == call
    assert "at Easter" in verdict.notice
    assert "31 March 2024 – 1 April 2024" in verdict.notice
    assert isinstance(temporal(Call("takings", {"first": "Easter", "last": "Easter"}), unread), Ask)


@pytest.mark.parametrize(("included", "last"), [(None, "2025-03-09"), (False, "2025-03-10")])
def test_a_tool_that_takes_days_counts_the_last_one_in_by_default(kit, context, included, last):
    kit.configure("takings", end_included=included)
    assert temporal(Call("takings"), context(kit, "takings", period=march(3, 9))).call.arguments["last"] == last


def test_text_parameters_take_the_declared_date_format(kit, context):
    kit.configure("legacy", period=("dal", "al"), date_format="%d/%m/%Y")
    healed = temporal(Call("legacy"), context(kit, "legacy", period=march(3, 9))).call
    assert healed.arguments == {"dal": "03/03/2025", "al": "09/03/2025"}


def test_a_period_beyond_the_window_keeps_its_most_recent_part_and_says_so(kit, context):
    kit.configure("takings", window="P3D")
    verdict = temporal(Call("takings"), context(kit, "takings", period=march(1, 9)))
    assert verdict.call.arguments == {"first": "2025-03-07", "last": "2025-03-09"}
    assert "at most 3 days" in verdict.notice
    assert not temporal(Call("takings"), context(kit, "takings", period=march(7, 9))).notice


def test_a_tool_that_opts_in_is_split_with_no_gap_and_no_overlap(kit, context, now):
    kit.configure("takings", window="P4D", split=True)
    verdict = temporal(Call("takings"), context(kit, "takings", period=march(1, 9)))
    days = [[day[-2:] for day in each.arguments.values()] for each in pieces(verdict.call, kit.tools["takings"], now)]
    assert (days, verdict.notice) == ([["01", "04"], ["05", "08"], ["09", "09"]], "")


def test_splitting_has_a_limit_too(kit, context, now):
    kit.configure("sales", window=timedelta(hours=1), split=True)
    verdict = temporal(Call("sales"), context(kit, "sales", period=march(1, 9)))
    assert len(pieces(verdict.call, kit.tools["sales"], now)) == MOST_PIECES
    assert verdict.notice
