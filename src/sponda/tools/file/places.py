"""Checks on a file's tables, with errors that give the dotted key and the fix."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import islice
from typing import Any

from pydantic import ValidationError

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.settings import S

_MOST_LISTED = 20
_WANTED = {
    "tuple_type": 'write a list, such as ["a", "b"]',
    "list_type": 'write a list, such as ["a", "b"]',
    "dict_type": 'write a table, such as { key = "value" }',
    "model_type": 'write a table, such as { key = "value" }',
    "string_type": "write a text in quotes",
    "bool_type": "write true or false",
    "bool_parsing": "write true or false",
    "missing": "a value is missing",
}
# Pydantic names the branch of a union as if it were a key.
_BRANCH = re.compile(r"str|[\w-]+\[.*\]")


@contextmanager
def blamed_on(place: str) -> Iterator[None]:
    """Put `place` before any error, also one from the user's own code."""
    try:
        yield
    except SpondaError as error:
        raise SpondaError(f"{place}: {error}") from error
    except (Exception, SystemExit) as error:
        raise SpondaError(f"{place}: {type(error).__name__}: {error}") from error


def check_known(place: str, what: str, name: str, known: Collection[str]) -> None:
    if name in known:
        return
    folded = {each.lower(): each for each in known}
    if close := get_close_matches(name.lower(), folded, n=1):
        raise SpondaError(f"{place}: no such {what}. Did you mean {folded[close[0]]}?")
    more = f" and {len(known) - _MOST_LISTED} more" if len(known) > _MOST_LISTED else ""
    raise SpondaError(f"{place}: no such {what}. Known: {', '.join(islice(known, _MOST_LISTED)) or 'none'}{more}.")


def table(place: str, value: Any) -> Json:
    if not isinstance(value, dict):
        raise SpondaError(f"{place}: write a table: [{place}], then its keys.")
    return dict(value)


def tables(place: str, value: Any) -> Iterator[tuple[str, str, Json]]:
    """The name, place and content of each table in a table."""
    for name, each in table(place, value).items():
        yield name, f"{place}.{name}", table(f"{place}.{name}", each)


def entries(place: str, value: Any, example: str) -> Iterator[tuple[str, str, str]]:
    """The key, place and text of each entry in a table whose keys are a person's words."""
    for key, text in table(place, value).items():
        here = f"{place}.{json.dumps(key, ensure_ascii=False)}"
        if not (key.strip() and isinstance(text, str) and text.strip()):
            raise SpondaError(f"{here}: write words in quotes on both sides, such as {example}.")
        yield key.strip(), here, text.strip()


def texts(place: str, value: Any) -> list[str]:
    """One text, or a list of them."""
    listed = value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in listed):
        raise SpondaError(f"{place}: write a text in quotes, or a list of them.")
    return listed


def validated(kind: type[S], place: str, content: Json, also: Collection[str] = ()) -> S:
    """`also` are keys that the caller has taken out of `content`, and that a misspelt key may be meant for."""
    keys = [*(field.alias or name for name, field in kind.model_fields.items()), *also]
    for key in content:
        check_known(f"{place}.{key}", "key", key, keys)
    try:
        return kind.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
    path = ".".join([place, *(step for step in first["loc"] if isinstance(step, str) and not _BRANCH.fullmatch(step))])
    if first["type"] == "extra_forbidden":
        inner = kind.model_json_schema().get("$defs", {}).values()
        check_known(path, "key", str(first["loc"][-1]), [key for each in inner for key in each.get("properties", ())])
    raise SpondaError(f"{path}: {_WANTED.get(first['type'], first['msg']).rstrip('.')}.")
