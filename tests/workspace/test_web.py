"""Every name resolves to this file's own server, and a connection to anywhere else fails the test."""

import asyncio
import gzip
import json
import socket
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sponda import Call, ToolError, Toolkit, Unsure
from sponda.workspace import web
from sponda.workspace.web import network

HTML = {"Content-Type": "text/html"}
PLAIN = {"Content-Type": "text/plain"}
JSON = {"Content-Type": "application/json"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.headers["Host"], self.path))
        status, headers, body = self.server.pages.get(self.path.partition("?")[0], (404, {}, b""))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def site(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.pages, server.seen, server.lookups, server.ours = {}, [], [], {server.server_address}
    server.url = f"http://site.test:{server.server_port}"
    connect = socket.socket.connect

    def look_up(host, *_, **__):
        server.lookups.append(host)
        if host == "unknown.test":
            raise socket.gaierror(socket.EAI_AGAIN, "no resolver")
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))]

    def connect_to_ours(self, address):
        if address not in server.ours:
            pytest.fail(f"tried to connect to {address}")
        return connect(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(socket.socket, "connect", connect_to_ours)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


class EngineError(Exception):
    pass


@pytest.fixture(autouse=True)
def engine(monkeypatch):
    engine = SimpleNamespace(asked=[], error=None, status=200)
    http = SimpleNamespace(request=lambda: SimpleNamespace(status_code=engine.status))
    engines = [SimpleNamespace(http_client=http)]

    def text(query, region, max_results):
        engine.asked.append((query, region))
        http.request()
        if engine.error:
            raise EngineError(engine.error)
        return [{"title": f"Title {n}", "body": f"Snippet\n{n}", "href": f"https://site.test/{n}"} for n in (1, 2)]

    monkeypatch.setitem(
        sys.modules, "ddgs", SimpleNamespace(DDGS=lambda: SimpleNamespace(text=text, _get_engines=lambda *_: engines))
    )
    monkeypatch.setitem(sys.modules, "ddgs.exceptions", SimpleNamespace(DDGSException=EngineError))
    return engine


def toolkit(**options):
    kit = Toolkit()
    web.add(kit, **options)
    return kit


def fetch(url, allow_private=True):
    return asyncio.run(toolkit(allow_private=allow_private).tools["fetch_page"].run({"url": url}))


def search(query, kit=None):
    return asyncio.run((kit or toolkit()).tools["search_web"].run({"query": query}))


def filled(tool, request, *earlier, kit=None):
    return [value for call in (kit or toolkit()).fillers[tool](request, earlier) for value in call.arguments.values()]


def test_a_page_gives_its_readable_text_and_its_source(site):
    page = b"<title>Otters</title><nav>Menu</nav><script>x()</script><main><p>They <b>swim</b>.</p></main>Legal"
    site.pages = {"/old": (301, {"Location": "/new"}, b""), "/new": (200, HTML, page)}
    result = fetch(f"{site.url}/old")
    assert (result.text, result.verbatim) == ("Otters\n\nThey swim.", False)
    assert result.heading["en"] == f"From {site.url}/new"


@pytest.mark.parametrize(
    ("headers", "body", "text"),
    [
        (PLAIN, "\ufeff<b>città</b>".encode(), "<b>città</b>"),
        (JSON, b'{"a": 1}', '{"a": 1}'),
        ({"Content-Type": "TEXT/HTML; charset=ISO-8859-1"}, "<p>città".encode("latin-1"), "città"),
        (HTML, "<meta charset=windows-1252><p>città".encode("cp1252"), "città"),
        ({"Content-Type": "text/html; charset=klingon"}, "<p>città".encode(), "città"),
        (HTML, '<?xml version="1.0" encoding="utf-8"?><html><p>città</p></html>'.encode(), "città"),
        (HTML | {"Content-Encoding": "gzip"}, gzip.compress("<p>città".encode(), mtime=0), "città"),
    ],
)
def test_text_is_read_however_it_is_sent(site, headers, body, text):
    site.pages["/"] = (200, headers, body)
    assert fetch(site.url).text == text


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ((200, {"Content-Type": "application/pdf"}, b"%PDF"), "is application/pdf"),
        ((404, HTML, b"gone"), "404 Not Found"),
        ((200, HTML, b"<script>app()</script>"), "no readable text"),
        ((200, HTML, b""), "no readable text"),
        ((200, PLAIN | {"Content-Length": "99"}, b"short"), "cut off"),
        ((200, PLAIN | {"Content-Encoding": "gzip"}, b"not gzip"), "damaged"),
        ((302, {"Location": "/"}, b""), "after 5 redirects"),
        ((302, {"Location": "ftp://site.test/a"}, b""), "starts with http"),
    ],
)
def test_a_page_that_cannot_be_read_says_why(site, page, message):
    site.pages["/"] = page
    with pytest.raises(ToolError, match=message):
        fetch(site.url)


@pytest.mark.parametrize("url", ["", "site", "http://", "http://site.test:x", "http://site.test:99999"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(ToolError, match="not an address"):
        fetch(url)


@pytest.mark.parametrize("packed", [False, True])
def test_a_huge_page_is_cut_and_says_so(site, packed):
    body = b"a" * (network.MAX_BYTES * 2)
    site.pages["/"] = (200, PLAIN | {"Content-Encoding": "gzip"}, gzip.compress(body)) if packed else (200, PLAIN, body)
    result = fetch(site.url)
    assert len(result.text) == network.MAX_BYTES and "first 5 MB" in result.note["en"]


@pytest.mark.parametrize(("listens", "message"), [(True, "in time"), (False, "network connection")])
def test_a_silent_or_closed_server_is_reported(site, monkeypatch, listens, message):
    monkeypatch.setattr(network, "SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        site.ours.add(silent.getsockname())
        with pytest.raises(ToolError, match=message):
            fetch(f"http://site.test:{silent.getsockname()[1]}")


def test_no_network_is_reported():
    with pytest.raises(ToolError, match=r"Could not reach.*network connection"):
        fetch("http://unknown.test")


def test_a_private_address_is_refused_before_connecting(site):
    with pytest.raises(ToolError, match="--allow-private"):
        fetch(site.url, allow_private=False)
    assert site.seen == []


def test_each_redirect_is_checked(site, monkeypatch):
    verdicts = iter([True, False])
    monkeypatch.setattr(network, "is_public", lambda _: next(verdicts))
    site.pages["/"] = (302, {"Location": f"http://inner.test:{site.server_port}/secret"}, b"")
    with pytest.raises(ToolError, match=r"inner\.test.*--allow-private"):
        fetch(site.url, allow_private=False)
    assert [path for _, path in site.seen] == ["/"]


def test_the_connection_goes_to_the_address_that_was_checked(site, monkeypatch):
    monkeypatch.setattr(network, "is_public", lambda _: True)
    site.pages["/"] = (200, PLAIN, b"hello")
    assert fetch(site.url, allow_private=False).text == "hello"
    assert (site.lookups, site.seen) == (["site.test"], [(f"site.test:{site.server_port}", "/")])


def test_only_global_addresses_are_public():
    local = "127.0.0.1 10.1.2.3 192.168.7.7 169.254.7.7 100.64.7.7 0.0.0.0 224.7.7.7 ::1 :: fe80::7 fec0::7 fd77::7"
    wrapped = "::ffff:127.0.0.1 64:ff9b::10.1.2.3 2002:a01:203:: ::10.1.2.3"
    assert [each for each in f"{local} {wrapped}".split() if network.is_public(each)] == []
    assert all(map(network.is_public, ["11.22.33.44", "2a00::7", "64:ff9b::11.22.33.44"]))


def test_a_search_gives_snippets_to_answer_from_and_names_its_sources(engine):
    result = search("che tempo fa domani")
    assert (result.text, result.verbatim) == ("Title 1: Snippet 1\n\nTitle 2: Snippet 2", False)
    assert result.note["en"] == "Sources:\n1. https://site.test/1\n2. https://site.test/2"
    assert engine.asked == [("che tempo fa domani", "it-it")]


@pytest.mark.parametrize(("error", "message"), [("No results found.", "found nothing"), ("ConnectError", "network")])
def test_a_search_that_fails_says_why(engine, error, message):
    engine.error = error
    with pytest.raises(ToolError, match=message):
        search("otters")


@pytest.mark.parametrize(
    ("status", "error", "message"),
    [
        (429, "No results found.", "rate limit"),
        (202, "No results found.", "rate limit"),
        (200, "202 Ratelimit", "rate limit"),
        (503, "No results found.", "No search engine answered"),
    ],
)
def test_an_engines_refusal_is_not_an_empty_result(engine, status, error, message):
    engine.status, engine.error = status, error
    with pytest.raises(ToolError, match=message):
        search("otters")


@pytest.mark.parametrize(
    "page", [(429, HTML, b""), (200, JSON, b'{"results": [], "unresponsive_engines": [["a", "too many requests"]]}')]
)
def test_searxngs_rate_limit_is_named(site, page):
    site.pages["/search"] = page
    with pytest.raises(ToolError, match="rate limit"):
        search("otters", toolkit(searxng=site.url))


def test_the_users_searxng_is_asked_instead_even_on_a_private_address(site, engine):
    rows = [{"title": "Otter", "content": "Swims.", "url": f"https://site.test/{n}"} for n in range(9)]
    site.pages["/search"] = (200, JSON, json.dumps({"results": rows}).encode())
    result = search("a&b", toolkit(searxng=f"{site.url}/"))
    assert result.text.count("Otter: Swims.") == 5
    assert (site.seen[0][1], engine.asked) == ("/search?q=a%26b&format=json", [])


@pytest.mark.parametrize("page", [(403, HTML, b""), (200, HTML, b"<p>"), (200, JSON, b"[]")])
def test_a_searxng_without_json_names_the_setting(site, page):
    site.pages["/search"] = page
    with pytest.raises(ToolError, match=r"search\.formats"):
        search("otters", toolkit(searxng=site.url))


@pytest.mark.parametrize(
    ("message", "query"),
    [
        ("search online for information about Dante Alighieri", "Dante Alighieri"),
        ("Can you look up the price of copper online, please?", "the price of copper"),
        ('do a web search for "borrow checker" errors', '"borrow checker" errors'),
        ("cerca su internet gli orari del Colosseo", "gli orari del Colosseo"),
        ("Puoi cercare su Google chi è Calvino?", "chi è Calvino"),
        ("google stock price", "google stock price"),
        ("meteo Forlì", "meteo Forlì"),
    ],
)
def test_the_frame_of_a_search_is_stripped(message, query):
    assert filled("search_web", message) == [query]


def test_a_search_with_no_subject_continues_the_last_one_or_asks():
    earlier = Call("search_web", {"query": "train strikes"})
    assert filled("search_web", "and in France?", earlier) == ["train strikes in France"]
    assert filled("search_web", "cercalo online", earlier) == ["train strikes"]
    with pytest.raises(Unsure):
        filled("search_web", "search the web")


@pytest.mark.parametrize(
    ("message", "urls"),
    [
        ("summarise https://site.test/a?b=1.", ["https://site.test/a?b=1"]),
        ("read this (https://site.test/Otter_(animal))", ["https://site.test/Otter_(animal)"]),
        ("does site.test/docs mention setup.py or me@mail.test?", ["https://site.test/docs"]),
        ("confronta www.a.test e b.test", ["https://www.a.test", "https://b.test"]),
        ("open localhost:8000/health", ["http://localhost:8000/health"]),
    ],
)
def test_addresses_are_taken_from_the_request(message, urls):
    assert filled("fetch_page", message) == urls


def test_a_follow_up_opens_a_result_or_the_same_page_or_asks():
    kit, searched = toolkit(), Call("search_web", {"query": "otters"})
    search("otters", kit)
    assert filled("fetch_page", "apri il secondo", searched, kit=kit) == ["https://site.test/2"]
    assert filled("fetch_page", "who wrote it?", Call("fetch_page", {"url": "https://a.test"})) == ["https://a.test"]
    with pytest.raises(Unsure) as asked:
        filled("fetch_page", "open the link", searched, kit=kit)
    assert asked.value.choices == ("https://site.test/1", "https://site.test/2")


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["search ", "online", "http://", "a.test", "/", ")", " e ", "2"]) | st.text()))
def test_any_request_gives_arguments_or_a_question(parts):
    for tool in ("search_web", "fetch_page"):
        with suppress(Unsure):
            assert all(filled(tool, "".join(parts)))
