"""A column of cells as people type and export them, in the plain forms that the query engine reads."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from sponda.lang import fold
from sponda.lang.lexicon import listed, words_of
from sponda.workspace.file_words import table, words

_MOSTLY = 0.7  # of a column's different cells
_SAMPLE = 200
_WHOLE = re.compile(r"-?(?:0|[1-9]\d{0,14})")
_DECIMAL = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:[eE][-+]?\d\d?)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}|[^.]*")  # no proof that the point is a decimal one
_UNIT = r"[€$£¥%]|[A-Z]{3}|ms|s|kg|g|km|m|[kKMG]B"
_AMOUNT = re.compile(rf"([-+−(]?) ?([€$£¥]|EUR|USD|GBP|CHF)? ?([-−]?)([.,]?\d[\d.,'’ ]*?)(-?) ?({_UNIT})?(\)?)")
_SPACED = re.compile(r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?")
_THOUSANDS = [re.compile(rf"-?(?:\d+|[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+)") for mark in ",."]
_CLOCK = r"(?:,? (\d\d?)[:.](\d\d)(?:[:.](\d\d))?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[/.](\d\d?)[/.](\d\d?){_CLOCK}")
_DAY_FIRST = re.compile(rf"(\d\d?)[ -]([a-z]{{3}})[a-z]*\.?[ -](\d{{4}}|\d\d){_CLOCK}")
_MONTH_FIRST = re.compile(rf"([a-z]{{3}})[a-z]*\.? (\d\d?),? (\d{{4}}){_CLOCK}")
_SHORT_YEAR = re.compile(r"(\d\d?/\d\d?/|\d\d\.\d\d\.)(\d\d)((?: .*)?)")
_EPOCHS = (6e8, 4e9)  # seconds
_EXCEL_EPOCH, _SERIALS = datetime(1899, 12, 30), (25_000, 60_000)


def month_number(name: str) -> int:
    """From the first three letters; 0 if they are no month's."""
    return next((names.split().index(name) + 1 for names in table("months").values() if name in names.split()), 0)


def plain(name: str, cells: list[Any], *, point: bool = False) -> list[Any]:
    """`point` says that the file's form makes a full stop the decimal mark."""
    different = {each: " ".join(each.split()) for each in {each for each in cells if isinstance(each, str)}}
    texts = {text for text in different.values() if text and text.lower() not in words("no_value")}
    read = _numbers(texts, point=point) or _amounts(name, texts) or _dates(texts)
    has_figures = bool(read) or (not texts and any(isinstance(each, int | float | datetime) for each in cells))
    values = {
        cell: read.get(text, text) if text in texts else None if has_figures else text or None
        for cell, text in different.items()
    }
    return _moments(name, [values[each] if isinstance(each, str) else each for each in cells])


def _numbers(texts: set[str], *, point: bool) -> dict[str, Any]:
    if all(map(_WHOLE.fullmatch, texts)):
        return {text: int(text) for text in texts}
    if all(map(_DECIMAL.fullmatch, texts)) and (point or not all(map(_GROUPED.fullmatch, texts))):
        return {text: int(text) if text.isdigit() else float(text) for text in texts}
    return {}


def _mostly(texts: set[str], read: Callable[[str], Any]) -> dict[str, Any]:
    sample = [text for text, _ in zip(texts, range(_SAMPLE), strict=False)]
    if 2 * sum(read(text) is not None for text in sample) < _MOSTLY * len(sample):
        return {}
    found = {text: value for text in texts if (value := read(text)) is not None}
    return found if len(found) >= _MOSTLY * len(texts) else {}


def _amounts(name: str, texts: set[str]) -> dict[str, Any]:
    """Without the unit, if all have the same. Which mark is the decimal one is left to the engine."""
    found = _mostly(texts, _AMOUNT.fullmatch)
    units = {unit for match in found.values() for unit in (match[2], match[6]) if unit}
    # With no decimals and no unit, groups of digits may be a telephone number.
    spaced = bool(units) or any(re.search(r"[.,]\d\d?$", text) for text in found)
    read = {}
    for text, match in found.items() if len(units) < 2 else ():
        digits = re.sub("[ '’]", "", match[4]) if spaced and _SPACED.fullmatch(match[4]) else match[4]
        negative = match[1] in ("-", "−") or match[3] or match[5] or (match[1] and match[7])
        if re.fullmatch(r"[\d.,]+", digits) and (match[1] == "(") == bool(match[7]) and (match[1] != "+" or spaced):
            read[text] = "-" * bool(negative) + "0" * (digits[0] in ".,") + digits
    # Money has no three decimals.
    is_money = units & {"$", "£", "USD", "GBP"} or words("money_columns") & set(words_of(name))
    if is_money and any(all(map(each.fullmatch, read.values())) for each in _THOUSANDS[: 2 - bool(units & {"$", "£"})]):
        return {text: re.sub("[.,]", "", digits) for text, digits in read.items()}
    return read


def _dates(texts: set[str]) -> dict[str, Any]:
    return _mostly(texts, _date)


def _date(text: str) -> Any:
    if match := _SHORT_YEAR.fullmatch(text):
        return f"{match[1]}{_year(match[2])}{match[3]}"
    parts: Sequence[Any] = ()
    if match := _YEAR_FIRST.fullmatch(text):
        parts = match.groups()
    elif len(text) < 40 and (match := _DAY_FIRST.fullmatch(fold(text))):
        parts = (_year(match[3]), month_number(match[2]), match[1], *match.groups()[3:])
    elif len(text) < 40 and (match := _MONTH_FIRST.fullmatch(fold(text))):
        parts = (match[3], month_number(match[1]), match[2], *match.groups()[3:])
    with suppress(ValueError):
        year, month, day, hour, minute, second = (int(each or 0) for each in parts)
        return datetime(year, month, day, hour, minute, second)
    return None


def _year(text: str) -> int:
    return int(text) if len(text) == 4 else datetime.strptime(text, "%y").year


def _is_within(cell: Any, low: float, high: float) -> bool:
    return isinstance(cell, int | float) and low < cell < high


def _moments(name: str, cells: list[Any]) -> list[Any]:
    """Unix seconds or milliseconds, or the days that Excel counts, in a column that is named as a time."""
    if {*words_of(name)[-1:]}.isdisjoint(listed("times", "api_words") | words("time_columns") | words("date_columns")):
        return cells
    if words("date_columns") & {*words_of(name)} and all(each is None or _is_within(each, *_SERIALS) for each in cells):
        return [each and _EXCEL_EPOCH + timedelta(days=each) for each in cells]
    for ticks in (1, 1000):
        low, high = (each * ticks for each in _EPOCHS)
        if all(each is None or _is_within(each, low, high) for each in cells):
            return [each and datetime.fromtimestamp(each / ticks, UTC) for each in cells]
    return cells
