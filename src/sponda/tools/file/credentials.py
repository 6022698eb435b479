"""A toolkit file is shared and committed, so one that holds a credential is refused. No message repeats the value."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from sponda.errors import SpondaError
from sponda.schema import Json

_SECRET_NAME = re.compile(
    r"(.*[-_.])?(?<!page[-_])(?<!next[-_])"
    r"((access|auth|api|client|secret|private)[-_]?(token|key|secret)|token|secret|passw(or)?d|bearer|basic"
    r"|auth|authorization|credentials?|cookie)",
    re.IGNORECASE,
)
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*|[a-z_]+")
_FROM_ENVIRONMENT = re.compile(r"(\w+ )?\$\{[\w:]+\}")
_PASSWORD_IN_URL = re.compile(r"://[^/\s:@]*:(?!\$\{)[^/\s@]+@")
_FLAG = re.compile("--(?!no-)")
_ASSIGNED = re.compile(r"(?:[?&]|^)([\w-]+)=([^&]+)")


def refuse_credentials(content: Json) -> None:
    for place in _suspects(content):
        raise SpondaError(
            f"{place}: this looks like a credential, which must stay out of the file. Put it in an environment "
            'variable and name that, as in bearer_env = "MY_TOKEN", or "${MY_TOKEN}" for an MCP server.'
        )


def _suspects(content: Json) -> Iterator[str]:
    for name, source in _items(content.get("sources")):
        for key, value in _items(source):
            place = f"sources.{name}.{key}"
            if key.endswith("_env"):
                yield from [place] if isinstance(value, str) and not _VARIABLE.fullmatch(value) else []
            elif key != "paging":
                yield from _within(place, key, value)
    for name, tool in _items(content.get("tools")):
        for parameter, schema in _items(dict(_items(tool)).get("parameters")):
            if _is_secret(parameter, dict(_items(schema)).get("default")):
                yield f"tools.{name}.parameters.{parameter}.default"
        fixed = _items(dict(_items(tool)).get("fixed"))
        yield from (f"tools.{name}.fixed.{parameter}" for parameter, value in fixed if _is_secret(parameter, value))


def _within(place: str, key: str, value: Any) -> Iterator[str]:
    for inner, each in _items(value):
        yield from _within(f"{place}.{inner}", inner, each)
    words = value.split() if isinstance(value, str) else list(map(str, value)) if isinstance(value, list) else []
    pairs = [(key, value), *(pair for word in words for pair in _ASSIGNED.findall(word))]
    pairs += [(flag, word) for flag, word in pairwise(words) if _FLAG.match(flag) and not word.startswith("-")]
    if any(_is_secret(*pair) for pair in pairs) or any(map(_PASSWORD_IN_URL.search, words)):
        yield place


def _is_secret(name: str, value: Any) -> bool:
    return bool(isinstance(value, str) and _SECRET_NAME.fullmatch(name) and not _FROM_ENVIRONMENT.fullmatch(value))


def _items(value: Any) -> list[tuple[str, Any]]:
    return list(value.items()) if isinstance(value, dict) else []
