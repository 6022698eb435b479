"""Plumbing shared by the practice APIs: routes, their OpenAPI document, a request log and a loopback server.

A server puts this folder on `sys.path`, declares its routes and calls `serve(openapi3(info, routes), routes)`.
Ruff takes `mock` for the old name of `unittest.mock`: end the import with `noqa: UP026`.

`GET /_requests` returns and clears the log, `[{"operation", "args"}]`, refused calls included. Arguments are logged
as `Param.read` understood them, so dates are ISO whatever the API's own format. The scorer takes a logged name that
starts with "list" and has no date for a free catalogue look-up: give such names to catalogues only.
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

Json = dict[str, Any]
DAY = timedelta(days=1)
MAX_BODY = 1_000_000
TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", date: "string", list: "array", dict: "object"}


class Refusal(Exception):
    """An error reply."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Param:
    """An argument: in the path if the path names it, else in the query of a GET or DELETE, else in the JSON body."""

    name: str
    description: str = ""
    schema: Json = field(default_factory=dict)  # a string unless it says otherwise; "enum" and "default" take effect
    read: Callable[[str], Any] = str  # raises ValueError on a bad value
    required: bool = True
    until_now: bool = False  # the end of a past period: a later date is read, and logged, as now

    def optional(self) -> "Param":
        return replace(self, required=False)


@dataclass(frozen=True)
class Route:
    """An operation. `name` goes in the log, and in the document too unless the route is `anonymous`."""

    name: str
    path: str
    summary: str
    run: Callable[[Json, datetime], Any]  # (arguments as read, now) -> JSON reply
    params: Sequence[Param] = ()
    method: str = "get"
    anonymous: bool = False
    extra: Json = field(default_factory=dict)  # merged into the operation's entry: description, responses, tags

    def place(self, param: Param) -> str:
        if f"{{{param.name}}}" in self.path:
            return "path"
        return "query" if self.method in ("get", "delete") else "body"


def days(first: date, last: date) -> Iterator[date]:
    """Each day, both ends included."""
    return (first + n * DAY for n in range((last - first).days + 1))


def choice(name: str, words: str, *values: str) -> Param:
    return Param(name, words, {"enum": list(values)}).optional()


def day_param(name: str, words: str) -> Param:
    return Param(name, words, {"format": "date"}, date.fromisoformat)


def _schema(notes: dict[str, str], values: list[Any]) -> Json:
    """The schema that fits all the values."""
    known = [value for value in values if value is not None]
    found: Json = {"type": TYPES[type(known[0])]} | ({"nullable": True} if len(known) < len(values) else {})
    if isinstance(known[0], dict):
        said = {key: {"description": notes[key]} if key in notes else {} for key in known[0]}
        found["properties"] = {key: _schema(notes, [row[key] for row in known]) | note for key, note in said.items()}
    elif isinstance(known[0], list):
        found["items"] = _schema(notes, [item for value in known for item in value])
    elif isinstance(known[0], date):
        found["format"] = "date"
    return found


def described_replies(notes: dict[str, str], *samples: Json) -> Json:
    """A route's `extra`, with a schema that fits the samples. `notes` describe fields by their names."""
    content = {"application/json": {"schema": _schema(notes, list(samples))}}
    return {"responses": {"200": {"description": "OK", "content": content}}}


def openapi3(info: Json, routes: Sequence[Route]) -> Json:
    return {"openapi": "3.0.3", "info": info, "paths": _paths(routes, swagger=False)}


def swagger2(info: Json, routes: Sequence[Route], base_path: str = "/") -> Json:
    """The server answers under `base_path`."""
    media = {"consumes": ["application/json"], "produces": ["application/json"]}
    return {"swagger": "2.0", "info": info, "basePath": base_path, **media, "paths": _paths(routes, swagger=True)}


def _paths(routes: Sequence[Route], swagger: bool) -> Json:
    paths: Json = {}
    for route in routes:
        entry: Json = {} if route.anonymous else {"operationId": route.name}
        entry |= {"summary": route.summary, "parameters": []}
        body: Json = {"type": "object", "required": [], "properties": {}}
        for param in route.params:
            schema = {"type": "string", **param.schema}
            words = {"description": param.description} if param.description else {}
            if route.place(param) == "body":
                body["properties"][param.name] = schema | words
                body["required"] += [param.name] * param.required
            else:
                head = {"name": param.name, "in": route.place(param), "required": param.required, **words}
                entry["parameters"].append(head | (schema if swagger else {"schema": schema}))
        if body["properties"] and swagger:
            entry["parameters"].append({"name": "body", "in": "body", "required": True, "schema": body})
        elif body["properties"]:
            entry["requestBody"] = {"required": True, "content": {"application/json": {"schema": body}}}
        entry["responses"] = {"200": {"description": "OK"}}
        paths.setdefault(route.path, {})[route.method] = entry | route.extra
    return paths


def read_arguments(route: Route, sent: dict[str, str], now: datetime) -> tuple[Json, list[str]]:
    """The arguments as understood, and the names of those missing or invalid (kept as they came)."""
    args: Json = dict(sent)
    bad = []
    for param in route.params:
        text = sent.get(param.name, param.schema.get("default"))
        if text is None:
            bad += [param.name] * param.required
            continue
        try:
            args[param.name] = value = param.read(str(text))
        except ValueError:
            bad.append(param.name)
            continue
        if param.until_now:
            args[param.name] = min(value, now if isinstance(value, datetime) else now.date())
        if value not in param.schema.get("enum", [value]):
            bad.append(param.name)
    return args, bad


def serve(
    document: Json,
    routes: Sequence[Route],
    error: Callable[[Refusal], Any] = lambda refusal: {"error": str(refusal)},
    invalid: str = "Missing or invalid parameter",
) -> None:
    """Read --port and --now, print the address and serve. `error` shapes a refusal; `invalid` words a bad argument."""
    parser = argparse.ArgumentParser(description=document["info"]["title"])
    parser.add_argument("--port", type=int, default=0, help="0 picks a free port")
    parser.add_argument("--now", type=datetime.fromisoformat, help="freeze the clock at this naive local time")
    options, lock, base = parser.parse_args(), Lock(), document.get("basePath", "").rstrip("/")
    log: list[Json] = []

    def dispatch(method: str, path: str, sent: dict[str, str]) -> Any:
        if method == "get" and path in ("/openapi.json", f"{base}/openapi.json"):
            return document
        if (method, path) == ("get", "/_requests"):
            taken, log[:] = log[:], []
            return taken
        for route in routes:
            match = re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", base + route.path), path)
            if match and route.method == method:
                now = (options.now or datetime.now()).replace(microsecond=0, tzinfo=None)
                args, bad = read_arguments(route, sent | match.groupdict(), now)
                log.append({"operation": route.name, "args": dict(args)})
                if bad:
                    raise Refusal(f"{invalid}: {', '.join(bad)}")
                return route.run(args, now)
        raise Refusal("Not found", 404)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            url = urlsplit(self.path)
            try:
                sent = dict(parse_qsl(url.query)) | self.body()
                with lock:
                    status, answer = 200, dispatch(self.command.lower(), unquote(url.path), sent)
            except Refusal as refusal:
                status, answer = refusal.status, error(refusal)
            body = json.dumps(answer, ensure_ascii=False, default=lambda moment: moment.isoformat()).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

        def body(self) -> dict[str, str]:
            try:
                size = min(max(int(self.headers.get("Content-Length", 0)), 0), MAX_BODY)
                fields = json.loads(self.rfile.read(size) or "{}")
                return {k: v if isinstance(v, str) else json.dumps(v) for k, v in fields.items() if v is not None}
            except (ValueError, AttributeError):
                raise Refusal(f"{invalid}: body") from None

        def log_message(self, format: str, *args: Any) -> None:
            """Stay quiet: calls are read from /_requests."""

    with ThreadingHTTPServer(("127.0.0.1", options.port), Handler) as server:
        print(f"http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
