"""How a listing is paged: what the toolkit declares, over a guess from the names of parameters and fields.

`inputs` are the schemas of parameters, by name.
"""

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.paging.names import mentions, named
from sponda.tools.paging.settings import Paging
from sponda.tools.settings import no_such

USUAL_SIZE, LARGE_SIZE = 100, 1000


def _number(schema: Json, key: str) -> int | None:
    value = str(schema.get(key)).removesuffix(".0")
    return int(value) if value.isascii() and value.isdigit() else None


def _may_page(schema: Json) -> bool:
    is_dated = str(schema.get("format")).startswith("date")
    return not is_dated and "enum" not in schema and schema.get("type") not in ("boolean", "array", "object")


def size_parameter(inputs: dict[str, Json]) -> str | None:
    found = named("size", inputs) + named("maybe_size", inputs)
    numeric = (name for name in found if all(str(each).isdigit() for each in inputs[name].get("enum", ())))
    return next((name for name in numeric if inputs[name].get("type") not in ("boolean", "array", "object")), None)


def largest_size(schema: Json) -> int | None:
    sizes = [int(each) for each in schema.get("enum", ()) if str(each).isdecimal()]
    largest = max(sizes, default=None) or _number(schema, "maximum")
    return largest if sizes or not largest else min(largest, LARGE_SIZE)


def default_size(schema: Json) -> int | None:
    return _number(schema, "default")


def guess_paging(inputs: dict[str, Json], fields: dict[str, Json], *, of_record: bool = False) -> Paging | None:
    """`fields` are the response's, by dotted path. Under a record's own path, `next` may be the next record."""
    query = {name: schema for name, schema in inputs.items() if _may_page(schema)}
    around = [path for path in fields if "[]" not in path]
    size = size_parameter(inputs)
    follows = named("next", around) + named("maybe_next", around)
    # `start` and `after` as often bound a period, so they need more than their names.
    starts = [name for name in named("maybe_offset", query) if size and _counts_rows(query[name])]
    afters = [name for name in named("maybe_cursor", query) if follows or mentions("about_paging", _about(query[name]))]
    offsets = [name for name in named("offset", query) if not str(query[name].get("minimum")).startswith("-")]
    candidates = {"cursor": named("cursor", query) + afters, "page": named("page", query), "offset": offsets + starts}
    for style, names in candidates.items():
        if names:
            return _completed({"style": style, "parameter": names[0], "size_parameter": size}, inputs)
    is_list = any(each.get("type") == "array" for each in fields.values())
    if is_list and follows and (size or not of_record):
        return _completed({"style": "link", "size_parameter": size}, inputs)
    return None


def _about(schema: Json) -> str:
    return str(schema.get("description", ""))


def _counts_rows(schema: Json) -> bool:
    return _number(schema, "default") in (0, 1) or mentions("about_paging", _about(schema))


def _first(schema: Json, style: str) -> int | None:
    stated = [_number(schema, key) for key in ("default", "minimum")]
    stated += [number for number in (0, 1) if mentions(f"from_{number}", _about(schema))]
    return next((each for each in stated if each in (0, 1)), None) if style in ("page", "offset") else None


def _completed(values: Json, inputs: dict[str, Json]) -> Paging:
    if name := values.get("size_parameter"):
        schema = inputs[name]
        values = {"size": largest_size(schema) or max(default_size(schema) or 0, USUAL_SIZE)} | values
    if name := values.get("parameter"):
        values = {"first": _first(inputs[name], values["style"])} | values
    return Paging(**values)


def settle(declared: Paging | None, guess: Paging | None, inputs: dict[str, Json], place: str) -> Paging:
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
    size = guess.size_parameter or size_parameter(inputs)
    values = {"style": style, "parameter": parameter, "size_parameter": size} | values
    if style != "link" and not values["parameter"]:
        raise SpondaError(f"{place}: paging by {style} needs `parameter`. Known: {', '.join(inputs) or 'none'}.")
    if style == "link" and declared.parameter and not declared.style:
        raise SpondaError(f"{place}: say how {declared.parameter} pages: style = page, offset or cursor.")
    return _completed(values, inputs)
