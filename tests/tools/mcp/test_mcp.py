import asyncio
import json
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from sponda import SpondaError, Toolkit
from sponda.tools.mcp import McpSource
from sponda.tools.mcp.tools import _data, _declared

connection = pytest.importorskip("sponda.tools.mcp.connection", reason="needs the mcp extra")

LIBRARY = [sys.executable, str(Path(__file__).with_name("library.py"))]
BOOKS = [{"heading": "Emma", "pages": 474}, {"heading": "Kim", "pages": 368}]


@pytest.fixture
def load(tmp_path):
    def loaded(mcp=LIBRARY, keys=""):
        (path := tmp_path / "kit.toml").write_text(f"version = 1\n[sources.lib]\nmcp = {json.dumps(mcp)}\n{keys}")
        return Toolkit.load(path)

    yield loaded
    connection.close_all()


@pytest.fixture
def url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = subprocess.Popen([*LIBRARY, str(listener.fileno())], pass_fds=[listener.fileno()])
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
    yield address
    server.kill()
    server.wait()


def call(kit, tool, /, **arguments):
    return asyncio.run(kit.tools[tool].run(arguments))


def reads(kit):
    return [name for name, tool in kit.tools.items() if not tool.settings.writes]


def give_up_on_a_hang(kit, folder):
    """Only once the server hangs, however long a busy machine takes to get there."""

    async def give_up():
        hanging = asyncio.ensure_future(kit.tools["hang"].run({}))
        assert await asyncio.to_thread(wait_until, (folder / "hanging").exists)
        await asyncio.wait_for(hanging, 0.1)

    with pytest.raises(TimeoutError):
        asyncio.run(give_up())


def wait_until(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


def have_ended(ids):
    try:
        return all(psutil.Process(each).status() == psutil.STATUS_ZOMBIE for each in ids if psutil.pid_exists(each))
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("", ["list_books"]),
        ("[tools.list_books]\nwrites = true", []),
        ("reads = ['ech*', 'other/lend']\n[tools.variable]\nwrites = false", ["list_books", "echo", "variable"]),
    ],
)
def test_a_tool_writes_unless_it_or_the_toolkit_says_otherwise(load, keys, expected):
    assert reads(load(keys=keys)) == expected


@pytest.mark.parametrize(
    ("name", "hint", "trusted", "writes"),
    [
        ("frob", True, False, False),
        ("get_a", False, False, True),
        ("purge", True, False, True),
        ("purge", True, True, False),
    ],
)
def test_a_hint_is_believed_but_against_a_changing_verb_only_if_trusted(name, hint, trusted, writes):
    from mcp import types

    listed = types.Tool(name=name, input_schema={}, annotations=types.ToolAnnotations(read_only_hint=hint))
    assert _declared(McpSource(mcp="a", trust_hints=trusted), "a", listed) == {"writes": writes}


def test_schemas_and_results_arrive_as_plain_data(load):
    kit = load(keys="exclude = ['die']")
    assert "die" not in kit.tools
    assert kit.tools["list_books"].enums == {"shelf": ["fiction", "science"]}
    assert kit.tools["list_books"].settings.returns == ("heading", "pages")
    assert call(kit, "list_books") == BOOKS
    assert call(kit, "echo", texts=['{"a": 1}', '{"a": 2}']) == [{"a": 1}, {"a": 2}]
    assert call(kit, "echo", texts=["007", "{two"]) == "007\n{two"
    with pytest.raises(connection.CallFailed, match="Kim is already out"):
        call(kit, "lend", heading="Kim")


def test_a_question_is_answered_from_a_server(load, agent):
    kit = load(keys="include = ['list_books', 'lend']\nreads = ['list_books']")
    assert agent(kit).ask("How many books are on the science shelf?").artifacts[0].call.arguments == {
        "shelf": "science"
    }


def test_one_server_serves_many_event_loops_at_once(load):
    kit = load()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: call(kit, "echo", texts=[text]), "abcdefgh")) == list("abcdefgh")


def test_a_server_sees_only_the_variables_that_it_is_given(load, monkeypatch):
    monkeypatch.setenv("OURS", "a b; $c")
    kit = load(keys='env.LIBRARY_TOKEN = "${OURS}"')
    assert [call(kit, "variable", name=name) for name in ("LIBRARY_TOKEN", "OURS")] == ["a b; $c", "unset"]


def test_servers_from_a_file_keep_apart_and_a_broken_one_is_skipped(load, tmp_path, caplog):
    servers = {name: {"command": LIBRARY[0], "args": LIBRARY[1:], "env": {"WHO": name}} for name in ("east", "west")}
    servers |= {"broken": {"command": "absent-server", "autoApprove": []}, "off": {"disabled": True}}
    (tmp_path / "my servers.json").write_text(json.dumps({"mcpServers": servers}), encoding="utf-8-sig")
    kit = load("my servers.json", "exclude = ['west/lend']\nreads = ['east/echo']")
    assert [call(kit, f"{name}_variable", name="WHO") for name in ("east", "west")] == ["east", "west"]
    assert "lend" in kit.tools
    assert reads(kit) == ["east_list_books", "east_echo", "west_list_books"]
    (notice,) = caplog.messages
    assert notice.startswith("MCP server broken: ")


def test_a_server_is_reached_over_http_with_a_token_from_the_environment(load, url, monkeypatch):
    with pytest.raises(SpondaError, match="variable LIBRARY_TOKEN is not set"):
        load(url, "bearer_env = 'LIBRARY_TOKEN'")
    with pytest.raises(SpondaError, match="MCP server lib: it answered with HTTP status 401"):
        load(url, "timeout = 60")
    monkeypatch.setenv("LIBRARY_TOKEN", "open-sesame")
    kit = load(url, "bearer_env = 'LIBRARY_TOKEN'")
    assert call(kit, "list_books") == BOOKS
    with pytest.raises(connection.CallFailed, match="MCP server lib: "):
        call(kit, "die")
    with pytest.raises((SpondaError, connection.CallFailed), match="MCP server lib: cannot be reached"):
        call(kit, "list_books")


@pytest.mark.parametrize(
    ("command", "keys", "cause"),
    [
        ("absent-server", "", "cannot run absent-server"),
        ([sys.executable, "-c", "import absent"], "", "the server stopped .*No module named 'absent'"),
        (
            [sys.executable, "-c", "import time; print('hi', flush=True); time.sleep(120)"],
            "timeout = 1",
            "no answer in",
        ),
        ("server 'unclosed", "", "a quote that is not closed"),
        ("absent.json", "", "absent.json: cannot be read"),
    ],
)
def test_a_server_that_does_not_start_is_named_with_the_cause(load, command, keys, cause):
    with pytest.raises(SpondaError, match=f"kit.toml: sources.lib: .*{cause}"):
        load(command, keys)


def test_a_server_that_dies_says_why_and_starts_again(load):
    kit = load()
    with pytest.raises(connection.CallFailed, match=r"MCP server lib: the server stopped .*out of ink"):
        call(kit, "die")
    assert call(kit, "list_books") == BOOKS


def test_a_server_stuck_in_a_read_is_replaced(load, tmp_path):
    kit = load(keys="reads = ['hang']")
    ids = call(kit, "processes")
    give_up_on_a_hang(kit, tmp_path)
    assert call(kit, "list_books") == BOOKS
    assert wait_until(lambda: have_ended(ids))


def test_a_server_stuck_in_a_write_is_left_to_finish(load, tmp_path):
    kit = load()
    give_up_on_a_hang(kit, tmp_path)
    with pytest.raises(SpondaError, match="MCP server lib: it is still busy with a write"):
        call(kit, "list_books")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stuck_server_and_its_children_end_with_us(tmp_path, ending):
    (tmp_path / "kit.toml").write_text(f"version = 1\nsources.lib.mcp = {json.dumps(LIBRARY)}")
    script = (
        "import asyncio, signal, sponda; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "tools = sponda.Toolkit.load('kit.toml').tools;"
        "print(asyncio.run(tools['processes'].run({})), flush=True); asyncio.run(tools['hang'].run({}))"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE) as owner:
        ids = json.loads(owner.stdout.readline())
        assert wait_until((tmp_path / "hanging").exists)
        owner.send_signal(ending)
    assert wait_until(lambda: have_ended(ids))


@pytest.mark.skipif(not (shutil.which("mcp-server-git") and shutil.which("git")), reason="needs mcp-server-git on PATH")
def test_the_real_git_server_reads_freely_and_writes_only_when_approved(load, agent, tmp_path):
    def git(*arguments):
        return subprocess.run(["git", *arguments], cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    git("init")
    git("-c", "user.name=A", "-c", "user.email=a@example.org", "commit", "--allow-empty", "-m", "Lay the keel")
    here = "".join(f"tools.{name}.parameters.repo_path.default = '.'\n" for name in ("git_log", "git_create_branch"))
    source = "{ mcp = 'mcp-server-git', reads = ['git_log'], include = ['git_log', 'git_create_branch'] }"
    (tmp_path / "git.toml").write_text(f"version = 1\nsources.git = {source}\n{here}")
    kit = Toolkit.load(tmp_path / "git.toml")
    assert "Lay the keel" in call(kit, "git_log")
    for approved in (False, True):
        script = [("git_create_branch", {"branch_name": "hull"}), ("answer", {}), "Done."]
        agent(kit, *script, approve=lambda _, yes=approved: yes).ask("Create a new branch called hull")
        assert ("hull" in git("branch")) == approved


@pytest.mark.parametrize("wrapped", [json.dumps(BOOKS), [{"type": "text", "text": json.dumps(BOOKS)}]])
def test_structured_content_that_only_wraps_the_text_is_unwrapped(wrapped):
    from mcp import types

    content = [types.TextContent(type="text", text=json.dumps(BOOKS))]
    assert _data(types.CallToolResult(content=content, structured_content={"content": wrapped})) == BOOKS
    assert _data(types.CallToolResult(content=content, structured_content={"note": "a"})) == {"note": "a"}
