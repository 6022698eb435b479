"""The HTTP request for one call, without its credentials."""

import json
from typing import Any
from urllib.parse import quote

import httpx

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.openapi import styles
from sponda.tools.openapi.addresses import PLACEHOLDER
from sponda.tools.openapi.operation import Operation
from sponda.tools.openapi.parameters import FORM, MULTIPART, Parameter, is_json
from sponda.tools.openapi.references import mapping
from sponda.tools.settings import no_such

Given = list[tuple[Parameter, Any]]

_KEPT_IN_A_PATH = "/%:@!$&'()*+,;="


def build_request(operation: Operation, base: httpx.URL, arguments: Json) -> httpx.Request:
    given = _given(operation, arguments)
    template, _, fixed = operation.path.partition("#")[0].partition("?")
    path = base.raw_path.decode().partition("?")[0].rstrip("/") + "/" + _path(template, given["path"]).lstrip("/")
    query = "&".join(filter(None, [base.query.decode(), quote(fixed, safe="=&%"), *_pairs(given["query"])]))
    headers = {"Accept": operation.accept, "User-Agent": "sponda"} | dict(_header(*each) for each in given["header"])
    if given["cookie"]:
        headers["Cookie"] = "; ".join(_pairs(given["cookie"]))
    body = _body(operation, given["body"])
    if "content" in body:
        headers["Content-Type"] = str(operation.media_type)
    try:
        url = base.copy_with(raw_path=(f"{path}?{query}" if query else path).encode())
    except httpx.InvalidURL as error:
        raise SpondaError(f"the arguments do not fit in an address: {error}") from None
    encoded = [(name.encode(), value.encode(errors="replace")) for name, value in headers.items()]
    return httpx.Request(operation.method, url, headers=encoded, **body)


def _given(operation: Operation, arguments: Json) -> dict[str, Given]:
    for name in arguments.keys() - operation.inputs.keys():
        raise no_such(operation.name, "parameter", name, operation.inputs)
    given: dict[str, Given] = {"path": [], "query": [], "header": [], "cookie": [], "body": []}
    for name, parameter in operation.inputs.items():
        value = arguments.get(name, parameter.schema.get("default") if parameter.required else None)
        takes_null = parameter.location == "body" and (parameter.required or parameter.schema.get("nullable"))
        if value is not None or (name in arguments and takes_null):
            given[parameter.location].append((parameter, value))
        elif parameter.location == "path":
            raise SpondaError(f"{name} is required.")
    return given


def _path(template: str, given: Given) -> str:
    values = {parameter.name: styles.in_path(parameter, value) for parameter, value in given}
    segments = []
    for segment in template.split("/"):
        filled = PLACEHOLDER.sub(lambda match: values.get(match[1], ""), segment)
        # Servers read these as steps along the path even when they are escaped.
        if filled != segment and filled in ("", ".", ".."):
            raise SpondaError(f"{segment.strip('{}')} cannot be {filled!r}: that would name another path.")
        segments.append(quote(filled, safe=_KEPT_IN_A_PATH))
    return "/".join(segments)


def _pairs(given: Given) -> list[str]:
    return [pair for parameter, value in given for pair in styles.in_query(parameter, value)]


def _header(parameter: Parameter, value: Any) -> tuple[str, str]:
    written = styles.in_header(parameter, value).strip()
    if any(character != "\t" and (character < " " or character == "\x7f") for character in written):
        raise SpondaError(f"{parameter.name} is a header, so it cannot hold a line break or a control character.")
    return parameter.name, written


def _body(operation: Operation, given: Given) -> Json:
    """The keyword arguments that give `httpx.Request` its body."""
    media_type = operation.media_type
    whole = any(each.whole for each in operation.inputs.values())
    if media_type is None or (not given and (whole or operation.method in ("GET", "HEAD"))):
        return {}
    value = given[0][1] if whole else {parameter.name: each for parameter, each in given}
    if is_json(media_type):
        return {"content": json.dumps(value)}
    if media_type not in (FORM, MULTIPART) or not isinstance(value, dict):
        return {"content": styles.text(value).encode(errors="replace")}
    if whole:
        given = [(Parameter(name, "body", {}), each) for name, each in value.items()]
    if media_type == FORM:
        return {"content": "&".join(_pairs(given))}
    parts = [(one, each) for one, value in given for each in (value if isinstance(value, list) else [value])]
    return {"files": [(one.name, (_file_name(one), styles.text(each).encode(errors="replace"))) for one, each in parts]}


def _file_name(parameter: Parameter) -> str | None:
    """A file's argument is its text. No argument is ever read as a path on this machine."""
    schema = mapping(parameter.schema.get("items")) or parameter.schema
    return parameter.name if schema.get("format") == "binary" else None
