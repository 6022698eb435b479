"""A ticket tracker: an OpenAPI document, served with its API by a loopback mock."""

import json
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, unquote, urlsplit

from sponda import Call, Toolkit
from sponda.tools.openapi import OpenApiSource, openapi_tools

TICKET_FIELDS = ("id", "title", "state", "priority", "assignee", "created", "hours")
TICKETS = [
    (1, "Login page times out", "open", "high", "mara", "2024-12-02", 14),
    (2, "Typo in footer", "closed", "low", "tom", "2025-02-10", 0.5),
    (3, "Export to CSV fails", "open", "medium", "tom", "2026-01-14", 6),
    (4, "Dark mode", "open", "low", None, "2025-10-01", 32),
    (5, "Invoice totals wrong", "open", "high", "giulia", "2026-03-16", 9),
    (6, "Search is slow", "open", "medium", "tom", "2026-03-05", 11),
    (7, "Broken avatar upload", "closed", "medium", "sam", "2026-02-11", 3),
    (8, "Update privacy policy", "open", "low", "mara", "2026-03-17", 2),
]
USER_FIELDS = ("username", "name", "email", "role")
USERS = [
    ("mara", "Mara Conti", "mara@example.com", "admin"),
    ("tom", "Tom Hughes", "tom@example.com", "developer"),
    ("giulia", "Giulia Ferri", "giulia@example.com", "developer"),
    ("sam", "Sam Patel", "sam@example.com", "viewer"),
]

TEXT = {"type": "string"}
STATE = {**TEXT, "enum": ["open", "closed"]}
TICKET = {
    "title": TEXT,
    "state": STATE,
    "assignee": {**TEXT, "nullable": True, "description": "A username, or null for nobody."},
    "priority": {**TEXT, "enum": ["low", "medium", "high"]},
}
USER = {"name": TEXT, "email": TEXT, "role": {**TEXT, "enum": ["admin", "developer", "viewer"]}}
ID = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}
USERNAME = {"name": "username", "in": "path", "required": True, "schema": TEXT}


def operation(name, summary, *parameters, body=None, required=False):
    made = {"operationId": name, "summary": summary, "parameters": parameters}
    if body:
        schema = {"type": "object", "properties": body} | ({"required": list(body)} if required else {})
        made["requestBody"] = {"required": True, "content": {"application/json": {"schema": schema}}}
    return made | {"responses": {"200": {"description": "OK"}}}


PATHS = {
    "/tickets": {"get": operation("list_tickets", "List tickets", {"name": "state", "in": "query", "schema": STATE})},
    "/tickets/{id}": {
        "get": operation("get_ticket", "Get a ticket", ID),
        "patch": operation("update_ticket", "Update a ticket", ID, body=TICKET),
        "delete": operation("delete_ticket", "Delete a ticket", ID),
    },
    "/tickets/{id}/comments": {
        "post": operation("add_comment", "Add a comment to a ticket", ID, body={"text": TEXT}, required=True)
    },
    "/users": {"get": operation("list_users", "List users")},
    "/users/{username}": {
        "get": operation("get_user", "Get a user", USERNAME),
        "put": operation("replace_user", "Replace a user's record", USERNAME, body=USER, required=True),
    },
}
DOCUMENT = {"openapi": "3.0.3", "info": {"title": "Tracker", "version": "1"}, "paths": PATHS}
WRITES = {"PATCH": "update_ticket", "DELETE": "delete_ticket", "POST": "add_comment", "PUT": "replace_user"}


class Tracker:
    def __init__(self, lose_reply: bool) -> None:
        self.lose_reply = lose_reply
        self.writes: list[Call] = []
        self.tables = {
            "tickets": {str(row[0]): dict(zip(TICKET_FIELDS, row, strict=True)) for row in TICKETS},
            "users": {row[0]: dict(zip(USER_FIELDS, row, strict=True)) for row in USERS},
        }

    def answer(self, method, path, query, body):
        if path == ["openapi.json"]:
            return 200, DOCUMENT
        table = self.tables[path[0]]
        if len(path) == 1:
            return 200, [row for row in table.values() if all(row.get(name) == value for name, value in query)]
        key = path[1]
        if method in WRITES:
            self.writes.append(Call(WRITES[method], {"id" if path[0] == "tickets" else "username": key, **body}))
        if key not in table:
            return 404, {"message": "Not found"}
        if method == "DELETE":
            return 200, {"deleted": table.pop(key)["id"]}
        if method == "POST":
            return 201, {"ticket": int(key), **body}
        table[key] = {"username": key, **body} if method == "PUT" else table[key] | body
        return 200, table[key]


TRACKERS: list[Tracker] = []  # each is served under its index, so that one server does for all


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        url = urlsplit(self.path)
        index, *path = map(unquote, url.path.strip("/").split("/"))
        tracker = TRACKERS[int(index)]
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, data = tracker.answer(self.command, path, parse_qsl(url.query), body)
        if tracker.lose_reply and self.command in WRITES:
            return
        payload = json.dumps(data).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_PATCH = do_DELETE = do_POST = do_PUT = respond

    def log_message(self, *_):
        pass


@cache
def port() -> int:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port


def make(lose_reply: bool = False) -> tuple[Toolkit, list[Call]]:
    url = f"http://127.0.0.1:{port()}/{len(TRACKERS)}"
    TRACKERS.append(tracker := Tracker(lose_reply))
    return Toolkit(openapi_tools(OpenApiSource(openapi=f"{url}/openapi.json", base_url=url))), tracker.writes
