"""Replicas of `sponda serve`, nginx in front of them, and a client that costs the machine little."""

import http.client
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil

RECIPE = Path(__file__).parents[1] / "deploy" / "nginx.conf"
NGINX = shutil.which("nginx", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
_AROUND = """daemon off; master_process off; pid nginx.pid; error_log error.log; events {}
http {
    access_log off; client_body_temp_path temp; proxy_temp_path temp;
    fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    include sponda.conf;
}"""


@dataclass(frozen=True)
class Replica:
    url: str
    process: "subprocess.Popen[str]"

    def cpu_seconds(self) -> float:
        return sum(psutil.Process(self.process.pid).cpu_times()[:2])


@contextmanager
def replica(api: str, now: str, flags: Sequence[str] = ()) -> Iterator[Replica]:
    command = [sys.executable, "-m", "sponda", "serve", "--port", "0", "--toolkit", "demo", "--base-url", api]
    environment = {name: value for name, value in os.environ.items() if name != "SPONDA_SERVE_KEY"}
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(
            [*command, "--now", now, *flags], stdout=subprocess.PIPE, stderr=log, text=True, env=environment
        ) as process,
    ):
        try:
            assert process.stdout
            if not (url := process.stdout.readline().strip()):
                log.seek(0)
                raise RuntimeError(f"sponda serve did not start: {log.read()}")
            yield Replica(url, process)
        finally:
            process.terminate()


@contextmanager
def nginx(first: str, second: str) -> Iterator[str]:
    """The URL of the shipped recipe, with only its three addresses changed."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    recipe = RECIPE.read_text(encoding="utf-8")
    for old, new in ((8400, port), (8401, urlsplit(first).port), (8402, urlsplit(second).port)):
        assert f"127.0.0.1:{old}" in recipe
        recipe = recipe.replace(f"127.0.0.1:{old}", f"127.0.0.1:{new}")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sponda.conf").write_text(recipe, encoding="utf-8")
        Path(folder, "nginx.conf").write_text(_AROUND, encoding="utf-8")
        with subprocess.Popen([NGINX or "nginx", "-p", folder, "-e", "stderr", "-c", "nginx.conf"]) as process:
            try:
                _wait_for(process, port)
                yield f"http://127.0.0.1:{port}"
            finally:
                process.terminate()


def _wait_for(process: "subprocess.Popen[bytes]", port: int) -> None:
    while process.poll() is None:
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.02)
    raise RuntimeError("nginx did not start")


def conversation(url: str, turns: Sequence[str]) -> Iterator[str]:
    """The reply to each turn. Nothing is tried again: a failure raises `OSError` or `HTTPException`."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=300)
    messages: list[dict[str, Any]] = []
    try:
        for text in turns:
            messages.append({"role": "user", "content": text})
            body = json.dumps({"model": "sponda", "messages": messages}).encode()
            connection.request("POST", "/v1/chat/completions", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            if response.status != 200:
                raise http.client.HTTPException(f"status {response.status}: {response.read()[:200]!r}")
            messages.append({"role": "assistant", "content": json.load(response)["choices"][0]["message"]["content"]})
            yield messages[-1]["content"]
    finally:
        connection.close()
