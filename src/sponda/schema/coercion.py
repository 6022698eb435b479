"""Mend a value whose meaning is plain but whose form is not the schema's."""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from math import isfinite
from typing import Any

from sponda.schema.kinds import Json, kind_of, required_names, wanted_kinds
from sponda.schema.validation import problems

_NUMBER = re.compile(r"[+-]?[0-9]{1,100}(\.[0-9]{1,100})?([eE][+-]?[0-9]{1,2})?")
# "1.000" is one to some writers and a thousand to others.
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}\.000")
_SEPARATORS = re.compile(r"[\s_-]+")


def coerce(value: Any, schema: Json) -> Any:
    """`value` in the form that an inlined `schema` asks for. What would take a guess is left for `problems`."""
    if not isinstance(schema, dict):
        return value
    if schema.get("nullable") and (value is None or (value == "null" and problems(value, schema))):
        return None
    if isinstance(options := schema.get("anyOf") or schema.get("oneOf"), list):
        value = _one_of(value, options)
    value = _typed(value, wanted_kinds(schema))
    if isinstance(schema.get("enum"), list):
        return _listed(value, schema["enum"])
    if isinstance(value, dict):
        return _properties(value, schema)
    if isinstance(value, list):
        return [coerce(item, _item_schema(schema, index)) for index, item in enumerate(value)]
    return value


def _one_of(value: Any, options: list[Json]) -> Any:
    if any(not problems(value, option) for option in options):
        return value
    mended = [each for option in options if not problems(each := coerce(value, option), option)]
    # Wrapping in an array nearly always succeeds, so it yields to any other reading.
    mended = [each for each in mended if not isinstance(each, list)] or mended
    return mended[0] if mended and all(each == mended[0] for each in mended) else value


def _typed(value: Any, kinds: list[str]) -> Any:
    kind = kind_of(value)
    if value is None or kind in kinds or (kind == "integer" and "number" in kinds):
        return value
    converted = (convert(value) for wanted, convert in _CONVERSIONS.items() if wanted in kinds)
    return next((each for each in converted if each is not None), value)


def _integer(value: Any) -> int | None:
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    if not isinstance(value, str) or not _NUMBER.fullmatch(text := value.strip()) or _MAYBE_THOUSANDS.fullmatch(text):
        return None
    return int(exact) if (exact := Decimal(text)) == int(exact) else None


def _number(value: Any) -> float | None:
    if not isinstance(value, str) or not (match := _NUMBER.fullmatch(value.strip())):
        return None
    return float(match[0]) if any(match.groups()) else int(match[0])


def _boolean(value: Any) -> bool | None:
    return {"true": True, "false": False}.get(value.strip().lower()) if isinstance(value, str) else None


def _string(value: Any) -> str | None:
    return str(value) if kind_of(value) == "integer" or (isinstance(value, float) and isfinite(value)) else None


def _object(value: Any) -> Json | None:
    return parsed if isinstance(parsed := _parsed(value), dict) else None


def _array(value: Any) -> list[Any] | None:
    if isinstance(value, str) and value.lstrip().startswith("["):
        return parsed if isinstance(parsed := _parsed(value), list) else None
    return None if _is_blank(value) else [value]


_CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "integer": _integer,
    "number": _number,
    "boolean": _boolean,
    "string": _string,
    "object": _object,
    "array": _array,
}


def _parsed(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else None
    except (ValueError, RecursionError):
        return None


def _listed(value: Any, allowed: list[Any]) -> Any:
    if value in allowed or kind_of(value) not in ("string", "integer", "number", "boolean"):
        return value
    matches = [each for each in allowed if _folded(each) == _folded(value)]
    return matches[0] if len(matches) == 1 else value


def _folded(value: Any) -> str:
    text = str(value).strip().casefold()

    def separator(match: re.Match[str]) -> str:
        # A sign and a gap between digits carry meaning: "-1" is not "1", nor "1-2" "12".
        if match.start() == 0 or match.end() == len(text):
            return match[0]
        return "-" if text[match.start() - 1].isdigit() and text[match.end()].isdigit() else ""

    return _SEPARATORS.sub(separator, text)


def _properties(value: Json, schema: Json) -> Json:
    declared = schema["properties"] if isinstance(schema.get("properties"), dict) else {}
    extra = schema.get("additionalProperties")
    described_elsewhere = schema.keys() & {"patternProperties", "anyOf", "oneOf", "allOf", "if"}
    keeps_extra = described_elsewhere or (not declared if extra is None else extra is not False)
    required = required_names(schema)
    mended = {}
    for name, each in value.items():
        if name in declared:
            if name in required or not _is_omission(each, declared[name]):
                mended[name] = coerce(each, declared[name])
        elif keeps_extra or name in required:
            mended[name] = each if described_elsewhere else coerce(each, extra or {})
    return mended


def _is_omission(value: Any, schema: Any) -> bool:
    declared = schema if isinstance(schema, dict) else {}
    is_meant = value in (declared.get("enum") or ()) or (value is None and declared.get("nullable"))
    return _is_blank(value) and not is_meant


def _is_blank(value: Any) -> bool:
    return value in (None, "", "null")


def _item_schema(schema: Json, index: int) -> Any:
    positional = schema.get("prefixItems", schema.get("items"))
    return positional[index] if isinstance(positional, list) and index < len(positional) else schema.get("items")
