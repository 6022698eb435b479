"""Judges an answer by its text and by the calls that were made.

It checks that the right figures occur, not what the sentence says of them.
"""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from sponda.evaluate.case import Case, ExpectedCall
from sponda.evaluate.figures import YEAR, IsName, figures, without_month_days
from sponda.tools.moments import on_clock
from sponda.tools.tool import Call

ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
SPARE_NUMBERS = 4  # An answer that recites every figure has not answered the question.


def faults(case: Case, text: str, calls: Sequence[Call], *, called: bool, now: datetime, is_name: IsName) -> list[str]:
    """What is wrong with an answer. `called` says whether a call was made that counts against `no_calls`."""
    expect = case.expect
    found = [] if re.search(r"\w", text) else ["no answer"]
    found += [f"call missing: {each.operation}" for each in expect.calls if not was_made(each, calls, now)]
    if expect.no_calls and called:
        found.append("unwanted call")
    if expect.asks and "?" not in text:
        found.append("did not ask")
    found += _number_faults(case, text, is_name)
    return found + [f"word missing: {group[0]}" for group in expect.words if not any(mentions(text, w) for w in group)]


def was_made(expected: ExpectedCall, calls: Sequence[Call], now: datetime) -> bool:
    return any(call.name == expected.operation and not wrong_arguments(expected, call, now) for call in calls)


def wrong_arguments(expected: ExpectedCall, call: Call, now: datetime) -> list[str]:
    return [name for name, value in expected.args.items() if not same_argument(call.arguments.get(name), value, now)]


def same_argument(sent: Any, wanted: Any, now: datetime) -> bool:
    """Times may differ by a minute, and a period that should end now may end later."""
    if sent == wanted or str(sent) == str(wanted):
        return True
    if not ISO_DATE.match(str(wanted)):
        # A cell of a spreadsheet is text, whatever it stands for.
        return isinstance(wanted, str) and not isinstance(sent, str) and _parsed(wanted.lower()) == [sent]
    try:
        got, want = (on_clock(datetime.fromisoformat(str(each)), now) for each in (sent, wanted))
    except (ValueError, OverflowError):
        return False
    return got >= want == now or abs(got - want) <= timedelta(minutes=1)


def _parsed(text: str) -> list[Any]:
    try:
        return [json.loads(text)]
    except (ValueError, RecursionError):
        return []


def same_number(said: float, wanted: float) -> bool:
    """A whole number must be exact. Another may be rounded to two decimals or, from 2 up, to one."""
    if isinstance(wanted, int):
        return said == wanted
    gap = abs(said - wanted)
    return gap <= 0.0101 or (abs(wanted) >= 2 and gap <= 0.0501 and said == round(said, 1))


def mentions(text: str, phrase: str) -> bool:
    """Whether the phrase occurs, and not as part of a longer number."""
    before, after = (r"(?<!\d)0*" if phrase[0].isdigit() else ""), (r"(?!\d)" if phrase[-1].isdigit() else "")
    return bool(re.search(before + re.escape(phrase) + after, text, re.IGNORECASE))


def _number_faults(case: Case, text: str, is_name: IsName) -> Iterator[str]:
    wanted = case.expect.numbers
    for number in wanted:
        said = figures(text, is_name, years=bool(YEAR.fullmatch(f"{number:.0f}" if abs(number) < 1e4 else "")))
        if not any(same_number(reading, number) for each in said for reading in each):
            yield f"number missing: {number}"
    echoed = figures(" ; ".join(case.turns), is_name)
    stated = [each for each in figures(without_month_days(text), is_name) if each not in echoed]
    if wanted and len(stated) > len(wanted) + SPARE_NUMBERS:
        yield "too many numbers"
