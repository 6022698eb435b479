"""Runs a product on loopback, and talks to it."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

HOST = "127.0.0.1"
SECONDS_TO_START = 240


class Api:
    def __init__(self, url: str, **options: Any) -> None:
        self.url = url
        self._client = httpx.Client(base_url=url, trust_env=False, timeout=120, **options)

    def __call__(self, method: str, path: str, body: Any = None, **options: Any) -> Any:
        reply = self._client.request(method, path, json=body, **options)
        if reply.is_error:
            raise RuntimeError(f"{method} {reply.url}: {reply.status_code} {reply.text[:500]}")
        return reply.json() if reply.content and "json" in reply.headers.get("content-type", "") else reply.text

    def save(self, path: str, file: Path) -> str:
        """For a document that is itself behind the password."""
        file.write_bytes(self._client.get(path).raise_for_status().content)
        return str(file)

    def close(self) -> None:
        self._client.close()


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def data_folder() -> Iterator[Path]:
    """A new one for each start, so that several servers can share an installation."""
    with tempfile.TemporaryDirectory(prefix="sponda-real-") as name:
        yield Path(name)


def environment(data: Path, **settings: str) -> dict[str, str]:
    """The product sees nothing of the caller's settings, keys or proxies."""
    return {"PATH": os.defpath, "HOME": str(data), "TZ": "UTC", "LANG": "C.UTF-8", **settings}


@contextmanager
def running(
    command: Sequence[str | Path], data: Path, api: Api, ready: str, env: Mapping[str, str] | None = None, **user: Any
) -> Iterator[None]:
    """Enters once the path `ready` answers. `user` is as for `Popen`."""
    log = data / "log"
    with (
        log.open("w") as out,
        subprocess.Popen(command, cwd=data, env=env or environment(data), stdout=out, stderr=out, **user) as process,
    ):
        try:
            if not _answers(process, api, ready):
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()[-2000:]}")
            yield
        finally:
            api.close()
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            process.kill()


def _answers(process: subprocess.Popen[bytes], api: Api, path: str) -> bool:
    deadline = time.monotonic() + SECONDS_TO_START
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError, RuntimeError):
            api("GET", path)
            return True
        time.sleep(0.5)
    return False
