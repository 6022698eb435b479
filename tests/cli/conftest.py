import importlib.util
import io
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from sponda.cli import main

CANNED = Path(__file__).with_name("canned.py")


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    for name in ("SPONDA_DEBUG", "SPONDA_CONFIG", "SPONDA_MODEL", "SPONDA_VISION_MODEL", "SPONDA_OFFLINE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def sponda(capfd, monkeypatch):
    """Runs the command in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ended:
            main(arguments)
        out, err = capfd.readouterr()
        return SimpleNamespace(status=ended.value.code, out=out, err=err)

    return run


@pytest.fixture
def canned_module(monkeypatch):
    spec = importlib.util.spec_from_file_location("canned", CANNED)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.setitem(sys.modules, "sponda.agent", module)
    return module


@pytest.fixture
def canned(sponda, canned_module):
    """Runs the command in this process, on the agent with fixed answers."""
    return lambda *arguments, **rest: sponda(*arguments, "--toolkit", f"{CANNED}:TOOLS", **rest)


@pytest.fixture
def workspace(sponda, canned_module, monkeypatch):
    """As `canned`, with no toolkit named and a stand-in for the workspace."""
    monkeypatch.setitem(sys.modules, "sponda.workspace", canned_module)
    return sponda


@pytest.fixture
def config(tmp_path, monkeypatch):
    """Where the config file is to be written."""
    path = tmp_path / "settings" / "sponda.toml"
    path.parent.mkdir()
    monkeypatch.setenv("SPONDA_CONFIG", str(path))
    return path


@pytest.fixture
def canned_command():
    return [sys.executable, str(CANNED)]
