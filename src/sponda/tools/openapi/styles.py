"""Writing a value in a parameter's declared style. Every value is escaped, so only the style adds structure."""

import json
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import quote

from sponda.tools.openapi.parameters import Parameter

_SEPARATORS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}


def text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def escaped(value: Any) -> str:
    return quote(text(value), safe="", errors="replace")


def _parts(parameter: Parameter, value: Any, write: Callable[[Any], str]) -> list[str]:
    if parameter.style == "json":
        return [write(json.dumps(value, ensure_ascii=False, separators=(",", ":")))]
    if isinstance(value, dict):
        return [f"{write(key)}{'=' if parameter.explode else ','}{write(each)}" for key, each in value.items()]
    return [write(each) for each in (value if isinstance(value, list) else [value])]


def _joined(parameter: Parameter, parts: list[str], write: Callable[[Any], str]) -> str:
    return (write(_SEPARATORS[parameter.style]) if parameter.style in _SEPARATORS else ",").join(parts)


def in_header(parameter: Parameter, value: Any) -> str:
    return _joined(parameter, _parts(parameter, value, text), text)


def in_path(parameter: Parameter, value: Any) -> str:
    if parameter.style == "matrix":
        return "".join(f";{pair}" for pair in in_query(parameter, value))
    parts = _parts(parameter, value, escaped)
    if parameter.style == "label":
        return "." + ("." if parameter.explode else ",").join(parts)
    return _joined(parameter, parts, escaped)


def in_query(parameter: Parameter, value: Any) -> list[str]:
    """The `name=value` pairs, as a query, a form and a cookie have them."""
    name = escaped(parameter.name)
    if parameter.style == "deepObject":
        return list(_bracketed(name, value))
    parts = _parts(parameter, value, escaped)
    if not parameter.explode or parameter.style == "json":
        return [f"{name}={_joined(parameter, parts, escaped)}"] if parts else []
    return parts if isinstance(value, dict) else [f"{name}={part}" for part in parts]


def _bracketed(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _bracketed(f"{name}%5B{escaped(key)}%5D", each)
    elif isinstance(value, list):
        for index, each in enumerate(value):
            yield from _bracketed(f"{name}%5B{index}%5D" if isinstance(each, dict | list) else f"{name}%5B%5D", each)
    elif value is not None:
        yield f"{name}={escaped(value)}"
