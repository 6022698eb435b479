import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda import Unsure
from sponda.workspace.folder import Folder
from sponda.workspace.shell.looking import only_looks
from sponda.workspace.shell.project import project_command

SCRIPTS = '\ufeff{"scripts": {"test": "jest", "lint": "eslint ."}}'
PYTEST = "[tool.pytest.ini_options]"


@pytest.fixture
def project(tmp_path):
    def make(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return Folder(tmp_path)

    return make


@pytest.mark.parametrize(
    ("message", "files", "command"),
    [
        ("run the tests", {"Makefile": "all:\r\ntest: all\r\n", "pyproject.toml": PYTEST}, "make test"),
        ("run the tests", {"Makefile": "test := 1\ntest-slow:\n", "Cargo.toml": ""}, "cargo test"),
        ("can you rerun all the tests, please?", {"package.json": SCRIPTS}, "npm test"),
        ("lint the code", {"package.json": SCRIPTS, "yarn.lock": ""}, "yarn run lint"),
        ("do the tests still pass?", {"pyproject.toml": PYTEST, ".venv/bin/python": ""}, ".venv/bin/python -m pytest"),
        ("lancia i test e dimmi come va", {"tox.ini": "[testenv]", "package.json": "[1"}, "tox"),
        ("run tests", {"test_a.py": "import unittest"}, "python3 -m unittest"),
        ("compila il progetto", {"go.mod": ""}, "go build ./..."),
        ("run only the slow tests", {"Cargo.toml": ""}, None),
        ("build the docs", {"Cargo.toml": ""}, None),
    ],
)
def test_a_task_is_run_by_the_projects_own_command(project, message, files, command):
    assert project_command(project(files), message) == command


def test_with_no_command_to_find_the_user_is_asked(project):
    with pytest.raises(Unsure, match="Which command"):
        project_command(project({"package.json": '{"scripts": {"test": "echo no test specified"}}'}), "run the tests")


@pytest.mark.parametrize(
    "command",
    ["lsof -i :80", "sudo ss -ltnp | grep ':80'", "du -sh * 2>/dev/null | sort -h", "git branch -a", "ruby --version"],
)
def test_a_command_that_is_known_to_change_nothing_only_looks(command):
    assert only_looks(command)


@pytest.mark.parametrize(
    "command",
    [
        "rm a",
        "ls > a",
        "ls; rm a",
        "ls\nrm a",
        "echo $(rm a)",
        "find . -delete",
        "git branch -D x",
        "fuser -k 80/tcp",
        "'",
        "",
    ],
)
def test_any_other_may_change_something(command):
    assert not only_looks(command)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["ls", " ", "|", "&&", ";", "-l", "#", "2>&1"])), st.sampled_from(["; rm a", " > a"]))
def test_nothing_before_it_hides_a_change(parts, change):
    assert not only_looks("".join(parts) + change)
