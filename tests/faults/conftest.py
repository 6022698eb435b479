"""The real program in a child process, and stand-ins on loopback ports for all that it talks to."""

import importlib.util
import json
import os
import random
import select
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from sponda.models.cache import LAYOUT
from sponda.models.encoder import fetch_encoder

HERE = Path(__file__).parent
HANG_SECONDS = 60  # only to turn a hang into a failure

_spec = importlib.util.spec_from_file_location("model_stand_ins", HERE.parent / "models" / "conftest.py")
_models = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(_models)
checkpoint = _models.checkpoint


class Handler(BaseHTTPRequestHandler):
    """Leaves the reply to the server's `answer(handler)`. The connection closes when that returns."""

    def do_GET(self):
        address = urlsplit(self.path)
        self.route, self.query = address.path, dict(parse_qsl(address.query))
        self.body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        self.server.requests.append(self)
        with suppress(ConnectionError):
            self.server.answer(self)

    do_POST = do_DELETE = do_GET

    def reply(self, content, status=200, **headers):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.begin(status, **{"Content-Length": len(data)} | headers)
        self.wfile.write(data)

    def begin(self, status=200, **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()

    def event(self, finish=None, **delta):
        self.wfile.write(f"data: {json.dumps({'choices': [{'delta': delta, 'finish_reason': finish}]})}\n\n".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def seeded():
    return random.Random(7)


@pytest.fixture
def serve():
    """Starts a server. Its `ended` is set as the test ends, which frees the handlers that hang."""
    servers = []

    def start(answer=None, server=None):
        server = server or ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.answer, server.requests, server.ended = answer, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.ended.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def hub(serve):
    return serve(server=_models.Hub())


@pytest.fixture
def model(serve):
    """An OpenAI server with native calls. `chat(handler)` writes each reply after the probes; `chats` keeps them."""

    def answer(request):
        if request.route == "/v1/models":
            return request.reply({"data": [{"id": "stand-in"}]})
        if request.route != "/v1/chat/completions":
            return request.reply({}, 404)
        request.begin(**{"Content-Type": "text/event-stream"})
        asked = json.dumps(request.body)
        if "get_secret_word" in asked:
            return request.event("tool_calls", tool_calls=[{"function": {"name": "get_secret_word"}}])
        if "Reply with the one word: OK" in asked:
            return request.event("stop", content='{"word": "zq7"}')
        server.chats.append(request.body)
        return server.chat(request)

    def calling(name, text="Done.", **arguments):
        """A model that makes this call in every reply, whatever it was offered."""
        call = {"function": {"name": name, "arguments": json.dumps(arguments)}}
        return lambda request: request.event("tool_calls", content=text, tool_calls=[call])

    server = serve(answer)
    server.calling = calling
    server.chats, server.chat = [], lambda request: request.event("stop", content="Hello.")
    return server


@pytest.fixture(scope="session")
def new_cache(tmp_path_factory):
    """Makes a cache that holds only the encoder."""

    def make():
        cache = tmp_path_factory.mktemp("cache")
        (cache / LAYOUT).mkdir()
        (cache / LAYOUT / "encoder").symlink_to(fetch_encoder()[0].parents[1])
        return cache

    return make


@pytest.fixture(scope="session")
def warm_cache(new_cache):
    return new_cache()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "folder").mkdir()
    return tmp_path / "folder"


class Program:
    """Keywords but `stdin` (a text) and `source` (a file) are faults of `child.py`. No run may show a traceback."""

    def __init__(self, folder, env):
        self.folder, self.env, self.children = folder, env, []

    def start(self, *arguments, source=subprocess.PIPE, **faults):
        command = [sys.executable, HERE / "child.py", json.dumps(faults), *arguments]
        pipes = {"stdin": source, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.children.append(subprocess.Popen(command, cwd=self.folder, env=self.env, encoding="utf-8", **pipes))
        return self.children[-1]

    def finish(self, child, stdin=""):
        out, err = child.communicate(stdin, timeout=HANG_SECONDS)
        for sign in ("Traceback", "unexpected ", "MemoryError"):
            assert sign not in out + err, (out + err)[-2000:]
        return SimpleNamespace(status=child.returncode, out=out, err=err)

    def __call__(self, *arguments, stdin="", **faults):
        return self.finish(self.start(*arguments, **faults), stdin)

    def turn(self, child, message):
        """The record of one message, in a new conversation of a running `chat --json`."""
        print("/new", message, sep="\n", file=child.stdin, flush=True)
        return json.loads(self._line(child))

    def chat(self, messages, *flags, **faults):
        """The record of each message, all from one process, and each in a new conversation."""
        ran = self("chat", "--json", *flags, stdin="".join(f"{each}\n/new\n" for each in messages), **faults)
        records = [json.loads(line) for line in ran.out.splitlines()]
        assert (ran.status, len(records)) == (0, len(messages)), ran.err
        return records

    def serve(self, *flags, **faults):
        child = self.start("serve", "--port", "0", *flags, **faults)
        return child, self._line(child).strip()

    def _line(self, child):
        assert select.select([child.stdout], [], [], HANG_SECONDS)[0], "it hangs"
        line = child.stdout.readline()
        assert line, self.finish(child).err
        return line


@pytest.fixture
def sponda(tmp_path, folder, warm_cache, model, hub):
    """None of the user's settings apply, and a misrouted search would reach only a stand-in."""
    (tmp_path / "temp").mkdir()
    (tmp_path / "config.toml").write_text(f'searxng = "{model.url}"')
    env = {
        "PATH": os.environ["PATH"],
        "HOME": tmp_path,
        "TMPDIR": tmp_path / "temp",
        "XDG_STATE_HOME": tmp_path / "state",
        "SPONDA_CONFIG": tmp_path / "config.toml",
        "SPONDA_CACHE": warm_cache,
        "SPONDA_MODEL": "openai:stand-in",
        "SPONDA_MODEL_URL": model.url,
        "HF_ENDPOINT": hub.url,
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    program = Program(folder, env)
    yield program
    for child in program.children:
        with child:
            child.kill()


TOOLKIT = """version = 1
[sources.shop]
openapi = "shop.json"
[tools.list_orders]
timeout = {timeout}
examples = ["How many orders are there?", "List the orders", "What is the total weight of the orders?"]
[tools.delete_orders]
timeout = {timeout}
examples = ["Delete all the orders"]
"""


@pytest.fixture
def shop(serve, folder):
    """Starts an API with a paged read and a write. Its `flags` name its toolkit."""

    def start(answer, timeout=30):
        api = serve(answer)
        page = {"name": "page", "in": "query", "schema": {"type": "integer", "default": 1}}
        read = {"operationId": "list_orders", "summary": "List the orders.", "parameters": [page]}
        write = {"operationId": "delete_orders", "summary": "Delete all the orders."}
        paths = {"/orders": {"get": read, "delete": write}}
        document = {"openapi": "3.0.3", "servers": [{"url": api.url}], "paths": paths}
        (folder / "shop.json").write_text(json.dumps(document))
        (folder / "shop.toml").write_text(TOOLKIT.format(timeout=timeout))
        api.flags = ("--toolkit", "shop.toml")
        return api

    return start
