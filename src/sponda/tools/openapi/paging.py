"""How an operation is paged: what the toolkit declares, over a guess from the names in the document."""

import re
from collections.abc import Iterable
from functools import cache

from sponda.errors import SpondaError
from sponda.lang import LANGUAGES, fold, load
from sponda.schema import Json
from sponda.tools.openapi.parameters import Parameter
from sponda.tools.openapi.settings import Paging
from sponda.tools.settings import no_such

USUAL_SIZE = 100
_LARGEST_SIZE = 1000


def _squeezed(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", fold(name))


@cache
def _names(role: str) -> frozenset[str]:
    return frozenset(_squeezed(name) for lang in LANGUAGES for name in load(lang, "paging")[role].split())


def named(role: str, paths: Iterable[str]) -> list[str]:
    """The dotted paths whose last step, or last two, are a name for `role` in `paging.toml`."""
    endings = ((path, path.split(".")) for path in paths)
    return [path for path, steps in endings if {_squeezed("".join(steps[-n:])) for n in (1, 2)} & _names(role)]


def _number(schema: Json, key: str) -> int | None:
    value = str(schema.get(key)).removesuffix(".0")
    return int(value) if value.isascii() and value.isdigit() else None


def _may_page(schema: Json) -> bool:
    is_dated = str(schema.get("format")).startswith("date")
    return not is_dated and "enum" not in schema and schema.get("type") not in ("boolean", "array", "object")


def size_parameter(inputs: dict[str, Parameter]) -> str | None:
    return next((name for name in named("size", inputs) if inputs[name].location == "query"), None)


def largest_size(schema: Json) -> int | None:
    sizes = [each for each in schema.get("enum", ()) if isinstance(each, int)]
    largest = max(sizes, default=None) or _number(schema, "maximum")
    return largest if sizes or not largest else min(largest, _LARGEST_SIZE)


def default_size(schema: Json) -> int | None:
    return _number(schema, "default")


def guess_paging(inputs: dict[str, Parameter], fields: dict[str, Json]) -> Paging | None:
    query = {name: each.schema for name, each in inputs.items() if each.location == "query" and _may_page(each.schema)}
    around = [path for path in fields if "[]" not in path]
    size = size_parameter(inputs)
    follows = named("next", around) + named("maybe_next", around)
    # `start` and `after` as often bound a period, so they need more than their names.
    starts = [name for name in named("maybe_offset", query) if size and _number(query[name], "default") in (0, 1)]
    afters = named("maybe_cursor", query) if follows else []
    offsets = [name for name in named("offset", query) if not str(query[name].get("minimum")).startswith("-")]
    candidates = {"cursor": named("cursor", query) + afters, "page": named("page", query), "offset": offsets + starts}
    for style, names in candidates.items():
        if names:
            return _completed({"style": style, "parameter": names[0], "size_parameter": size}, inputs)
    is_list = any(each.get("type") == "array" for each in fields.values())
    # Under a record's own path, `next` may be the next record.
    if is_list and follows and (size or all(each.location != "path" for each in inputs.values())):
        return _completed({"style": "link", "size_parameter": size}, inputs)
    return None


def _completed(values: Json, inputs: dict[str, Parameter]) -> Paging:
    if name := values.get("size_parameter"):
        schema = inputs[name].schema
        values = {"size": largest_size(schema) or max(default_size(schema) or 0, USUAL_SIZE)} | values
    if values["style"] in ("page", "offset"):
        stated = (_number(inputs[values["parameter"]].schema, key) for key in ("default", "minimum"))
        values = {"first": next((each for each in stated if each in (0, 1)), None)} | values
    return Paging(**values)


def settle(declared: Paging | None, guess: Paging | None, inputs: dict[str, Parameter], place: str) -> Paging:
    """The paging to follow. With no style, only what a response itself shows is followed."""
    if declared is None:
        return guess or Paging()
    values = declared.model_dump(exclude_none=True)
    if declared.style == "none":
        return Paging(style="none")
    for name in (declared.parameter, declared.size_parameter):
        if name is not None and name not in inputs:
            raise no_such(place, "parameter", name, inputs)
    guess = guess or Paging()
    style = declared.style or guess.style or ("cursor" if declared.parameter and declared.next else "link")
    parameter = guess.parameter if style == guess.style else None
    values = {"style": style, "parameter": parameter, "size_parameter": size_parameter(inputs)} | values
    if style != "link" and not values["parameter"]:
        raise SpondaError(f"{place}: paging by {style} needs `parameter`. Known: {', '.join(inputs) or 'none'}.")
    if style == "link" and declared.parameter and not declared.style:
        raise SpondaError(f"{place}: say how {declared.parameter} pages: style = page, offset or cursor.")
    return _completed(values, inputs)
