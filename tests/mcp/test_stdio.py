"""The real command, in a process of its own."""

import asyncio
import json
import os
import shlex
import subprocess
import sys
from contextlib import contextmanager

import pytest

from sponda.cli import main

mcp = pytest.importorskip("mcp", reason="needs the mcp extra")

SERVER = [sys.executable, "-m", "sponda", "mcp"]
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@pytest.fixture(autouse=True)
def _no_config(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.delenv("SPONDA_CONFIG", raising=False)


@contextmanager
def started(toolkit):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*SERVER, "--toolkit", toolkit], text=True, bufsize=1, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def request(process, number, method, params):
    print(json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}), file=process.stdin)
    return json.loads(process.stdout.readline())["result"]


def test_the_sdk_s_client_asks_follows_up_and_confirms_a_write(depot_file, logged):
    async def confirm(context, form):
        return mcp.types.ElicitResult(action="accept", content={"confirm": True})

    async def script():
        flags = ["--toolkit", f"{depot_file}:toolkit", "--writes", "--write-log", str(logged.path)]
        command = mcp.StdioServerParameters(command=SERVER[0], args=[*SERVER[1:], *flags], env=dict(os.environ))
        async with mcp.Client(command, elicitation_callback=confirm) as client:
            first = await client.call_tool("ask", {"question": "What is the maximum weight of parcels in Asti?"})
            name = first.structured_content["conversation"]
            return (
                await client.call_tool("ask", {"question": "and Bari?", "conversation": name}),
                await client.call_tool("ask", {"question": "List the sensors"}),
                await client.call_tool("change", {"order": "Lock van V-2"}),
            )

    heaviest, sensors, locked = (each.content[0].text for each in asyncio.run(script()))
    assert "1198" in heaviest and "yard" in sensors and "V-2" in locked
    assert logged() == ["sent", "done"]


def test_it_shakes_hands_while_the_toolkit_loads_and_keeps_stdout_for_the_protocol(depot_file, tmp_path, monkeypatch):
    monkeypatch.setenv("GO", str(tmp_path / "go"))
    with started(f"{depot_file}:noisy") as process:
        assert request(process, 1, "initialize", HELLO)["serverInfo"]["name"] == "sponda"
        print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=process.stdin)
        (tmp_path / "go").touch()
        result = request(process, 2, "tools/call", {"name": "ask", "arguments": {"question": "How many trucks?"}})
        rest, noise = process.communicate(timeout=120)
    assert (result["structuredContent"]["tables"][0]["total"], rest, process.returncode) == (2, "", 0)
    assert all(each in noise for each in ("while loading", "from a tool", "from C", "from a child", "at exit"))


def test_it_ends_with_its_client_though_the_toolkit_never_loads(depot_file):
    with started(f"{depot_file}:stuck") as process:
        assert process.communicate(timeout=120) == ("", "")


def test_a_toolkit_that_cannot_load_ends_it_with_the_reason(tmp_path):
    with started(str(tmp_path / "absent.toml")) as process:
        assert (process.wait(timeout=120), process.stdout.read()) == (1, "")
        [line] = process.stderr.readlines()
    assert "absent.toml" in line


def test_sponda_is_a_client_of_it():
    server = shlex.join(
        ["env", f"PYTHONPATH={os.environ.get('PYTHONPATH', '')}", *SERVER, "--toolkit", "demo", "--writes"]
    )
    listing = subprocess.run([*SERVER[:3], "tools", "--mcp", server], capture_output=True, text=True, check=True).stdout
    assert [line.split("\t")[:2] for line in listing.splitlines()] == [["ask", "reads"], ["change", "writes"]]


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        ([], "name the tools to offer"),
        (["--writes"], "name the tools to offer"),
        (["--toolkit", ""], "name the tools to offer"),
        (["--toolkit", "workspace"], "would offer all of"),
        (["--toolkit", "demo", "--client-confirms"], "Add --writes"),
    ],
)
def test_the_workspace_is_no_default_and_never_a_whole_home(flags, told, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="1"):
        main(["mcp", *flags])
    assert told in capsys.readouterr().err


def test_without_the_extra_it_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(SystemExit, match="1"):
        main(["mcp", "--toolkit", "demo"])
    assert "pip install 'sponda[mcp]'" in capsys.readouterr().err
