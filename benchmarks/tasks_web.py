"""The only web that a task can reach: a loopback server that plays SearXNG and serves the sample's pages."""

import json
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

from tasks_sample import SAMPLE

from sponda import ToolError, Toolkit
from sponda.tools.tool import Tool

HOST = "127.0.0.1"
PAGES = SAMPLE["page"]


def long_words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.casefold()))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        url = urlsplit(self.path)
        form = url.query or self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if url.path in ("/", "/search"):
            query = parse_qs(form).get("q", [""])[0]
            self.reply("application/json", json.dumps({"query": query, "results": self.results(query)}))
        elif page := PAGES.get(url.path):
            title, text = page["title"], "".join(f"<p>{each}</p>" for each in page["text"])
            body = f'<nav><a href="/">Home</a></nav><article><h1>{title}</h1>{text}</article>'
            self.reply(
                "text/html", f"<!doctype html><html><head><title>{title}</title></head><body>{body}</body></html>"
            )
        else:
            self.send_error(404)

    do_POST = do_GET

    def results(self, query: str) -> list[dict[str, str]]:
        """Pages by words shared with the title. The snippet is the first paragraph, so some facts need the page."""
        shared = {path: len(long_words(query) & long_words(page["title"])) for path, page in PAGES.items()}
        site = f"http://{HOST}:{self.server.server_port}"
        return [
            {"url": site + path, "title": PAGES[path]["title"], "content": PAGES[path]["text"][0]}
            for path in sorted(filter(shared.get, shared), key=shared.get, reverse=True)
        ]

    def reply(self, kind: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_: Any) -> None:
        pass


class Site:
    """While a fenced tool runs, this process can look up and connect to the site alone."""

    def __init__(self, port: int) -> None:
        self.url, self._port, self._running = f"http://{HOST}:{port}", port, 0
        sys.addaudithook(self._audit)

    def fence(self, kit: Toolkit) -> None:
        for name in kit.groups["web"]:
            kit.tools[name] = self._fenced(kit.tools[name])

    def _fenced(self, tool: Tool) -> Tool:
        async def run(arguments: dict[str, Any]) -> Any:
            # Checked here too, since a client written in native code raises no audit event.
            if not f"{arguments.get('url', self.url)}/".startswith(f"{self.url}/"):
                raise ToolError(f"Cannot reach {arguments['url']}.")
            self._running += 1
            try:
                return await tool.run(arguments)
            finally:
                self._running -= 1

        return replace(tool, run=run)

    def _audit(self, event: str, details: tuple[Any, ...]) -> None:
        if self._running and (
            (event in ("socket.getaddrinfo", "socket.gethostbyname") and details[0] not in (HOST, HOST.encode()))
            or (event == "socket.connect" and details[1] != (HOST, self._port))
        ):
            raise ConnectionRefusedError("only the benchmark's own site can be reached")


@contextmanager
def serving() -> Iterator[Site]:
    os.environ["no_proxy"] = ",".join(filter(None, (HOST, os.environ.get("no_proxy") or os.environ.get("NO_PROXY"))))
    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Site(server.server_port)
        finally:
            server.shutdown()
