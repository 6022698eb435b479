"""Writing messages, numbers and dates in one language."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from sponda.lang import load
from sponda.period import Period

Text = str | Mapping[str, str]
"""A toolkit's wording: one string for every language, or one for each."""

DAY, HOUR = timedelta(days=1), timedelta(hours=1)


def wordings(text: Text) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text.values())


@dataclass(frozen=True)
class Voice:
    lang: str

    @property
    def messages(self) -> dict[str, Any]:
        return load(self.lang, "messages")

    def say(self, key: str, **values: object) -> str:
        return str(self.messages[key].format(**values))

    def tell(self, key: str, **values: object) -> str:
        """A message about a query."""
        return str(self.messages["query"][key].format(**values))

    def pick(self, text: Text) -> str:
        return text if isinstance(text, str) else text.get(self.lang) or next(iter(text.values()))

    def quoted(self, words: Sequence[str]) -> str:
        return ", ".join(f"“{word}”" for word in dict.fromkeys(words))

    def either(self, choices: Sequence[str]) -> str:
        *others, last = choices
        return f"{', '.join(others)} {self.say('or')} {last}" if others else last

    def number(self, value: float) -> str:
        """Two decimals, or two significant digits where that needs more. Never grouped: 1.234 reads two ways."""
        if isinstance(value, int):
            return str(value)
        decimals = max(2, 1 - math.floor(math.log10(abs(value)))) if value else 2
        return f"{value:.{decimals}f}".rstrip("0").rstrip(".").replace(".", self.messages["decimal"])

    def span(self, length: timedelta, unit: timedelta | None = None) -> str:
        """A length of time, in days where it is a whole number of them."""
        unit = unit or (DAY if length and not length % DAY else HOUR)
        amount = length / unit
        return str(self.messages["days" if unit == DAY else "hours"][amount != 1].format(n=self.number(amount)))

    def day(self, day: date, form: str = "day") -> str:
        month, weekday = self.messages["months"][day.month - 1], self.messages["weekdays"][day.weekday()]
        return str(self.messages[form].format(day, month=month, weekday=weekday))

    def moment(self, moment: datetime) -> str:
        return self.day(moment) if moment.time() == time() else f"{self.day(moment)} {moment:%H:%M}"

    def period(self, period: Period) -> str:
        start, end = period.start, period.end
        if start.time() == end.time() == time():
            last = end - DAY
            return self.day(start) if last.date() <= start.date() else f"{self.day(start)} – {self.day(last)}"
        if start.date() == end.date():
            return f"{self.day(start)} {start:%H:%M}–{end:%H:%M}"
        return f"{self.day(start)} {start:%H:%M} – {self.day(end)} {end:%H:%M}"

    def value(self, value: object) -> str:
        match value:
            case None:
                return self.say("missing")
            case bool():
                return self.say("yes" if value else "no")
            case int() | float():
                return self.number(value)
            case datetime():
                return self.moment(value)
            case timedelta():
                return self.span(value, HOUR)
            case list() | tuple():
                return ", ".join(map(self.value, value))
            case Mapping():
                return "; ".join(f"{key}: {self.value(item)}" for key, item in value.items())
        return str(value)
