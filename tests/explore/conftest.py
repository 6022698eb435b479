"""A lending library's API, with habits that the demo's lacks, and a short way to explore it."""

import json
import threading
import tomllib
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from sponda.explore.caller import Caller
from sponda.explore.run import Exploration

NOW, DAY = datetime(2025, 3, 20, 10), timedelta(days=1)
BRANCHES = [{"id": 1, "title": "Harbour"}, {"id": 2, "title": "Old Town"}, {"id": 3, "title": "Hillside"}]
KIOSKS = [{"ref": f"K-{at:03}", "label": f"Kiosk {at}", "branch": {"id": at % 3 + 1}} for at in range(1, 13)]
KINDS = {"B": "Book", "D": "Disc", "M": "Map"}


def loans(first, last):
    days = (first + at * DAY for at in range((last - first).days))
    return [
        {
            "loanRef": f"LN{day:%y%m%d}{at}",
            "out": f"{day:%m/%d/%Y} 1{at}:30",
            "borrower": f"Secret Reader {day.day}{at}",
            "kind": kind,
            "kindDescription": KINDS[kind],
            "state": ("open", "returned")[at % 2],
            "fee": "n.r." if at == 2 else f"{day.day}.50",
            "currency": "GBP",
            "terminal": KIOSKS[at]["ref"],
            "phone": f"55512{day.day:02}",
        }
        for day in days
        if day < NOW
        for at, kind in enumerate(KINDS)
    ]


def answer(path, query):
    match path.strip("/").split("/"):
        case ["branches"]:
            return 200, BRANCHES
        case ["kiosks"]:
            start = int(query.get("offset", 0))
            return 200, {"total": len(KIOSKS), "items": KIOSKS[start : start + 5]}
        case ["branches", "1" | "2" | "3", "loans"]:
            try:
                first, last = (datetime.strptime(query[name], "%m/%d/%Y") for name in ("since", "until"))
            except ValueError:
                return 400, {"error": "dates must be MM/DD/YYYY"}
            if last - first > 20 * DAY:
                return 400, {"error": "too long"}
            rows = [row for row in loans(first, last) if query.get("state", row["state"]) == row["state"]]
            return 200, {"items": [row for row in rows if query.get("at", row["terminal"]) == row["terminal"]]}
        case ["loans", ref] if found := [row for row in loans(NOW - 99 * DAY, NOW) if row["loanRef"] == ref]:
            return 200, found[0]
        case ["climate"]:
            known = any(query["unit"] == each["ref"] for each in KIOSKS)
            hours = range(-(-int(query["from"]) // 3600), int(query["to"]) // 3600 + 1) if known else ()
            return 200, [
                {"ts": hour * 3600, "temp_c": 18.5 + hour % 5} for hour in hours if hour * 3600 < NOW.timestamp()
            ]
    return 404, {"error": "not found"}


def operation(name, path="", required=(), optional=(), **schemas):
    places = [(each, True) for each in required] + [(each, False) for each in optional]
    parameters = [
        {
            "name": each,
            "in": "path" if each == path else "query",
            "required": needed,
            "schema": schemas.get(each, {"type": "string"}),
        }
        for each, needed in places
    ]
    return {"operationId": name, "parameters": parameters, "responses": {"200": {"description": "OK"}}}


def document():
    number, epoch = {"type": "integer"}, {"type": "integer", "description": "Unix time"}
    paths = {
        "/branches": {"get": operation("branches")},
        "/kiosks": {"get": operation("kiosks", optional=["offset"], offset=number)},
        "/branches/{id}/loans": {"get": operation("loans", "id", ["id", "since", "until"], ["state", "at"], id=number)},
        "/loans/{id}": {"get": operation("loan", "id", ["id"]), "delete": operation("drop_loan", "id", ["id"])},
        "/climate": {"get": operation("climate", "", ["unit", "from", "to"], **{"from": epoch, "to": epoch})},
        "/reset": {"get": operation("reset_all")},
    }
    return {"openapi": "3.0.3", "info": {"title": "Library", "version": "1"}, "paths": paths}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path == "/openapi.json":
            status, body = 200, self.server.document
        else:
            self.server.requests.append((self.command, url.path))
            status, body = self.server.answer(url.path, dict(parse_qsl(url.query)))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_DELETE = do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def library():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answer, server.document = [], answer, document()
        server.url = f"http://127.0.0.1:{server.server_port}/openapi.json"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "api.toml"


@pytest.fixture
def explore(out):
    """Explores a document, and returns what the toolkit file then holds. `explore.outcome` has the rest."""

    def run(url, budget=290, now=NOW, **keys):
        caller = Caller(budget, 1000, lambda *_: None)
        run.outcome = Exploration(out, {"openapi": url, **keys}, caller, now).run()
        return tomllib.loads(out.read_text(encoding="utf-8"))

    return run
