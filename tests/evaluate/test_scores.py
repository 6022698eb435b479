import pytest

from sponda.evaluate.case import Case, Expect
from sponda.evaluate.outcome import Outcome
from sponda.evaluate.scores import compare, share, summarise


def outcome(question, right, **rest):
    return Outcome(case=Case(turns=(str(question),), expect=Expect(asks=True)), faults=() if right else ("x",), **rest)


@pytest.mark.parametrize(
    ("count", "total", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (29, 29, (0.8830, 1))]
)
def test_the_interval_is_wilsons(count, total, interval):
    found = share(place < count for place in range(total))
    assert (found.low, found.high) == interval


def test_a_failure_that_asked_is_not_wrong_without_asking():
    summary = summarise([outcome(1, True, routed=True), outcome(2, False, asked=True), outcome(3, False, routed=False)])
    shares = (summary.right, summary.intent, summary.wrong_without_asking)
    assert [(each.count, each.total) for each in shares] == [(1, 3), (1, 2), (1, 3)]


def test_runs_are_compared_on_the_cases_that_both_hold_in_any_order():
    before = [outcome(n, n == 0) for n in range(10)]
    found = compare(before, [outcome(n, n != 0) for n in reversed(range(12))])
    assert (len(found.fixed), len(found.broken), found.unmatched, found.after.right.total) == (9, 1, 2, 10)
    assert found.p_value == 22 / 1024


def test_runs_with_nothing_in_common_are_not_compared():
    assert compare([outcome(1, True)], [outcome(2, True)]) is None
