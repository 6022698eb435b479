"""Servers on loopback that record what they are sent, and a short way from a document to its tools."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from sponda.tools.openapi import OpenApiSource, openapi_tools
from sponda.tools.openapi.credentials import DEFAULT_VARIABLES


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        target = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(target.query))
        request = SimpleNamespace(
            method=self.command, target=self.path, path=target.path, query=query, headers=self.headers, body=body
        )
        self.server.seen.append(request)
        reply = self.server.reply(request)
        status, content, headers = reply if isinstance(reply, tuple) else (200, reply, {})
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json", "Content-Length": len(content)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = respond

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def no_credentials(monkeypatch):
    for name in DEFAULT_VARIABLES.values():
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def serve():
    """A server whose `reply(request)` gives a body, or a status, a body and headers."""
    servers = []

    def start(reply=lambda request: {"ok": True}, tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.reply, server.seen, server.url = reply, [], f"http://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.url = server.url.replace("http", "https")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def notices():
    return []


@pytest.fixture
def tools(tmp_path, notices):
    """The tools, by name, of a document with these paths and the other keys in `top`."""

    def make(paths, top=None, before_request=None, **settings):
        version = {} if "swagger" in (top or {}) else {"openapi": "3.0.3"}
        (tmp_path / "api.json").write_text(json.dumps(version | {"paths": paths} | (top or {})))
        source = OpenApiSource(**{"openapi": "api.json"} | settings)
        made = openapi_tools(source, folder=tmp_path, notify=notices.append, before_request=before_request)
        return {each.name: each for each in made}

    return make


@pytest.fixture
def caller(tools):
    """A blocking function that calls the one operation of a document, on `server`."""

    def make(server, operation=None, path="/things", method="get", top=None, **settings):
        paths = {path: {method: {"operationId": "op"} | (operation or {})}}
        tool = tools(paths, top, **{"base_url": server.url} | settings)["op"]

        def call(arguments=None):
            return asyncio.run(tool.run(arguments or {}))

        call.tool = tool
        return call

    return make
