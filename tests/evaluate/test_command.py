import io
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from sponda.cli import main
from sponda.models import ScriptedModel

TOOLKIT = '''
def get_fuel():
    """Current fuel level."""
    return {"litres": %s}

TOOLS = [get_fuel]
'''
CASES = "question,tool,answer\nWhat is the current fuel level?,get_fuel,41.5\nCurrent fuel level?,get_fuel,\n"


@pytest.fixture
def sponda(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name in ("STATE", "CONFIG"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(tmp_path))
    for module in ("models", "agent"):
        monkeypatch.setattr(f"sponda.{module}.load_model", lambda *_, **__: ScriptedModel())
    for name, text in {"good.py": TOOLKIT % 41.5, "bad.py": TOOLKIT % 7, "cases.csv": CASES}.items():
        Path(name).write_text(text)

    def run(line, toolkit="good", stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as ended:
            main([*line.split(), "--toolkit", f"{toolkit}.py:TOOLS"])
        out, err = capfd.readouterr()
        return SimpleNamespace(status=ended.value.code, out=out, err=err)

    return run


def test_the_report_gives_each_failure_and_the_intervals(sponda):
    ran = sponda("eval cases.csv", "bad")
    assert ran.status == 0
    assert all(each in ran.out for each in ("case 1: What is", "number missing: 41.5", "1/2  50.0% (9.4% to 90.5%)"))


@pytest.mark.parametrize(("threshold", "status"), [("50%", 0), ("0.5", 0), ("51", 1), ("1", 1), ("nan", 2), ("101", 2)])
def test_the_threshold_sets_the_exit_status(sponda, threshold, status):
    assert sponda(f"eval cases.csv --threshold {threshold}", "bad").status == status


def test_two_saved_runs_are_compared_without_the_toolkit(sponda):
    sponda("eval cases.csv --out before.jsonl")
    assert "Broken: case 1" in sponda("eval cases.csv --out after.jsonl --compare before.jsonl", "bad").out
    record = json.loads(sponda("eval after.jsonl --compare before.jsonl --json", "absent").out)
    assert (record["comparison"]["broken"], record["stages"]) == (["case 1"], {"answer": 1})


def test_an_interrupted_run_is_kept_and_does_not_meet_a_threshold_on_its_part(sponda):
    sponda("eval cases.csv --out run.jsonl")
    Path("run.jsonl").write_text("".join(Path("run.jsonl").read_text().splitlines(keepends=True)[:-1]))
    ran = sponda("eval run.jsonl --threshold 90")
    assert ran.status == 1 and "stopped after 1 of 2" in ran.err


@pytest.mark.parametrize(
    ("flags", "toolkit"), [("--out cases.csv", "good"), ("--out a --compare a", "good"), ("--out a", "absent")]
)
def test_out_loses_neither_the_cases_nor_an_earlier_run(sponda, flags, toolkit):
    sponda("eval cases.csv --out a")
    saved = Path("a").read_text()
    assert sponda(f"eval cases.csv {flags}", toolkit).status == 1
    assert (Path("a").read_text(), Path("cases.csv").read_text()) == (saved, CASES)


def test_a_newer_run_is_refused(sponda):
    Path("a").write_text('{"format": "sponda-eval", "version": 2}\n')
    assert "format 2" in sponda("eval cases.csv --compare a").err


def test_a_misspelt_tool_gets_a_notice(sponda):
    Path("cases.csv").write_text(CASES.replace("get_fuel", "get_feul"))
    assert sponda("eval cases.csv").err.count("Did you mean get_fuel?") == 1


def test_a_turn_saved_in_a_chat_catches_a_later_change(sponda):
    chat = sponda("chat", stdin="/save a.jsonl\nWhat is the current fuel level?\n/save a.jsonl\n/new\n/save a.jsonl\n")
    assert chat.err.count("no answer to save") == 2
    assert [sponda("eval a.jsonl --threshold 100%", toolkit).status for toolkit in ("good", "bad")] == [0, 1]
