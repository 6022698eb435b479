"""Work that an earlier release saved goes on with this one. That release's commands wrote the files in `session`."""

import shutil
import threading
from datetime import datetime
from pathlib import Path

import pytest

from sponda import Agent, Toolkit
from sponda.cli import main
from sponda.cli.saved import SavedConversation
from sponda.demo.plant import Server
from sponda.models import ScriptedModel

SESSION = Path(__file__).with_name("samples") / "version-1" / "session"
NOW, ADDRESS = "2026-02-25T14:00", "http://127.0.0.1:42409"


@pytest.fixture
def sponda(tmp_path, monkeypatch, capfd):
    """Runs a command among the session's files, whose API now has another address, and gives what it printed."""

    def run(*arguments):
        with pytest.raises(SystemExit, match="0"):
            main([*arguments, "--now", NOW])
        return "".join(capfd.readouterr())

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.delenv("SPONDA_CONFIG", raising=False)
    with Server(0, datetime.fromisoformat(NOW)) as api:
        threading.Thread(target=api.serve_forever, daemon=True).start()
        for path in SESSION.iterdir():
            text = path.read_text(encoding="utf-8").replace(ADDRESS, f"http://127.0.0.1:{api.server_port}")
            Path(path.name).write_text(text, encoding="utf-8")
        yield run
        api.shutdown()


@pytest.mark.parametrize(
    ("name", "toolkit", "message", "figure"),
    [("asked.json", "demo", "ieri", "201 kWh"), ("answered.json", "plant.toml", "and the day before?", "250.2 kWh")],
)
def test_a_saved_conversation_goes_on(sponda, name, toolkit, message, figure):
    path = SavedConversation(Path.cwd(), toolkit).path
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(name, path)
    assert figure in sponda("ask", "--continue", message, "--toolkit", toolkit)


def test_an_explored_toolkit_reads_dates_that_could_be_taken_both_ways(sponda):
    question = "On which day did Serbatoio Collina use the most energy from 2 to 8 February?"
    agent = Agent(Toolkit.load("plant.toml"), ScriptedModel([]), now=datetime.fromisoformat(NOW))
    assert all(part in agent.ask(question).text for part in ("242 kWh", "2 February 2026"))


def test_exploring_again_keeps_the_edits_and_adds_what_is_new(sponda):
    path = Path("plant.toml")
    edited = path.read_text(encoding="utf-8").replace('window = "7d"', '# The API is slow.\nwindow = "5d"')
    path.write_text(edited.replace('aliases = ["um"]', ""), encoding="utf-8")
    sponda("explore", "--out", "plant.toml", "--rate", "1000")
    kit = Toolkit.load(path)
    assert (kit.tools["get_history"].settings.window.days, kit.about("unita").aliases) == (5, ())
    assert kit.about("periodo").date_order == "day"
    assert "# The API is slow." in path.read_text(encoding="utf-8")


def test_saved_cases_still_pass_and_are_compared_with_their_saved_run(sponda):
    printed = sponda("eval", "cases.jsonl", "--toolkit", "demo", "--compare", "run.jsonl", "--threshold", "100%")
    assert "5 cases in both" in printed and "0 broken" in printed
