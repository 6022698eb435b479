import json
import shutil
import socket
from importlib import metadata
from types import SimpleNamespace

import pytest

from sponda.cli import doctor
from sponda.models import Capabilities, Reply, ScriptedModel, hub, pull
from sponda.models.encoder import Encoder
from sponda.routing.gate import Gate, Verdict

SMALL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
COUNTING = " ".join(map(str, range(61, 90)))


@pytest.fixture
def examine(sponda):
    def run(*arguments):
        result = sponda("doctor", "--json", *arguments)
        report = json.loads(result.out)
        assert result.status == (0 if report["ok"] else 1)
        return report["ok"], {each["check"]: SimpleNamespace(**each) for each in report["findings"]}

    return run


@pytest.fixture
def scripted(monkeypatch):
    """Has every model that the doctor opens be a scripted one with these capabilities."""

    def use(counting=COUNTING, **capabilities):
        def model(*_):
            return ScriptedModel(
                [Reply("Hello.", model="stand-in"), counting], capabilities=Capabilities(**capabilities)
            )

        monkeypatch.setattr(doctor, "open_model", model)

    return use


def test_a_real_model_is_reached_and_measured(examine):
    pull(SMALL)
    ok, found = examine("--model", SMALL, "--toolkit", "demo")
    assert ok
    assert SMALL in found["model"].detail
    assert found["context"].detail == "4,096 tokens"
    assert "vision" in found["capabilities"].detail.partition("lacks")[2]
    assert found["speed"].status != "problem"


def test_with_an_empty_cache_nothing_is_downloaded_and_the_fix_is_given(examine, tmp_path, monkeypatch):
    monkeypatch.setenv("SPONDA_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(doctor.machine, "shared_encoder", Encoder)
    monkeypatch.setattr(hub, "_reporting", lambda name: pytest.fail(f"the hub was asked for {name}"))
    ok, found = examine("--model", SMALL, "--online")
    assert not ok
    assert (found["encoder"].fix, found["model"].fix) == ("sponda pull", f"sponda pull --model {SMALL}")
    assert "speed" not in found


def test_a_server_that_is_down_is_a_problem_with_its_fix(sponda, monkeypatch):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{reserved.getsockname()[1]}")
        result = sponda("doctor", "--model", "ollama:chat")
    *_, cause, fix = result.out.splitlines()
    assert (result.status, cause.split()[:2], fix.split()) == (1, ["problem", "model"], ["fix", "ollama", "serve"])


@pytest.mark.parametrize(("verdict", "status"), [(Verdict(35, 22, 40), "ok"), (Verdict(9, 22, 40), "note")])
def test_the_gate_s_verdict_is_shown_and_is_never_a_problem(examine, scripted, monkeypatch, verdict, status):
    async def known(self):
        return verdict

    scripted()
    monkeypatch.setattr(Gate, "verdict", known)
    ok, found = examine()
    assert ok
    assert found["gate"].status == status
    assert found["gate"].detail.startswith("trusted" if verdict.trusted else "not trusted")


@pytest.mark.parametrize(
    ("settings", "arguments", "check"),
    [
        ({"context": 512}, (), "context"),
        ({"counting": ""}, (), "speed"),
        ({}, ("--vision-model", SMALL), "vision model"),
    ],
)
def test_a_model_that_falls_short_is_a_problem(examine, scripted, settings, arguments, check):
    scripted(**settings)
    _, found = examine("--toolkit", "demo", *arguments)
    assert [name for name, each in found.items() if each.status == "problem"] == [check]


def test_a_broken_config_file_is_named_and_no_model_is_tried(examine, config):
    config.write_text("modle = 'a'")
    _, found = examine()
    assert (found["config"].status, "model" in found) == ("problem", False)
    assert "Did you mean model" in found["config"].detail


def test_a_missing_extra_is_a_note_with_its_command(monkeypatch):
    monkeypatch.setattr(metadata, "requires", lambda _: ["numpy>=2", "not-installed>=1; extra == 'media'"])
    *_, extra = doctor.machine.installed()
    assert (extra.status, extra.detail, extra.fix) == ("note", "lacks not-installed", "pip install 'sponda[media]'")


def test_a_full_disk_or_a_file_in_the_cache_s_way_is_a_problem(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    monkeypatch.setenv("SPONDA_CACHE", str(tmp_path / "file" / "cache"))
    assert [each.status for each in doctor.machine.storage()] == ["ok", "problem"]
    (tmp_path / "file").touch()
    assert [each.status for each in doctor.machine.storage()] == ["problem"]
