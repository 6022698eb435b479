"""`sponda serve` as a process, with another Sponda server as its model's."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

SERVE = [sys.executable, "-m", "sponda", "serve", "--model", "openai:sponda", "--model-url"]


@pytest.fixture(autouse=True)
def _own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    for name in ("SPONDA_CONFIG", "SPONDA_SERVE_KEY"):
        monkeypatch.delenv(name, raising=False)


def test_it_serves_no_toolkit_and_finishes_open_requests_when_stopped(served, held, until):
    command = [*SERVE, served(held).url, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as http, ThreadPoolExecutor() as pool:
                assert http.get("/v1/assistant").status_code == 404
                body = {"messages": [{"role": "user", "content": "Beatrice"}]}
                reply = pool.submit(http.post, "/v1/chat/completions", json=body)
                until(lambda: held.started)
                process.terminate()
                held.released.set()
                assert reply.result().json()["choices"][0]["message"]["content"] == "Beatrice"
            log = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, [json.loads(line)["event"] for line in log.splitlines()]) == (0, ["chat", "stopped"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--host", "0.0.0.0"], "SPONDA_SERVE_KEY"), ([], "cannot listen"), (["--port", "0", "--reads", "x"], "--reads")],
)
def test_a_server_that_cannot_start_says_why_in_a_line(flags, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        command = [*SERVE, f"http://127.0.0.1:{port}", "--port", str(port), *flags]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stdout, ended.stderr.count("\n"), cause in ended.stderr) == (1, "", 1, True)


def test_a_group_that_the_config_file_closes_is_not_served(served, tmp_path, monkeypatch):
    (config := tmp_path / "config.toml").write_text('close = ["shell"]')
    monkeypatch.setenv("SPONDA_CONFIG", str(config))
    command = [*SERVE, served().url, "--port", "0", "--toolkit", "workspace"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=tmp_path)
    assert (ended.returncode, "closes shell" in ended.stderr) == (1, True)


def test_a_toolkit_is_made_ready_before_any_question(served):
    command = [*SERVE, served().url, "--port", "0", "--toolkit", "demo"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            events = [json.loads(process.stderr.readline())["event"] for _ in range(2)]
        finally:
            process.kill()
    assert events == ["warming", "ready"]
