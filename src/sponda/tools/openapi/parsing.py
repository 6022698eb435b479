"""JSON or YAML as plain JSON values, within limits of size and nesting."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from sponda.errors import SpondaError

DEEPEST = 100
MOST_REPEATED = 1_000_000  # the values that a document's aliases may add to it
_CHARACTERS_A_VALUE = 50

# YAML 1.1 would also read dates, yes and no, 010 and 12:30 as something other than text.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]{1,100})?([eE][+-]?[0-9]{1,2})?")
_CONSTANTS = {"": None, "~": None} | {
    spelling: value
    for word, value in {"null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}


def too_deep(place: str) -> SpondaError:
    return SpondaError(f"{place}: nested more than {DEEPEST} levels deep. Use $ref for the inner parts.")


def parse(content: bytes, place: str) -> Any:
    try:
        return json.loads(content)
    except RecursionError:
        raise too_deep(place) from None
    except ValueError as error:
        as_json = error
    try:
        return _Builder(place).build(content)
    except yaml.YAMLError as error:
        if isinstance(as_json, json.JSONDecodeError) and as_json.doc.lstrip().startswith("{"):
            raise SpondaError(f"{place}, line {as_json.lineno}: not valid JSON: {as_json.msg}.") from None
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
            line = error.problem_mark.line + 1
            hint = "Look near it for a tab, a no-break space or text that needs quotes."
            raise SpondaError(f"{place}, line {line}: not valid YAML or JSON: {error.problem}. {hint}") from None
        raise SpondaError(f"{place}: not JSON or YAML text. Save it as UTF-8.") from None


@dataclass
class _Open:
    """A list or a mapping whose end has not been read. A mapping's items are its keys and values in turn."""

    anchor: str | None = None
    is_mapping: bool = False
    items: list[Any] = field(default_factory=list)
    weight: int = 1

    @property
    def wants_key(self) -> bool:
        return self.is_mapping and len(self.items) % 2 == 0


class _Builder:
    """Works on the parser's events, so that a bomb is weighed before anything expands it, and no tag runs code."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.stack = [_Open()]
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.repeated = 0

    def build(self, content: bytes) -> Any:
        for event in yaml.parse(content, Loader=yaml.CSafeLoader):
            if isinstance(event, yaml.ScalarEvent):
                self._add(self._scalar(event), 1 + len(event.value) // _CHARACTERS_A_VALUE, event.anchor)
            elif isinstance(event, yaml.AliasEvent):
                self._add(*self._alias(event), None)
            elif isinstance(event, yaml.CollectionStartEvent):
                self.stack.append(_Open(event.anchor, isinstance(event, yaml.MappingStartEvent)))
                if len(self.stack) > DEEPEST + 1:
                    raise too_deep(self._at(event))
            elif isinstance(event, yaml.CollectionEndEvent):
                done = self.stack.pop()
                self._add(self._mapping(done.items, event) if done.is_mapping else done.items, done.weight, done.anchor)
        documents = [each for each in self.stack[0].items if each is not None]
        if len(documents) > 1:
            raise SpondaError(f"{self.place}: holds {len(documents)} YAML documents. Keep only the OpenAPI one.")
        return documents[0] if documents else None

    def _at(self, event: Any) -> str:
        return f"{self.place}, line {event.start_mark.line + 1}"

    def _add(self, value: Any, weight: int, anchor: str | None) -> None:
        self.stack[-1].items.append(value)
        self.stack[-1].weight += weight
        if anchor:
            self.anchors[anchor] = (value, weight)

    def _scalar(self, event: yaml.ScalarEvent) -> Any:
        text = event.value
        if event.style or self.stack[-1].wants_key or (event.tag or "").endswith(":str"):
            return text
        return json.loads(text) if _NUMBER.fullmatch(text) else _CONSTANTS.get(text, text)

    def _alias(self, event: yaml.AliasEvent) -> tuple[Any, int]:
        if event.anchor not in self.anchors:
            raise SpondaError(f"{self._at(event)}: *{event.anchor} has no anchor that ends before it. Use $ref.")
        value, weight = self.anchors[event.anchor]
        self.repeated += weight
        if self.repeated > MOST_REPEATED:
            raise SpondaError(f"{self._at(event)}: YAML aliases expand to over {MOST_REPEATED:,} values. Use $ref.")
        return value, weight

    def _mapping(self, items: list[Any], event: Any) -> dict[str, Any]:
        if any(isinstance(key, list | dict) for key in items[::2]):
            raise SpondaError(f"{self._at(event)}: a key above is a list or a mapping. Put it in quotes.")
        own = dict(zip(map(str, items[::2]), items[1::2], strict=True))
        bases = own.pop("<<", [])
        bases = [each for each in (bases if isinstance(bases, list) else [bases]) if isinstance(each, dict)]
        return {key: value for each in (*reversed(bases), own) for key, value in each.items()}
