"""JSON's types, as values have them and as schemas ask for them."""

from typing import Any

Json = dict[str, Any]

# bool comes before int, of which it is a subclass.
_KINDS = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}


def kind_of(value: Any) -> str | None:
    return next((kind for python, kind in _KINDS.items() if isinstance(value, python)), None)


def wanted_kinds(schema: Json) -> list[str]:
    """The types that `schema` names; none if it takes any."""
    declared = schema.get("type")
    return [kind for kind in _KINDS.values() if kind in (declared if isinstance(declared, list) else [declared])]


def required_names(schema: Json) -> list[str]:
    # Draft 3 and hand-written schemas put `required: true` on the property itself.
    required = schema.get("required")
    return required if isinstance(required, list) else []
