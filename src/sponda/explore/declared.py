"""The meanings of codes that a document gives in extensions, or in the titles of `oneOf`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sponda.lang.words import spaced
from sponda.schema import Json
from sponda.schema.references import look_up

_TEXTS = ("x-enum-descriptions", "x-enumDescriptions", "x-enum-labels", "x-enum-titles")
_NAMES = ("x-enum-varnames", "x-enumNames", "x-enum-names", "enumNames")
_DEEPEST = 6  # references and wrappers around a schema


def declared_meanings(document: Json) -> dict[str, list[dict[str, str]]]:
    """The tables of codes, by the name of the parameter or field."""
    found = defaultdict(list)
    for name, schema in _named(document):
        if table := _table(schema, document, _DEEPEST):
            found[name].append(table)
    return dict(found)


def options_of(schema: Json) -> list[tuple[Any, Json]]:
    """The value of each option, if the schema is a choice among single values."""
    options = schema.get("oneOf") or schema.get("anyOf")
    options = [each for each in options if isinstance(each, dict)] if isinstance(options, list) else []
    values = [[each["const"]] if "const" in each else each.get("enum") for each in options]
    single = [each[0] for each in values if isinstance(each, list) and len(each) == 1]
    return list(zip(single, options, strict=True)) if len(single) == len(options) else []


def _named(document: Json) -> Iterator[tuple[str, Any]]:
    waiting: list[Any] = [document]
    while waiting:
        if isinstance(node := waiting.pop(), list):
            waiting += node
        elif isinstance(node, dict):
            waiting += node.values()
            if "in" in node and "name" in node:
                yield str(node["name"]), node
            if isinstance(node.get("properties"), dict):
                yield from node["properties"].items()


def _table(schema: Any, document: Json, depth: int) -> dict[str, str]:
    if not isinstance(schema, dict) or not depth:
        return {}
    if own := {str(code): text.strip(" .") for code, text in _pairs(schema) if text and isinstance(text, str)}:
        return own
    target = look_up(str(schema["$ref"]), document) if "$ref" in schema else None
    wrapped = (each for key in ("allOf", "anyOf") if isinstance(schema.get(key), list) for each in schema[key][:2])
    inner = (target, schema.get("schema"), schema.get("items"), *wrapped)
    return next(filter(None, (_table(each, document, depth - 1) for each in inner if each is not document)), {})


def _pairs(schema: Json) -> list[tuple[Any, Any]]:
    values = schema.get("enum")
    for key in (*_TEXTS, *_NAMES):
        if isinstance(texts := schema.get(key), dict):
            return list(texts.items())
        if isinstance(texts, list) and isinstance(values, list) and len(texts) == len(values):
            return list(zip(values, texts if key in _TEXTS else [spaced(str(t)).lower() for t in texts], strict=True))
    return [(value, option.get("title") or option.get("description")) for value, option in options_of(schema)]
