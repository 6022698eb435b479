"""A stand-in for the hub on a loopback port, a tiny checkpoint, and the real small model."""

import hashlib
import json
import re
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import huggingface_hub
import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save_file

from sponda.models.files import fetch_model
from sponda.models.spec import parse_spec


class Hub(ThreadingHTTPServer):
    """Serves what was published and refuses the rest. The attributes make it misbehave."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), HubHandler)
        self.revisions = {}
        self.requests = []
        self.status = None
        self.file_status = None
        self.cuts_files = self.garbles_files = self.ignores_revisions = False
        self.lists_sizes = True

    def publish(self, repo, files, tag="main"):
        commit = hashlib.sha1(repr(files).encode()).hexdigest()
        self.revisions[repo, tag] = self.revisions[repo, commit] = (commit, files)
        return commit


class HubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.requests.append(path)
        match = re.fullmatch(r"/api/models/([^/]+/[^/]+)(?:/revision/(.+))?()", path) or re.fullmatch(
            r"/([^/]+/[^/]+)/resolve/([^/]+)/(.+)", path
        )
        repo, revision, name = match.groups() if match else (None, None, None)
        found = hub.revisions.get((repo, "main" if hub.ignores_revisions else revision or "main"))
        if status := hub.status or (name and hub.file_status) or (not found and 403):
            self.answer(status, b"no")
        elif name:
            self.send_file(*found, name)
        else:
            self.send_listing(*found, repo)

    do_HEAD = do_GET

    def send_listing(self, commit, files, repo):
        siblings = [{"rfilename": name} for name in files]
        if self.server.lists_sizes:
            for entry, data in zip(siblings, files.values(), strict=True):
                lfs = {"size": len(data), "sha256": hashlib.sha256(data).hexdigest(), "pointerSize": 134}
                entry.update(size=len(data), lfs=lfs)
        self.answer(200, json.dumps({"id": repo, "sha": commit, "siblings": siblings}).encode())

    def send_file(self, commit, files, name):
        data = files[name]
        headers = {"X-Repo-Commit": commit, "ETag": hashlib.sha256(data).hexdigest(), "Content-Length": len(data)}
        if self.server.cuts_files:
            data = data[: len(data) // 2]
        self.answer(200, bytes(len(data)) if self.server.garbles_files else data, headers)

    def answer(self, status, body, headers=None):
        self.send_response(status)
        for name, value in (headers or {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SPONDA_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("SPONDA_MODEL", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def hub(cache, tmp_path, monkeypatch):
    """Points the hub library at the stand-in, with empty caches, no token and no pause between retries."""
    server = Hub()
    url = f"http://127.0.0.1:{server.server_port}"
    settings = {
        "ENDPOINT": url,
        "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "downloads"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        "HF_HUB_DISABLE_TELEMETRY": True,
    }
    for name, value in settings.items():
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    huggingface_hub.close_session()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    huggingface_hub.close_session()
    server.shutdown()
    server.server_close()


@pytest.fixture
def checkpoint(tmp_path):
    """A model folder with a few tensors: enough to convert, not to run."""
    folder = tmp_path / "tiny"
    folder.mkdir()
    documents = {
        "config.json": {
            "model_type": "llama",
            "num_hidden_layers": 1,
            "num_attention_heads": 2,
            "hidden_size": 32,
            "intermediate_size": 32,
            "max_position_embeddings": 64,
            "rms_norm_eps": 1e-5,
            "vocab_size": 4,
            "bos_token_id": 3,
            "eos_token_id": 3,
        },
        "tokenizer.json": {
            "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
            "model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]},
            "added_tokens": [{"id": 3, "content": "<end>", "special": True}],
        },
        "tokenizer_config.json": {"chat_template": "{{ messages }}"},
    }
    for name, document in documents.items():
        (folder / name).write_text(json.dumps(document))
    numbered_rows = np.arange(32, dtype=np.float32).repeat(32).reshape(32, 32)
    tensors = {
        "model.embed_tokens.weight": np.ones((4, 32), dtype=np.float32),
        "model.layers.0.self_attn.q_proj.weight": numbered_rows,
        "model.norm.weight": np.ones(32, dtype=np.float32),
    }
    save_file(tensors, folder / "model.safetensors")
    return folder


@pytest.fixture
def checkpoint_files(checkpoint):
    return {path.name: path.read_bytes() for path in sorted(checkpoint.iterdir())}


@pytest.fixture(scope="session")
def small_model():
    """The real model's file. It goes to the normal cache, so that it is downloaded once."""
    return fetch_model(parse_spec("hf:HuggingFaceTB/SmolLM2-135M-Instruct"), offline=False)


@pytest.fixture
def run_python():
    """Runs code in a new interpreter. The time limit is there only to turn a hang into a failure."""
    return lambda code, *args: subprocess.run(
        [sys.executable, "-c", code, *args], capture_output=True, text=True, timeout=120, check=False
    )


class ModelServer(ThreadingHTTPServer):
    """Answers a path from `routes`, and a chat from `script` first. `requests` holds each (path, body).

    An answer is an object, a list of chunks to stream, (status, body, headers), or a function of the request's body.
    """

    def __init__(self, routes):
        super().__init__(("127.0.0.1", 0), ModelHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes, self.script, self.requests, self.ports, self.keys = routes, [], [], set(), set()
        self.hung_up = threading.Event()

    @property
    def chats(self):
        return [body for path, body in self.requests if "/chat" in path]


class ModelHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        server.requests.append((self.path, body))
        server.ports.add(self.client_address[1])
        server.keys.add(self.headers["Authorization"])
        scripted = server.script and "/chat" in self.path
        answer = server.script.pop(0) if scripted else server.routes.get(self.path, (404, "404 page not found", {}))
        answer = answer(body) if callable(answer) else answer
        status, content, headers = answer if isinstance(answer, tuple) else (200, answer, {})
        self.send_response(status)
        for name, value in (headers | {"Transfer-Encoding": "chunked"}).items():
            self.send_header(name, value)
        self.end_headers()
        try:
            for chunk in [content] if isinstance(content, dict | str) else content:
                if chunk is None:  # the connection drops
                    self.close_connection = True
                    return
                data = (chunk if isinstance(chunk, str) else json.dumps(chunk, ensure_ascii=False) + "\n").encode()
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
            self.wfile.write(b"0\r\n\r\n")
        except OSError:
            self.close_connection = True
            server.hung_up.set()

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(cache, monkeypatch):
    """Starts a stand-in for a model server. None of the user's keys or settings apply, and retries do not wait."""
    names = "SPONDA_MODEL_KEY OPENAI_API_KEY SPONDA_MODEL_URL SPONDA_THINK OLLAMA_HOST OLLAMA_CONTEXT_LENGTH"
    for name in names.split():
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("sponda.models.transport.PAUSES", (0, 0, 0))
    servers = []

    def start(routes):
        servers.append(ModelServer(routes))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return servers[-1]

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
