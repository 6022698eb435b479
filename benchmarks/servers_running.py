"""Starts a real Ollama or llama-server on a free loopback port, with its data and its log in a given folder."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

START_SECONDS = 120


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Popen
    folder: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def kill(self) -> None:
        """Ends it without warning, and then the runners that Ollama would leave behind."""
        with suppress(psutil.NoSuchProcess):
            for process in (self.process, *self.process.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def environment(folder: Path, port: int) -> dict[str, str]:
    """None of the user's own settings, models or keys."""
    return {"PATH": os.environ["PATH"], "HOME": str(folder), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}


@contextmanager
def running(command: Sequence[object], folder: Path, port: int, health: str) -> Iterator[Server]:
    log = folder / "server.log"
    with log.open("ab") as output:
        process = psutil.Popen(list(map(str, command)), env=environment(folder, port), stdout=output, stderr=output)
    server, deadline = Server(port, process, folder), time.monotonic() + START_SECONDS
    try:
        while not answers(server.url + health):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text(errors='replace')[-2000:]}")
            time.sleep(0.05)
        yield server
    finally:
        server.kill()


def answers(url: str) -> bool:
    try:
        return httpx.get(url, trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False


@contextmanager
def ollama(folder: Path, modelfiles: Mapping[str, str], port: int = 0) -> Iterator[Server]:
    """Serves a model for each name in `modelfiles`, and those that `folder` already holds."""
    with running(["ollama", "serve"], folder, port or free_port(), "/api/version") as server:
        for name, text in modelfiles.items():
            (folder / "Modelfile").write_text(text, encoding="utf-8")
            command = ["ollama", "create", name, "--file", str(folder / "Modelfile")]
            result = subprocess.run(command, env=environment(folder, server.port), capture_output=True, check=False)
            if result.returncode:
                raise RuntimeError(f"ollama did not import {name}:\n{result.stderr.decode(errors='replace')[-2000:]}")
        yield server


@contextmanager
def llama_server(folder: Path, model: Path, name: str, *flags: object, port: int = 0) -> Iterator[Server]:
    port = port or free_port()
    command = ["llama-server", "--model", model, "--alias", name, "--host", "127.0.0.1", "--port", port, *flags]
    with running(command, folder, port, "/health") as server:
        yield server
