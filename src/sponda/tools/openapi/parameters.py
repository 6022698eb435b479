"""An operation's parameters and body, as one flat set of arguments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from sponda.errors import SpondaError
from sponda.schema import Json, coerce
from sponda.tools.openapi.addresses import PLACEHOLDER
from sponda.tools.openapi.references import References, listed, mapping

JSON, FORM, MULTIPART = "application/json", "application/x-www-form-urlencoded", "multipart/form-data"

_DEFAULT_STYLES = {"path": "simple", "header": "simple", "query": "form", "cookie": "form", "formData": "form"}
_COLLECTION_STYLES = {"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}
_NOT_SCHEMA = {"name", "in", "required", "collectionFormat", "allowEmptyValue", "style", "explode"}
_NOT_FOR_A_MODEL = {"xml", "externalDocs", "examples"}
_SUBSCHEMAS = {"items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf"}
# These say who is asking, and how a message is framed. No argument may set them.
_OWN_HEADERS = {"accept", "authorization", "content-length", "content-type", "host", "transfer-encoding"}
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


@dataclass(frozen=True)
class Parameter:
    """`name` is the API's own. A `whole` parameter is the body itself, and the style `json` writes a value as JSON."""

    name: str
    location: str
    schema: Json
    required: bool = False
    style: str = "form"
    explode: bool = True
    whole: bool = False

    @property
    def is_preset(self) -> bool:
        """Whether its default stands in for it. One choice of a filter does not: its rows would pass for all."""
        is_filter = self.location == "query" and len(self.schema.get("enum", ())) > 1
        return self.schema.get("default") is not None and not is_filter


def is_json(media_type: str) -> bool:
    return media_type.partition(";")[0].strip().lower().endswith(("/json", "+json"))


def paging_inputs(inputs: dict[str, Parameter]) -> dict[str, Json]:
    """The schemas of the parameters that may choose a page."""
    return {name: each.schema for name, each in inputs.items() if each.location in ("query", "body") and not each.whole}


def read_parameters(
    path: str, item: Json, operation: Json, refs: References
) -> tuple[dict[str, Parameter], str | None]:
    """The parameters by the names that the tool gives them, and the body's media type if there is a body."""
    declared: dict[tuple[str, str], Json] = {}
    for each in map(refs.resolve, (*listed(item.get("parameters")), *listed(operation.get("parameters")))):
        if each.get("name") is None or str(each.get("in")) not in (*_DEFAULT_STYLES, "body"):
            given = f"name={each.get('name')!r}, in={each.get('in')!r}"
            raise SpondaError(f"a parameter ({given}) needs a `name`, and an `in` of path, query, header or cookie.")
        declared[each["in"], str(each["name"])] = each
    in_path = PLACEHOLDER.findall(path)
    for name in in_path:
        declared.setdefault(("path", name), {"in": "path", "name": name, "type": "string"})
    found = [
        _parameter(each, refs)
        for (location, name), each in declared.items()
        if location != "body" and (location != "path" or name in in_path)
        if location != "header" or name.lower() not in _OWN_HEADERS
    ]
    media_type, body = _body(operation, list(declared.values()), refs)
    named: dict[str, Parameter] = {}
    for parameter in (*found, *body):
        name = parameter.name
        while name in named:
            name = f"{parameter.location}_{name}"
        named[name] = parameter
    return named, media_type


def _parameter(declared: Json, refs: References) -> Parameter:
    name, location = str(declared["name"]), declared["in"]
    if location in ("header", "cookie") and not _HEADER_NAME.fullmatch(name):
        raise SpondaError(f"{name!r} cannot be the name of a {location}.")
    style = str(declared.get("style", _DEFAULT_STYLES[location]))
    explode = declared.get("explode", style == "form") is True
    if content := mapping(declared.get("content")):
        media_type, media = next(iter(content.items()))
        schema, style = mapping(media).get("schema"), "json" if is_json(media_type) else style
    elif (schema := declared.get("schema")) is None:
        schema = {key: value for key, value in declared.items() if key not in _NOT_SCHEMA}
        collection = str(declared.get("collectionFormat"))
        style, explode = _COLLECTION_STYLES.get(collection, style), collection == "multi"
    required = location == "path" or declared.get("required") is True
    described = _tidy(refs.schema(schema), declared)
    return Parameter(name, "body" if location == "formData" else location, described, required, style, explode)


def _tidy(schema: Json, holder: Json) -> Json:
    tidy = {key: value for key, value in schema.items() if key not in _NOT_FOR_A_MODEL and not key.startswith("x-")}
    tidy |= {key: holder[key] for key in ("description", "example") if holder.get(key) is not None}
    if tidy.get("type") == "file":
        tidy |= {"type": "string", "format": "binary"}
    if "description" in tidy:
        tidy["description"] = str(tidy["description"] or "").strip()
    if isinstance(options := tidy.pop("enum", None), list) and options:
        # In YAML the codes of a string are often written as bare numbers.
        tidy["enum"] = [coerce(each, {"type": tidy.get("type")}) for each in options]
    return tidy


def _body(operation: Json, declared: list[Json], refs: References) -> tuple[str | None, list[Parameter]]:
    consumes = [str(each) for each in listed(operation.get("consumes", refs.document.get("consumes")))]
    if fields := [each for each in declared if each["in"] == "formData"]:
        multipart = any(each.get("type") == "file" for each in fields) or consumes == [MULTIPART]
        return MULTIPART if multipart else FORM, []
    body = refs.resolve(operation.get("requestBody"))
    for each in (each for each in declared if each["in"] == "body"):
        body = each | {"content": dict.fromkeys(consumes or [JSON], each)}
    if not (content := mapping(body.get("content"))):
        return None, []
    chosen = min(content, key=lambda each: (not is_json(each), "*" in each, FORM not in each, MULTIPART not in each))
    media = mapping(content[chosen])
    media_type = JSON if "*" in chosen else chosen if is_json(chosen) else chosen.partition(";")[0].strip()
    schema = refs.schema(media.get("schema"), keep_null=is_json(media_type))
    if not (is_json(media_type) or media_type in (FORM, MULTIPART)):
        schema = {"type": "string", "description": f"The request's body, as {media_type}."}
    has_fields, schema = bool(mapping(schema.get("properties"))), _writable(schema)
    whole = Parameter(str(body.get("name", "body")), "body", _tidy(schema, body), body.get("required") is True)
    if not has_fields or schema.keys() & {"oneOf", "anyOf", "allOf"}:
        return media_type, [replace(whole, whole=True)]
    return media_type, list(_fields(schema, mapping(media.get("encoding"))))


def _writable(schema: Any) -> Any:
    """Without the read-only fields, at any depth: `required` holds for those only in a response."""
    if not isinstance(schema, dict):
        return list(map(_writable, schema)) if isinstance(schema, list) else schema
    kept = {key: _writable(value) if key in _SUBSCHEMAS else value for key, value in schema.items()}
    if properties := mapping(schema.get("properties")):
        fixed = [name for name, each in properties.items() if mapping(each).get("readOnly")]
        kept["properties"] = {name: _writable(each) for name, each in properties.items() if name not in fixed}
        if fixed and "required" in schema:
            kept["required"] = [name for name in listed(schema["required"]) if name not in fixed]
    return kept


def _fields(schema: Json, encodings: Json) -> Iterator[Parameter]:
    required: list[Any] = listed(schema.get("required"))
    for name, each in schema["properties"].items():
        if isinstance(each, dict):
            encoding = mapping(encodings.get(name))
            style = str(encoding.get("style", "form"))
            explode = encoding.get("explode", style == "form") is True
            yield Parameter(name, "body", _tidy(each, {}), name in required, style, explode)
