"""Say what is wrong with a value, in words that a small model can act on."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from sponda.schema.kinds import Json

if TYPE_CHECKING:
    from jsonschema import ValidationError

MAX_LISTED = 10
_MAX_SHOWN = 60

_DEMANDS = {
    "const": "must be {}",
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "multipleOf": "must be a multiple of {}",
    "minLength": "must have at least {} characters",
    "maxLength": "must have at most {} characters",
    "minItems": "must have at least {} items",
    "maxItems": "must have at most {} items",
    "uniqueItems": "must have no repeated items",
    "pattern": "must match {}",
}


@dataclass(frozen=True)
class Problem:
    """`parameter` is the top-level name, empty for the value as a whole; `missing` says that it was not given."""

    parameter: str
    message: str
    missing: bool = False


def problems(value: Any, schema: Json) -> list[Problem]:
    """One problem for each place where `value` breaks `schema`. Formats, such as dates, are not checked."""
    found: dict[str, Problem] = {}
    for error in _validator()(schema).iter_errors(value):
        for path, complaint, absent in _complaints(error):
            place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")
            parameter = path[0] if path and isinstance(path[0], str) else ""
            message = f"{place or 'The value'} {complaint}."
            found.setdefault(place, Problem(parameter, message, absent and len(path) == 1))
    return list(found.values())


def _complaints(error: "ValidationError") -> Iterator[tuple[list[str | int], str, bool]]:
    path = list(error.absolute_path)
    schema = error.schema if isinstance(error.schema, dict) else {}
    given: Any = error.instance
    declared = schema.get("properties") or {}
    if error.validator == "required":
        for name in (name for name in schema["required"] if name not in given):
            choices = _choices(declared.get(name), "")
            yield [*path, name], f"is required: one of {choices}" if choices else "is required", True
    elif error.validator == "additionalProperties" and "patternProperties" not in schema:
        for name in (name for name in given if name not in declared):
            yield [*path, name], "is not a parameter", False
    else:
        yield path, f"{_demand(str(error.validator), schema, given)}, not {_shown(given)}", False


def _demand(keyword: str, schema: Json, given: Any) -> str:
    if choices := _choices(schema, given):
        return f"must be one of {choices}"
    if keyword in _DEMANDS:
        return _DEMANDS[keyword].format(schema[keyword])
    if keyword == "type":
        return f"must be of type {_form(schema)}"
    if keyword in ("anyOf", "oneOf"):
        return f"must fit one of: {'; '.join(dict.fromkeys(map(_form, schema[keyword][:MAX_LISTED])))}"
    return "must fit its schema"


def _form(schema: Any) -> str:
    if not isinstance(schema, dict):
        return "any"
    kinds = schema.get("type", "any")
    named = " or ".join(map(str, kinds)) if isinstance(kinds, list) else str(kinds)
    required = schema.get("required")
    needs = f" with {', '.join(map(str, required[:MAX_LISTED]))}" if isinstance(required, list) and required else ""
    return _choices(schema, "") or named + needs


def _choices(schema: Any, given: Any) -> str:
    if not isinstance(schema, dict) or not isinstance(schema.get("enum"), list):
        return ""
    values = [_shown(each, limit=None) for each in schema["enum"]]
    if len(values) <= MAX_LISTED:
        return ", ".join(values)
    nearest = get_close_matches(_shown(given), values, MAX_LISTED, cutoff=0) if given else values[:MAX_LISTED]
    return f"{', '.join(nearest)} (and {len(values) - MAX_LISTED} more)"


def _shown(value: Any, limit: int | None = _MAX_SHOWN) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if limit is None or len(text) <= limit else f"{text[:limit]}..."


@cache
def _validator() -> Any:
    # jsonschema is slow to import, and many commands validate nothing.
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry

    extend: Any = validators.extend
    checks = {keyword: _lenient(keyword, check) for keyword, check in Draft202012Validator.VALIDATORS.items()}
    # The default registry would download a remote reference.
    return partial(extend(Draft202012Validator, checks), registry=Registry())


def _lenient(keyword: str, check: Callable[..., Any]) -> Callable[..., list[Any]]:
    def checked(validator: Any, expected: Any, value: Any, schema: Json) -> list[Any]:
        if value is None and schema.get("nullable"):
            return []
        try:
            return list(check(validator, expected, value, schema) or ())
        except Exception:
            # A rule that cannot be applied (an unknown type, a foreign regex, a remote $ref) is no fault of the value.
            return []

    return checked
