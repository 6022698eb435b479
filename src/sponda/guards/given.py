"""For tools of which only the schema is known: a value must come from the conversation, not from the model."""

import math
import re
from collections.abc import Iterator
from typing import Any

from sponda.guards.verdict import Ask, Context, Heal, Verdict
from sponda.lang.words import content_words, numbered, spaced, split
from sponda.results.content import label_of
from sponda.schema import Json
from sponda.terms import is_equivalent
from sponda.tools.tool import Call

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*|\.\d+")
_SHORTEST_PREFIX, _LONGEST_CODE = 3, 5
_TIME_STEPS = (7, 12, 24, 30, 60, 365, 3600)


def given(call: Call, context: Context) -> Verdict:
    """An optional value that nobody gave is dropped. For a required one, the user is asked."""
    tool, source = context.tool, _Source(f"{context.said}\n{context.seen}")
    kept = {}
    for name, value in call.arguments.items():
        schema = tool.properties.get(name, {})
        if (
            name in (*context.settled, *tool.period)
            or source.gives(value, name, schema)
            or (name in tool.required and (value == schema.get("default") or source.may_imply(value, schema)))
        ):
            kept[name] = value
        elif name in tool.required:
            return Ask(context.voice.say("ask_value", label=label_of(context.toolkit, name, context.voice)))
    if dropped := [name for name in call.arguments if name not in kept]:
        return Heal(Call(call.name, kept), f"dropped what the user did not give: {', '.join(dropped)}")
    return None


class _Source:
    def __init__(self, text: str) -> None:
        self._words = {word.text for word in split(text)}
        spelt = (numbered(table).get(word) for word in self._words for table in ("cardinals", "ordinals"))
        self._figures = {
            *(each for written in _FIGURE.findall(text) for each in _readings(written)),
            *filter(None, spelt),
        }

    def gives(self, value: Any, name: str, schema: Json) -> bool:
        match value:
            case bool():
                return value != schema.get("default") and self._says(spaced(name))
            case int() | float():
                return any(_same_digits(value, each) for each in self._figures)
            case str():
                return self._says(spaced(value))
            case list() | dict():
                items = value.values() if isinstance(value, dict) else value
                return any(self.gives(each, name, {}) for each in items)
        return False

    def may_imply(self, value: Any, schema: Json) -> bool:
        """Whether the value could follow from the words: 0 from "at rest", USD from "dollars"."""
        match value:
            case bool():
                return True
            case int() | float():
                steps = (each * step for each in (1, *self._figures) for step in _TIME_STEPS)
                return value in (0, 1, *steps) and bool(self._figures or value > 1)
            case str():
                return "enum" in schema or (0 < len(value) <= _LONGEST_CODE and value.isupper())
            case list():
                return any(self.may_imply(each, schema.get("items", {})) for each in value if isinstance(each, str))
        return False

    def _says(self, text: str) -> bool:
        return any(self._has(word) for word in content_words(text))

    def _has(self, word: str) -> bool:
        if word in self._words or word.isdigit():
            return word in self._words or int(word[:18]) in self._figures
        short = (each for each in self._words if min(len(each), len(word)) >= _SHORTEST_PREFIX + 1)
        return any(each.startswith(word) or word.startswith(each) for each in short) or any(
            is_equivalent(each, word) for each in self._words
        )


def _readings(written: str) -> Iterator[float]:
    """With either decimal mark, and as a list with no spaces."""
    for text in (written.replace(",", ""), written.replace(".", "").replace(",", "."), *written.split(",")):
        if text.count(".") <= 1:
            yield float(text)


def _same_digits(value: float, figure: float) -> bool:
    """Equal but for sign and a power of ten, as 0.05 is to "5%" and 2000000 to "2 million"."""
    if not (value and figure and math.isfinite(figure)):
        return value == figure
    power = math.log10(abs(value)) - math.log10(figure)
    return math.isclose(power, round(power), abs_tol=1e-9) and abs(round(power)) != 1
