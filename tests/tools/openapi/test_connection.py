import asyncio
import gzip
import re
import shutil
import ssl
import subprocess
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from sponda import Toolkit
from sponda.errors import SpondaError
from sponda.guards.failure import explain
from sponda.lang.voice import Voice
from sponda.tools.openapi import OpenApiSource, connection, load_document
from sponda.tools.openapi.schemes import stated_prefix
from sponda.tools.plain import Unreadable

BEARER = {"type": "http", "scheme": "Bearer"}
KEYS = [{"type": "apiKey", "in": location, "name": "key"} for location in ("header", "query", "cookie")]


def secured(scheme):
    return {"components": {"securitySchemes": {"s": scheme}}, "security": [{"s": []}]}


def sent(request):
    return f"{request.target}\n{request.headers}"


@pytest.fixture
def secrets(monkeypatch):
    for name, value in {"TOKEN": "s3cret", "KEY": "s3cret", "BASIC": "a:b"}.items():
        monkeypatch.setenv(f"SPONDA_API_{name}", value)


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        (BEARER, "Authorization: Bearer s3cret"),
        ({"type": "oauth2"}, "Authorization: Bearer s3cret"),
        ({"type": "http", "scheme": "basic"}, "Authorization: Basic YTpi"),
        *zip(KEYS, ["key: s3cret", "?key=s3cret", "Cookie: key=s3cret"], strict=True),
    ],
)
def test_a_credential_goes_where_its_scheme_says(serve, caller, secrets, scheme, expected):
    caller(server := serve(), top=secured(scheme))()
    assert expected in sent(server.seen[0])


def test_a_default_variable_goes_only_to_an_operation_that_asks(serve, caller, secrets):
    caller(server := serve())()
    caller(server, {"security": []}, top=secured(BEARER))()
    caller(server, bearer_env="SPONDA_API_TOKEN")()
    assert ["s3cret" in sent(each) for each in server.seen] == [False, False, True]


def test_a_named_variable_must_be_set_and_be_a_name(serve, caller, secrets):
    with pytest.raises(SpondaError, match="no SPONDA_TEST_UNSET"):
        caller(serve(), top=secured(BEARER), bearer_env="SPONDA_TEST_UNSET")()
    with pytest.raises(ValidationError, match="not the credential itself") as caught:
        OpenApiSource(openapi="a", bearer_env="sk-123")
    assert "sk-123" not in str(caught.value)


@pytest.mark.parametrize("scheme", [BEARER, *KEYS])
def test_a_redirect_keeps_credentials_only_on_the_apis_host(serve, caller, secrets, scheme):
    other = serve()

    def reply(request):
        onward = "/moved" if request.path == "/things" else other.url + request.target
        return 302, {}, {"Location": onward}

    assert caller(home := serve(reply), top=secured(scheme))() == {"ok": True}
    assert ["s3cret" in sent(each) for each in (*home.seen, *other.seen)] == [True, True, False]


def test_an_operation_on_another_server_gets_no_credentials(serve, caller, secrets):
    home, other = serve(), serve()
    top = secured(BEARER) | {"servers": [{"url": home.url}]}
    caller(home, {"servers": [{"url": other.url}]}, top=top, base_url=None)()
    assert "s3cret" not in sent(other.seen[0])


def test_a_write_is_repeated_only_on_its_own_host(serve, caller):
    other = serve()
    home = serve(lambda request: (307, {}, {"Location": "/moved" if request.path == "/things" else other.url}))
    call = caller(home, {"requestBody": {"content": {"application/json": {}}}}, method="post")
    with pytest.raises(httpx.HTTPStatusError, match="307"):
        call({"body": [1]})
    assert [(each.method, each.body) for each in home.seen] == [("POST", b"[1]")] * 2
    assert not other.seen


def test_a_loop_of_redirects_ends_and_each_request_is_announced(serve, caller):
    announced = []

    async def announce():
        announced.append(len(server.seen))

    server = serve(lambda request: (302, {}, {"Location": "/things"}))
    with pytest.raises(httpx.HTTPStatusError):
        caller(server, before_request=announce)()
    assert announced == list(range(6))


def test_a_401_names_the_variable_and_hides_its_value(serve, caller, secrets):
    with pytest.raises(httpx.HTTPStatusError, match=r"401.*SPONDA_API_KEY") as caught:
        caller(serve(lambda request: (401, {"why": "expired"}, {})), top=secured(KEYS[1]))()
    assert caught.value.response.json() == {"why": "expired"}
    assert "s3cret" not in f"{caught.value} {caught.value.response.url}"


def test_a_response_is_measured_after_it_is_unpacked(serve, caller, monkeypatch):
    call = caller(serve(lambda request: (200, gzip.compress(b"[1" + b",1" * 999 + b"]"), {"Content-Encoding": "gzip"})))
    assert len(call()) == 1000
    monkeypatch.setattr(connection, "MOST_BYTES", 1000)
    with pytest.raises(SpondaError, match="Ask for less"):
        call()


@pytest.mark.parametrize(
    ("method", "media_type", "content", "result"),
    [
        ("get", "text/csv", b'\xef\xbb\xbfa;b\r\n1;"x\ny"\r\n', [{"a": "1", "b": "x\ny"}]),
        ("get", "text/csv", b'"kg, net";a\n1,5;x\n', [{"kg, net": "1,5", "a": "x"}]),
        ("get", "text/csv", b"sep=|\na|b\n1|2\n", [{"a": "1", "b": "2"}]),
        ("get", "application/x-ndjson", b'{"a": 1}\n{"a": 2}\n', [{"a": 1}, {"a": 2}]),
        ("get", "text/plain", b"fine", "fine"),
        ("get", "application/json", b"", None),
        ("delete", "application/json", b"", {"status": 200}),
    ],
)
def test_a_body_becomes_plain_data(serve, caller, method, media_type, content, result):
    assert caller(serve(lambda request: (200, content, {"Content-Type": media_type})), method=method)() == result


def test_a_page_of_html_is_no_result(serve, caller):
    with pytest.raises(Unreadable):
        caller(serve(lambda request: (200, b"<p>Sign in</p>", {"Content-Type": "text/html"})))()


def test_of_several_apis_each_gets_only_its_own_token(serve, tools, secrets, tmp_path, monkeypatch):
    tools({"/a": {"get": {}}}, secured(BEARER))
    servers = {"east": serve(), "west": serve()}
    sources = (f"[sources.{name}]\nopenapi = 'api.json'\nbase_url = '{each.url}'\n" for name, each in servers.items())
    (path := tmp_path / "kit.toml").write_text("version = 1\n" + "".join(sources))
    monkeypatch.setenv("SPONDA_API_TOKEN_EAST", "for-east")
    kit = Toolkit.load(path)
    asyncio.run(kit.tools["east_get_a"].run({}))
    with pytest.raises(SpondaError, match="SPONDA_API_TOKEN_WEST"):
        asyncio.run(kit.tools["west_get_a"].run({}))
    assert [each.headers["Authorization"] for server in servers.values() for each in server.seen] == ["Bearer for-east"]


def test_apis_that_meet_in_python_share_no_default_either(serve, caller, secrets):
    one, other = (caller(serve(), {"operationId": "op"}, top=secured(BEARER)) for _ in range(2))
    Toolkit([one.tool, replace(other.tool, name="other")])
    with pytest.raises(SpondaError, match="bearer_env"):
        one()


def key(location, name, description=""):
    return {"type": "apiKey", "in": location, "name": name, "description": description}


MANY = {
    "session": key("cookie", "session"),
    "other_user": key("header", "Sudo"),
    "old": key("query", "token", "Deprecated."),
    "header": key("header", "Authorization", 'Must be prefixed with "Token" and a space.'),
}


@pytest.mark.parametrize(
    ("variable", "schemes", "settings", "expected"),
    [
        ("TOKEN", MANY, {}, "Authorization: Token s3cret"),
        ("KEY", MANY, {}, "Authorization: Token s3cret"),
        ("TOKEN", MANY, {"bearer_env": "SPONDA_API_TOKEN"}, "Authorization: Token s3cret"),
        ("KEY", MANY, {"prefix": "Key"}, "Authorization: Key s3cret"),
        ("KEY", MANY, {"prefix": ""}, "Authorization: s3cret"),
        ("KEY", MANY, {"scheme": "session"}, "Cookie: session=s3cret"),
        ("KEY", {"a": KEYS[2], "b": BEARER}, {}, "Authorization: Bearer s3cret"),
        ("KEY", {"a": BEARER, "b": KEYS[0]}, {}, "key: s3cret"),
        ("TOKEN", {"a": KEYS[0], "b": BEARER}, {"prefix": "Token"}, "Authorization: Token s3cret"),
        ("TOKEN", {"a": KEYS[2], "b": MANY["other_user"]}, {}, None),
    ],
)
def test_a_credential_takes_the_scheme_that_fits_it(serve, caller, monkeypatch, variable, schemes, settings, expected):
    monkeypatch.setenv(f"SPONDA_API_{variable}", "s3cret")
    caller(server := serve(), top={"components": {"securitySchemes": schemes}}, **settings)()
    assert [line for line in sent(server.seen[0]).splitlines() if "s3cret" in line] == [expected] * bool(expected)


def test_an_unknown_scheme_is_refused_on_loading(serve, caller):
    with pytest.raises(SpondaError, match="Did you mean header"):
        caller(serve(), top={"components": {"securitySchemes": MANY}}, scheme="heder")


@pytest.mark.parametrize(
    ("description", "prefix"),
    [
        ('Token-based authentication with required prefix "Token"', "Token"),
        ("Send `Authorization: SSWS {api_token}`.", "SSWS"),
        ("Enter 'Bearer' [space] and then your token.", "Bearer"),
        ("Format: `ApiKey <key>`", "ApiKey"),
        ("Keys have the prefix `sk_`.", ""),
        ("Authorization: your key, from the settings page.", ""),
    ],
)
def test_a_prefix_is_read_from_the_description(description, prefix):
    assert stated_prefix(description) == prefix


@given(st.lists(st.sampled_from(["prefix", "Token", '"', "`", " ", "<", "Authorization:", "é", "\n"]), max_size=12))
@settings(derandomize=True, max_examples=100, deadline=None)
def test_a_prefix_is_always_one_plain_word_of_the_description(parts):
    prefix = stated_prefix(text := "".join(parts))
    assert prefix in text
    assert re.fullmatch(r"[A-Za-z_-]*", prefix)


@pytest.mark.parametrize(("method", "asked", "waits"), [("get", "3", [3]), ("get", "3600", []), ("put", "3", [])])
def test_a_read_waits_as_long_as_a_busy_server_asks(serve, caller, monkeypatch, method, asked, waits):
    slept = []

    async def sleep(seconds):
        slept.append(seconds)

    monkeypatch.setattr(connection, "asyncio", SimpleNamespace(sleep=sleep))
    server = serve(lambda request: [1] if server.seen[1:] else (429, {}, {"Retry-After": asked}))
    with suppress(httpx.HTTPStatusError):
        caller(server, method=method)()
    assert (slept, len(server.seen)) == (waits, 1 + len(waits))


def test_loopback_is_reached_without_the_proxy(serve, caller, monkeypatch):
    proxy, server = serve(), serve(lambda request: {"openapi": "3.0.3"})
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", proxy.url)
    assert caller(server)() == load_document(server.url)
    assert not proxy.seen


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_an_unknown_certificate_is_named_until_it_is_trusted(serve, caller, monkeypatch, tmp_path):
    made = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out cert -subj /CN=test"
    command = ["openssl", *made.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    call = caller(server := serve(tls=context))
    with pytest.raises(httpx.ConnectError, match=r"TLS failed \(self.signed") as caught:
        call()
    assert "secure connection (TLS) failed" in explain(caught.value, "op", Voice("en"))
    with pytest.raises(SpondaError, match="TLS failed"):
        load_document(server.url)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    assert call() == {"ok": True}
