"""Bringing an attempt's arguments to its tool's schema."""

from contextlib import suppress
from typing import Any

from sponda.models.repair.attempt import UNREADABLE, Attempt, Level, Unmendable, highest
from sponda.models.repair.envelopes import ARGUMENT_KEYS, NAME_KEYS
from sponda.models.repair.offered import Offered, squeezed
from sponda.models.repair.syntax import checked, read
from sponda.schema import Json, coerce, inline, problems
from sponda.schema.kinds import required_names, wanted_kinds

MAX_WRAPPERS = 4
MAX_PROBLEMS = 3

_WRAPPERS = {*ARGUMENT_KEYS, "properties", "fields", "data", "payload", "object", "value", "json", "function"}
_SCHEMA_WORDS = {"type", "required", "additionalProperties", "description", "title", "id", *NAME_KEYS}
_NOTHING = ("", "null", "none", "nil", "undefined")


def fit(attempt: Attempt, name: str, offered: Offered) -> tuple[Json, Level]:
    """Arguments that the tool's schema accepts, and the level that it took."""
    original = offered.schemas[name]
    schema = inline(original)
    given, mended = _unwrapped(_with_positional(attempt, schema), name, schema, offered)
    level = highest(attempt.level, "syntax") if mended else attempt.level
    declared = _with_declared_names(given, schema)
    arguments = declared
    if problems(declared, original):
        arguments = checked(_coerced(declared, schema, original))
        if found := problems(arguments, original):
            raise Unmendable(" ".join(problem.message for problem in found[:MAX_PROBLEMS]))
    changed = declared != given or (arguments is not declared and not attempt.untyped)
    return arguments, "values" if changed else level


def _declared(schema: Json) -> Json:
    return schema["properties"] if isinstance(schema.get("properties"), dict) else {}


def _with_positional(attempt: Attempt, schema: Json) -> Any:
    if not attempt.positional:
        return attempt.arguments
    first, *others = attempt.positional
    if isinstance(first, dict) and not others and not attempt.arguments:
        return first
    # The order of a schema's properties promises nothing, so only one unnamed value can be placed.
    places = [name for name in required_names(schema) or _declared(schema) if name not in attempt.arguments]
    if others or len(places) != 1:
        raise Unmendable("Give each argument by name.")
    return {places[0]: first} | attempt.arguments


def _unwrapped(value: Any, name: str, schema: Json, offered: Offered) -> tuple[Json, bool]:
    mended = False
    for step in range(MAX_WRAPPERS + 2):
        if _is_nothing(value) or value in ([], "()"):
            return {}, mended or value is not None
        if isinstance(value, str):
            value, sloppy = read(value)
            mended |= sloppy or step > 0
            continue
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        elif not isinstance(value, dict):
            break
        elif key := _wrapper(value, name, schema, offered):
            value = value[key]
        else:
            return checked(value), mended
        mended = True
    raise Unmendable(UNREADABLE)


def _wrapper(value: Json, name: str, schema: Json, offered: Offered) -> str | None:
    if _is_open(schema) or value.keys() & _declared(schema).keys() - _SCHEMA_WORDS:
        return None
    keys = [key for key in value if key not in _SCHEMA_WORDS or (key == "function" and isinstance(value[key], dict))]
    if len(keys) != 1 or not (keys[0] in _WRAPPERS or offered.find(keys[0]) == name):
        return None
    if any(isinstance(value.get(key), str) and offered.find(value[key]) != name for key in NAME_KEYS):
        return None
    return keys[0]


def _is_open(schema: Json) -> bool:
    elsewhere = schema.keys() & {"patternProperties", "anyOf", "oneOf", "allOf", "if"}
    return bool(elsewhere) or schema.get("additionalProperties", "properties" not in schema) is not False


def _with_declared_names(given: Json, schema: Json) -> Json:
    if _is_open(schema):
        return given
    declared = [*_declared(schema), *required_names(schema)]
    spelled = {squeezed(name): name for name in declared if name not in given}
    named = {}
    for key, value in given.items():
        if name := key if key in declared else spelled.pop(squeezed(key), None):
            named[name] = value
        elif declared and not _is_nothing(value):
            # Dropping it could drop a condition that the model relies on.
            raise Unmendable(f"{key[:60]} is not a parameter. Use: {', '.join(_declared(schema))}.")
    return named


def _coerced(value: Any, schema: Any, original: Json | None = None) -> Any:
    if not isinstance(schema, dict) or (original is None and not problems(value, schema)):
        return value
    kinds = wanted_kinds(schema)
    if (
        isinstance(value, dict)
        and "object" not in kinds
        and value.keys() - {"type", "description"} == {"value"}
        and original is None
    ):
        return _coerced(value["value"], schema)
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")) and "string" not in kinds:
        with suppress(Unmendable):
            value = read(value)[0]
    if isinstance(value, str) and "array" in kinds and ("," in value or _is_nothing(value)):
        # One item or several? Only the model knows.
        return value
    if isinstance(value, list) and isinstance(schema.get("items"), dict):
        return [_coerced(item, schema["items"]) for item in value]
    if not isinstance(value, dict) or not (declared := _declared(schema)):
        return coerce(value, schema)
    faulty = {problem.parameter for problem in problems(value, original or schema)}
    mended = {key: _coerced(each, declared.get(key)) if key in faulty else each for key, each in value.items()}
    omitted = {
        key
        for key in faulty & declared.keys() & mended.keys() - set(required_names(schema))
        if _is_nothing(mended[key]) and problems(mended[key], declared[key])
    }
    mended = {key: each for key, each in mended.items() if key not in omitted}
    return coerce(mended, schema) if _is_open(schema) and problems(mended, schema) else mended


def _is_nothing(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in _NOTHING)
