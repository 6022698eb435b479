"""The HTTP server. `GET /_requests` returns and clears its log of calls."""

import json
import re
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from sponda.demo.plant.routes import PARAMS, ROUTES, Route, openapi
from sponda.demo.plant.wire import BadRequest, Json, parse_time


def call(route: Route, args: Json, now: datetime) -> Json:
    if missing := [name for name, required in route.parameters().items() if required and name not in args]:
        raise BadRequest(f"Parametri mancanti: {', '.join(missing)}")
    return route.run(args, now)


def logged(name: str, value: str) -> str:
    """Dates are logged as the server understood them, everything else as it came."""
    form = PARAMS.get(name, {}).get("format")
    try:
        return parse_time(value).isoformat(timespec="seconds")[: 10 if form == "date" else 19] if form else value
    except BadRequest:
        return value


class Server(ThreadingHTTPServer):
    request_queue_size = 256  # past the default of 5, a client waits a second to connect

    def __init__(self, port: int, now: datetime | None) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.now, self.lock = now, Lock()
        self.calls: list[Json] = []


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        try:
            with self.server.lock:
                status, answer = self.dispatch()
        except BadRequest as error:
            status, answer = 400, {"errore": str(error)}
        body = json.dumps(answer, ensure_ascii=False).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def dispatch(self) -> tuple[int, Any]:
        url, method = urlsplit(self.path), self.command.lower()
        if (method, url.path) == ("get", "/openapi.json"):
            return 200, openapi()
        if (method, url.path) == ("get", "/_requests"):
            calls, self.server.calls = self.server.calls, []
            return 200, calls
        for route in (r for r in ROUTES if r.method == method):
            if match := re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", route.path), unquote(url.path)):
                args = dict(parse_qsl(url.query)) | self.body() | match.groupdict()
                self.server.calls.append(
                    {"operation": route.run.__name__, "args": {k: logged(k, v) for k, v in args.items()}}
                )
                return 200, call(route, args, self.server.now or datetime.now().replace(microsecond=0))
        return 404, {"errore": "Risorsa non trovata"}

    def body(self) -> Json:
        try:
            fields = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            return {name: str(value) for name, value in fields.items() if value is not None}
        except (ValueError, AttributeError):
            raise BadRequest("Il corpo deve essere un oggetto JSON") from None

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet: calls are read from /_requests."""
