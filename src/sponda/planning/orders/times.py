"""The day and the time of day that an order gives."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from sponda.lang.lexicon import listed, words_of
from sponda.lang.voice import DAY
from sponda.period import Period
from sponda.planning.orders.words import Words
from sponda.understand.periods import read_time

_CLOCK = re.compile(r"(?<![\w:.])([01]?\d|2[0-3])(?=[:.]\d| ?[ap]m)(?:[:.]([0-5]\d))?(?: ?([ap])m)?(?![\w:])", re.I)
_MOMENT = timedelta(hours=1)  # the longest period that is a time of day


def read_times(words: Words, replies: Sequence[str], now: datetime) -> Period | None:
    """The period for the tool's date, if it takes one. A time of day goes into `words.values`."""
    tool = words.effect.tool
    clocks = [name for name in words.open("string") if _is_a_clock(name, tool.properties[name].get("format"))]
    if not (tool.period or clocks):
        return None
    # What is booked or moved lies ahead, and what is recorded near.
    usual = "nearest" if "create" in words.effect.kinds else "future"
    prefer = tool.settings.prefer if tool.settings.prefer != "past" else usual
    starts = {each.start for each in words.tokens if each.text != '"'}
    own = [
        each
        for each in read_time(_dates(words), now=now, prefer=prefer).mentions
        if starts.intersection(range(*each.span))
    ]
    # Of "tomorrow's visit to Friday", the first says which.
    own = [each for each in own if _is_led(words, each.span[0])][-1:] or (own if len(own) == 1 else [])
    found = own or [each for reply in replies for each in read_time(reply, now=now, prefer=prefer).mentions][:1]
    if not found:
        said = [each for each in _CLOCK.finditer(words.text) if each.start() in starts]
        if len(said) == 1 == len(clocks):
            hour, minute, half = said[0].groups()
            hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
            words.values[clocks[0]] = f"{hours:02}:{minute or '00'}"
            words.cover(*said[0].span())
        return None
    period = found[0].period
    if len(tool.period) == 1 and period.end - period.start > DAY and not tool.takes_months():
        return None
    timed = len(clocks) == 1 and period.end - period.start <= _MOMENT
    if timed:
        words.values[clocks[0]] = f"{period.start:%H:%M}"
    for each in own if tool.period or (timed and period.start.date() - now.date() <= DAY) else ():
        words.cover(*each.span)
        words.cover(*each.day_span or each.span)
    return period if tool.period else None


def _dates(words: Words) -> str:
    """The text without "every day" and its identifiers: "loan 31 to 2 April" is no range of days."""
    text = words.text
    for at, token in enumerate(words.tokens):
        if length := words.listed(at, "recurring"):
            end = words.tokens[at + length - 1].end
            text = text[: token.start] + "_" * (end - token.start) + text[end:]
    for at, token in enumerate(words.tokens[1:]):
        if token.text.isdigit() and words.says(at, words.effect.things):
            text = text[: token.start] + "_" * len(token.text) + text[token.end :]
    return text


def _is_a_clock(name: str, form: object) -> bool:
    return form == "time" or not listed("clocks").isdisjoint(words_of(name))


def _is_led(words: Words, start: int) -> bool:
    at = next(at for at, each in enumerate(words.tokens) if each.start >= start)
    return words.is_led(at) or bool(words.listed(at, "leads"))
