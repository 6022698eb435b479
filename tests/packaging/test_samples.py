"""Files that users keep must open in every later release. Never edit a sample: add one for each new version.

A saved conversation is in tests/cli/samples, and a toolkit file with every key in tests/tools/loading/samples.
"""

from datetime import datetime
from pathlib import Path

import pytest

from sponda import Toolkit
from sponda.cli.config import Config, load_config
from sponda.cli.saved import SavedConversation
from sponda.evaluate.case_file import read_cases
from sponda.evaluate.run_file import read_run
from sponda.explore.record import read_record
from sponda.workspace import Workspace

FIRST = Path(__file__).with_name("samples") / "version-1"


def test_a_config_file_opens(monkeypatch):
    monkeypatch.setenv("SPONDA_CONFIG", str(FIRST / "config.toml"))
    assert load_config() == Config(
        model="ollama:qwen3:8b",
        model_url="http://127.0.0.1:11434",
        vision_model=str(FIRST / "models" / "seeing.gguf"),
        offline=True,
        close=("shell",),
        searxng="http://localhost:8888",
        allow_private=True,
        whisper="small",
        examples=(FIRST / "requests.tsv",),
    )


def test_a_file_of_example_requests_opens(tmp_path):
    kit = Workspace(tmp_path, examples=[FIRST / "requests.tsv"])
    assert "ship it to staging" in kit.tools["run_command"].settings.examples
    assert "what does shipping to staging involve?" in kit.routing.examples["chat"]


def test_a_saved_conversation_is_looked_for_under_the_same_name():
    assert SavedConversation(Path("/home/user/notes"), "workspace").path.name == "1ffab3d04373c053e95064a32b81527b.json"


def test_an_explored_toolkit_opens_from_its_copy_of_the_document():
    kit = Toolkit.load(FIRST / "plant.toml")
    assert set(kit.tools) == {"list_systems", "get_consumption"}
    assert kit.tools["get_consumption"].settings.period == ("inizio", "fine")
    assert kit.catalogue_of("id_impianto") == "sistema"


def test_the_record_of_an_exploration_opens():
    record = read_record(FIRST / "plant.toml")
    assert record.operations["get_consumption"] == ["id_impianto", "inizio", "fine", "aggregazione"]
    assert dict(record.settings)["catalogues", "sistema", "code"] == "codice_sistema"


def test_typed_cases_and_one_saved_from_a_chat_open():
    typed, asking, worded, saved = read_cases(FIRST / "cases.jsonl", pytest.fail)
    assert (typed.id, typed.expect.calls[0].operation, typed.expect.numbers) == ("starts", "get_history", (4,))
    assert (asking.expect.asks, asking.expect.no_calls, worded.expect.words) == (True, True, (("Nowhere",),))
    assert (saved.now, saved.turns[1], saved.expect.numbers) == (datetime(2026, 2, 25, 14), "and the day before?", (3,))


def test_cases_in_a_spreadsheet_open():
    [case] = read_cases(FIRST / "cases.csv", pytest.fail)
    assert (case.turns[1], case.expect.numbers) == ("e il giorno prima?", (3,))
    assert case.expect.calls[0].args == {"codice_dispositivo": "DIG-PMP-003"}


def test_a_saved_run_opens_and_holds_the_same_cases():
    run = read_run(FIRST / "run.jsonl")
    assert (run.planned, [each.stage for each in run.outcomes]) == (4, ["", "", "asking", ""])
    assert [each.case for each in run.outcomes] == read_cases(FIRST / "cases.jsonl")
