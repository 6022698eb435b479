"""The unit that a field's name or description gives."""

import re
from collections.abc import Sequence

from sponda.lang import fold
from sponda.lang.words import spaced, units

_SHORT_UNITS = ("%", "°c", "°f", "km", "kg", "kw", "m3", "m2", "m³", "m²", "mm", "cm")  # that are never words
_TOKEN = re.compile(r"°[cf]|km/h|%|[a-z]+[23²³]?")
_TIMES = ("h", "min", "s")


def with_whole_units(words: Sequence[str]) -> tuple[str, ...]:
    """The words of a name, with a unit that its capitals split, such as `kWh`, in one piece again."""
    joined = "".join(words[-2:])
    return (*words[:-2], joined) if len(words) > 1 and len(words[-2]) == 1 and joined in units() else tuple(words)


def ends_in_rate(words: Sequence[str]) -> bool:
    """Whether a name ends as `speed_km_h` or `price_eur_kg` does, so that its last word is not its unit."""
    if len(words) < 2 or not all(word in units() for word in words[-2:]):
        return False
    above, below = (units()[word][0] for word in words[-2:])
    return below in _TIMES or (is_currency(above) and below != "cents")


def unit_in_name(name: str) -> tuple[str, bool] | None:
    words = with_whole_units(_TOKEN.findall(fold(spaced(name))))
    if not words or "per" in words or ends_in_rate(words):
        return None
    whole = (word for word in words if len(word) > 1 and word in units())
    word = words[-1] if words[-1] in units() and (len(words) > 1 or len(words[-1]) > 1) else next(whole, "")
    return units().get(word)


def unit_in_text(text: str) -> tuple[str, bool] | None:
    words = _TOKEN.findall(fold(text.replace("€", " eur ")))
    found = {units()[word] for word in words if word in units() and (len(word) > 2 or word in _SHORT_UNITS)}
    return found.pop() if len(found) == 1 and "per" not in words and "/" not in text.replace("km/h", "") else None


def is_currency(symbol: str) -> bool:
    return len(symbol) == 3 and symbol.isupper()


def currency_in(text: str) -> str | None:
    symbols = (units()[word][0] for word in _TOKEN.findall(fold(text)) if word in units())
    return next(filter(is_currency, symbols), None)
