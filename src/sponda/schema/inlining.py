"""Rewrite a schema so that it stands alone and says each thing in one way."""

from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import Any

from sponda.schema.kinds import Json, required_names
from sponda.schema.references import look_up

MAX_NODES = 2000
_REFERENCE_DEPTHS = (12, 6, 4, 3, 2, 1)

_NAMED = {"properties", "patternProperties", "dependentSchemas"}
_NESTED = {
    *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"),
    *("additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema"),
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else"),
}
_NOISE = {"title", "$ref", "$defs", "definitions", "$schema", "$id", "$comment", "discriminator"}


def inline(schema: Json, root: Json | None = None, *, keep_null: bool = False) -> Json:
    """A copy of `schema` with no references, no titles, and `X or null` written as `X`.

    References are looked up in `root`, by default the schema itself; one that leads nowhere accepts anything.
    A cycle, or a depth that would take more than `MAX_NODES` subschemas, ends in the bare type.
    Where null cannot be said by omission (a required property, an item), `nullable` remains.
    With `keep_null` it remains on every property, as in an update, where null clears what omission keeps.
    """
    document = schema if root is None else root
    for depth in _REFERENCE_DEPTHS:
        with suppress(_TooLarge):
            return _omissible(_Expansion(document, depth, MAX_NODES, keep_null).expand(schema, ()))
    return _omissible(_Expansion(document, 1 if "$ref" in schema else 0, inf, keep_null).expand(schema, ()))


class _TooLarge(Exception):
    pass


@dataclass
class _Expansion:
    document: Json
    depth: int
    nodes_left: float
    keep_null: bool

    def expand(self, schema: Json, trail: tuple[str, ...]) -> Json:
        self.nodes_left -= 1
        if self.nodes_left < 0:
            raise _TooLarge
        result = {key: self._keyword(key, value, trail) for key, value in schema.items() if key not in _NOISE}
        if isinstance(reference := schema.get("$ref"), str):
            result = _merged(self._follow(reference, trail), result)
        result = _simplified(result)
        return result if self.keep_null else _null_as_omission(result)

    def _keyword(self, key: str, value: Any, trail: tuple[str, ...]) -> Any:
        if key in _NAMED and isinstance(value, dict):
            return {name: self._nested({} if each is True else each, trail) for name, each in value.items()}
        return self._nested(value, trail) if key in _NESTED else value

    def _nested(self, value: Any, trail: tuple[str, ...]) -> Any:
        if isinstance(value, list):
            return [self._nested(each, trail) for each in value]
        return self.expand(value, trail) if isinstance(value, dict) else value

    def _follow(self, reference: str, trail: tuple[str, ...]) -> Json:
        if not isinstance(target := look_up(reference, self.document), dict):
            target = {}
        if reference in trail or len(trail) >= self.depth:
            target = {key: target[key] for key in ("type", "format", "enum", "description") if key in target}
        return self.expand(target, (*trail, reference))


def _merged(base: Json, over: Json) -> Json:
    merged = base | over
    if isinstance(base.get("properties"), dict) and isinstance(over.get("properties"), dict):
        merged["properties"] = base["properties"] | over["properties"]
        for name in base["properties"].keys() & over["properties"].keys():
            first, second = base["properties"][name], over["properties"][name]
            if isinstance(first, dict) and isinstance(second, dict):
                merged["properties"][name] = _merged(first, second)
    if required := [*required_names(base), *required_names(over)]:
        merged["required"] = list(dict.fromkeys(required))
    return merged


def _simplified(schema: Json) -> Json:
    schema = _without_null(_without_all_of(schema))
    if schema.pop("x-nullable", None) is True:  # Swagger 2.0
        schema["nullable"] = True
    if "const" in schema:
        schema["enum"] = [schema["const"]]
    for exclusive, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        # Draft 4 and OpenAPI 3.0 have a flag where later drafts have the bound.
        if isinstance(schema.get(exclusive), bool) and schema.pop(exclusive) and bound in schema:
            schema[exclusive] = schema.pop(bound)
    return schema


def _null_as_omission(schema: Json) -> Json:
    if isinstance(properties := schema.get("properties"), dict):
        required = required_names(schema)
        schema["properties"] = {
            name: _omissible(each) if isinstance(each, dict) and name not in required else each
            for name, each in properties.items()
        }
    return schema


def _without_all_of(schema: Json) -> Json:
    parts = schema.get("allOf")
    if not isinstance(parts, list) or not all(isinstance(part, dict) for part in parts):
        return schema
    if sum("anyOf" in part or "oneOf" in part or "if" in part for part in (*parts, schema)) > 1:
        return schema
    merged: Json = {}
    for part in (*parts, _without("allOf", schema)):
        merged = _merged(merged, part)
    return merged


def _without_null(schema: Json) -> Json:
    for key in ("anyOf", "oneOf", "type", "enum"):
        options = schema.get(key)
        if not isinstance(options, list) or not (kept := [each for each in options if not _is_null(key, each)]):
            continue
        schema = schema | {key: kept} | ({"nullable": True} if len(kept) < len(options) else {})
        if len(kept) == 1 and key == "type":
            schema["type"] = kept[0]
        elif len(kept) == 1 and key != "enum" and isinstance(kept[0], dict):
            schema = _merged(kept[0], _without(key, schema))
    return schema


def _is_null(key: str, option: Any) -> bool:
    name = option.get("type") if isinstance(option, dict) else option
    return option is None or (key != "enum" and name == "null")


def _omissible(schema: Json) -> Json:
    return _without("nullable", schema)


def _without(key: str, schema: Json) -> Json:
    return {name: value for name, value in schema.items() if name != key}
