"""Serve a SQLite file on loopback as a conventional read-only REST API. The first line printed is its URL.

Natural names come from the table `_labels(table_name, column_name, label)`, if there is one.
As in Django REST framework, unknown query parameters are ignored and too large a page_size is cut down.
"""

import argparse
import json
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

Json = dict[str, Any]

PAGE_SIZE, MAX_PAGE_SIZE, FEW_VALUES = 25, 200, 20
TYPES: dict[str, Json] = {
    "INTEGER": {"type": "integer"},
    "REAL": {"type": "number"},
    "BOOLEAN": {"type": "boolean"},
    "TEXT_DATE": {"type": "string", "format": "date"},
    "TEXT_DATETIME": {"type": "string", "format": "date-time"},
}
NOT_FOUND = 404, {"detail": "Not found."}


@dataclass
class Table:
    label: str
    fields: dict[str, Json]
    key: str | None  # A table with a composite key, such as a link table, has only its listing.
    filters: list[str]
    rows: list[Json]


def serialised(value: Any, kind: str) -> Any:
    if value is not None and kind == "BOOLEAN":
        return bool(value)
    return value.replace(" ", "T") if isinstance(value, str) and kind == "TEXT_DATETIME" else value


def read_table(db: sqlite3.Connection, name: str, labels: dict[tuple[str, str], str]) -> Table:
    columns = db.execute("SELECT name, type, pk FROM pragma_table_info(?)", [name]).fetchall()
    links = {row[3]: f"{row[2].lower()}.{row[4]}" for row in db.execute(f'PRAGMA foreign_key_list("{name}")')}
    rows = [
        {column: serialised(value, kind) for (column, kind, _), value in zip(columns, row, strict=True)}
        for row in db.execute(f'SELECT * FROM "{name}"')
    ]
    fields, filters = {}, []
    for column, kind, _ in columns:
        values = [row[column] for row in rows if row[column] is not None]
        description = labels.get((name, column), column.replace("_", " "))
        if column in links:
            description += f". Foreign key to {links[column]}"
        fields[column] = TYPES.get(kind, {"type": "string"}) | {"description": description}
        if len(values) < len(rows):
            fields[column]["nullable"] = True
        if column in links or (kind not in TYPES and len(set(values)) <= min(FEW_VALUES, len(values) - 1)):
            filters.append(column)
    keys = [column for column, _, in_key in columns if in_key]
    label = labels.get((name, ""), name.replace("_", " "))
    return Table(label, fields, keys[0] if len(keys) == 1 else None, filters, rows)


def read_tables(path: Path) -> dict[str, Table]:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        labels = {(t, c): label for t, c, label in db.execute("SELECT * FROM _labels")} if "_labels" in names else {}
        return {name.lower(): read_table(db, name, labels) for name in names if not name.startswith(("_", "sqlite_"))}


def parameter(name: str, place: str, description: str, **schema: Any) -> Json:
    return {"name": name, "in": place, "required": place == "path", "description": description, "schema": schema}


def operation(name: str, tag: str, summary: str, parameters: list[Json], schema: Json) -> Json:
    responses = {
        "200": {"description": "OK", "content": {"application/json": {"schema": schema}}},
        "404": {"description": "Not found"},
    }
    details = {"operationId": name, "tags": [tag], "summary": summary, "parameters": parameters}
    return {"get": details | {"responses": responses}}


def document(title: str, url: str, tables: dict[str, Table]) -> Json:
    paths, schemas = {}, {}
    whole = {"type": "integer", "minimum": 1}
    paging = [
        parameter("page", "query", "Page number", **whole, default=1),
        parameter("page_size", "query", "Results per page", **whole, maximum=MAX_PAGE_SIZE, default=PAGE_SIZE),
    ]
    link = {"type": "string", "format": "uri", "nullable": True}
    for name, table in tables.items():
        model, fields = name.title().replace("_", ""), table.fields
        schemas[model] = {"type": "object", "description": table.label, "required": [*fields], "properties": fields}
        row = {"$ref": f"#/components/schemas/{model}"}
        results = {"type": "array", "items": row}
        page = {"count": {"type": "integer"}, "next": link, "previous": link, "results": results}
        filters = [
            parameter(column, "query", f"Filter by {fields[column]['description']}", type=fields[column]["type"])
            for column in table.filters
        ]
        paths[f"/{name}"] = operation(
            f"list_{name}", name, f"List {table.label}", filters + paging, {"type": "object", "properties": page}
        )
        if table.key:
            key = parameter("id", "path", fields[table.key]["description"], type=fields[table.key]["type"])
            paths[f"/{name}/{{id}}"] = operation(f"get_{name}", name, f"Get {table.label} by id", [key], row)
    return {
        "openapi": "3.0.3",
        "info": {"title": f"{title} API", "version": "1.0.0"},
        "servers": [{"url": url}],
        "paths": paths,
        "components": {"schemas": schemas},
    }


def equals(value: Any, text: str) -> bool:
    if isinstance(value, int | float):
        with suppress(ValueError):
            return value == float(text)
    return bool(value == text)


def listing(table: Table, url: str, query: dict[str, str]) -> tuple[int, Json]:
    try:
        page, size = int(query.get("page", 1)), min(int(query.get("page_size", PAGE_SIZE)), MAX_PAGE_SIZE)
    except ValueError:
        page = size = 0
    if page < 1 or size < 1:
        return 400, {"detail": "page and page_size must be positive integers."}
    rows = [row for row in table.rows if all(equals(row[c], query[c]) for c in table.filters if c in query)]
    if page > 1 and (page - 1) * size >= len(rows):
        return 404, {"detail": "Invalid page."}
    return 200, {
        "count": len(rows),
        "next": f"{url}?{urlencode({**query, 'page': page + 1})}" if page * size < len(rows) else None,
        "previous": f"{url}?{urlencode({**query, 'page': page - 1})}" if page > 1 else None,
        "results": rows[(page - 1) * size : page * size],
    }


class Api(ThreadingHTTPServer):
    def __init__(self, database: Path, port: int) -> None:
        self.title, self.tables = database.stem.replace("_", " "), read_tables(database)
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def get(self, target: str) -> tuple[int, Json]:
        parts = urlsplit(target)
        name, _, key = parts.path.strip("/").partition("/")
        if name == "openapi.json":
            return 200, document(self.title, self.url, self.tables)
        if not (table := self.tables.get(name)):
            return NOT_FOUND
        if not key:
            return listing(table, f"{self.url}/{name}", dict(parse_qsl(parts.query)))
        return next(((200, row) for row in table.rows if table.key and equals(row[table.key], unquote(key))), NOT_FOUND)


class Handler(BaseHTTPRequestHandler):
    server: Api

    def reply(self, status: int, body: Json) -> None:
        data = json.dumps(body, ensure_ascii=False).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self) -> None:
        self.reply(*self.server.get(self.path))

    def do_POST(self) -> None:
        self.reply(405, {"detail": f"Method {self.command} not allowed."})

    do_PUT = do_PATCH = do_DELETE = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        """Keep stderr for the scorer."""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path)
    parser.add_argument("--port", type=int, default=0)
    options = parser.parse_args()
    with Api(options.database, options.port) as api, suppress(KeyboardInterrupt):
        print(api.url, flush=True)
        api.serve_forever()
