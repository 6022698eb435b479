"""Numbers and dates whose spelling depends on the country. A column is read one way, on evidence, or not at all."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from sponda.period import Period
from sponda.query.cells import TwoWayDate, TwoWayNumber

_MOSTLY = 0.7  # of a column's values, for the rest to count as errors among numbers or dates

_WRITTEN = r"[-+]?(?:0|[1-9]\d{0,37}|[1-9]\d{0,2}(?:[%s]\d{3}){1,12})(?:[%s]\d+(?:[eE][-+]?\d{1,2})?)?"
_NUMBERS = {".": re.compile(_WRITTEN % (",", ".")), ",": re.compile(_WRITTEN % (".", ","))}
_DATE = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})(?:(?:,? |T)(\d\d?):(\d\d)(?::(\d\d))?(?: ?([aApP])[mM])?)?")
ORDERS = ("day", "month")
_LEADING = {"%d": "day", "%m": "month"}
_SLACK = timedelta(days=1)  # a server may round a period out to whole days, or keep another zone

Ways = dict[str, dict[str, Any]]
"""For each decimal mark, or each order of day and month, the value of every text that can be read so."""


def number(text: str, mark: str) -> float | None:
    if not _NUMBERS[mark].fullmatch(text):
        return None
    plain = text.replace("," if mark == "." else ".", "").replace(mark, ".")
    return float(plain) if "." in plain else int(plain)


def date(text: str, order: str) -> datetime | None:
    if match := _DATE.fullmatch(text):
        first, second, year, hour, minute, seconds = (int(part or 0) for part in match.groups()[:-1])
        hour = hour % 12 + 12 * (match[7] in "pP") if match[7] else hour
        with suppress(ValueError):
            return datetime(year, *((first, second) if order == "month" else (second, first)), hour, minute, seconds)
    return None


def _ways(texts: Sequence[str], read: Callable[[str, str], Any], choices: Iterable[str]) -> Ways:
    """No ways, unless most of the texts can be read."""
    different = set(texts)
    ways = {way: {text: value for text in different if (value := read(text, way)) is not None} for way in choices}
    readable = set[str]().union(*ways.values())
    return ways if texts and sum(text in readable for text in texts) >= _MOSTLY * len(texts) else {}


def _fitting(ways: Ways) -> list[str]:
    """The ways that read every text that any of them can."""
    readable = set[str]().union(*ways.values())
    return [way for way, values in ways.items() if len(values) == len(readable)]


def _settled(ways: Ways, doubt: type[str], preferred: str = "") -> dict[str, Any]:
    """The texts' values. Where the ways disagree and none is proved, only the texts at issue, marked with `doubt`."""
    fitting = _fitting(ways)
    if len(fitting) == 1 or preferred in fitting:
        return ways[preferred if preferred in fitting else fitting[0]]
    if not ways:
        return {}
    one, other = ways.values()
    return {text: doubt(text) for text in one.keys() & other.keys() if one[text] != other[text]} or one | other


def numbers_in(texts: Sequence[str], mark: str | None) -> dict[str, Any]:
    """`mark` is the decimal mark, where the toolkit gives it."""
    values = _settled(_ways(texts, number, mark or _NUMBERS), TwoWayNumber)
    # Among other texts, `1.10` may be a version. A query can still read it as it stands.
    plain = all(number(text, ".") == value and "," not in text for text, value in values.items())
    return {} if plain and not values.keys() >= set(texts) else values


def dates_in(
    columns: Mapping[str, Sequence[str]], orders: Mapping[str, str | None], period: Period | None, form: str = ""
) -> dict[str, dict[str, Any]]:
    """The dates of all a result's columns, since one that shows its order shows that of the others.

    So does the `period` that was asked for, where the first column falls within it in one order only.
    Failing that, so does the `form` in which the tool takes dates. `orders` are those that the toolkit gives.
    """
    allowed = {name: [order] if order else ORDERS for name, order in orders.items()}
    dated = {name: ways for name, texts in columns.items() if (ways := _ways(texts, date, allowed[name]))}
    shown = {fitting[0] for ways in dated.values() if len(fitting := _fitting(ways)) == 1}
    if dated and period and not shown:
        start, end = period.start.replace(tzinfo=None) - _SLACK, period.end.replace(tzinfo=None) + _SLACK
        first = next(iter(dated.values()))
        shown = {way for way, values in first.items() if all(start <= each <= end for each in values.values())}
    order = shown.pop() if len(shown) == 1 else _LEADING.get(form[:2], "")
    return {name: _settled(ways, TwoWayDate, order) for name, ways in dated.items()}
