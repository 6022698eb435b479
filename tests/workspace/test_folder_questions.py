"""A question about the folder gets the right answer or a question: no word is dropped, and nothing is imagined."""

import pytest

from sponda import Agent
from sponda.models import ScriptedModel
from sponda.workspace import Workspace

FILES = {
    "fares.py": "MAX_MINUTES = 45\n\ndef calc_fare(minutes):\n    return minutes\n",
    "api.py": "from fares import calc_fare\n",
    "tests/test_api.py": "import api\n",
    "dev.yaml": "database:\n  timeout: 5\n",
    "prod.yaml": "database:\n  timeout: 30\n",
    "rides.csv": "date,station,minutes,fare\n2026-03-01,Duomo,10,7\n2026-04-04,Porto,20,3\n2026-05-03,Duomo,5,2\n",
    "bank.csv": "date,amount,balance\n2026-03-01,1000,1000\n2026-03-04,-300,700\n2026-03-20,-50,650\n",
    "api.log": "2026-05-06 09:00:01 INFO started\n2026-05-06 09:20:00 ERROR timeout\n2026-05-06 09:30:00 ERROR down\n",
}


@pytest.fixture
def talk(tmp_path):
    def say(*messages, model="Imagined.", files=FILES):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        chat = Agent(Workspace(tmp_path), ScriptedModel([model] * 9), approve=lambda call: False).conversation()
        chat.closed.add("web")
        return [chat.ask(each) for each in messages][-1]

    return say


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["don't rename calc_fare yet, just show me which files use it"], "api.py:1"),
        (["non rinominare calc_fare, dimmi solo quali file la usano"], "api.py:1"),
        (["what does calc_fare do?", "who uses it?"], "api.py:1"),
        (["who calls calc_fare apart from the tests?"], "api.py:1"),
        (["what uses MAX_MINUTES?"], "fares.py:1"),
        (["don't refactor calc_fare, only tell me what calls it"], "api.py:1"),
        (["what's the current balance?"], "balance 650;"),
        (["total balance in bank.csv"], "balance 650;"),
        (["total fare by station"], "Duomo · total fare 9"),
        (["what's the highest fare in May in rides.csv?"], "maximum 2"),
        (["how many info lines in the log?"], "INFO: 1 line"),
        (["what's the dev timeout?", "and in prod?"], "timeout = 30"),
        (["what's the timeout in dev.yaml?", "and prod.yaml?"], "timeout = 30"),
        (["show me trips.csv", "what's in it?"], "There is no trips.csv"),
        (["leggi vendite.csv", "cosa contiene?", "perché?"], "non c'è vendite.csv"),
    ],
)
def test_every_word_has_a_part_in_the_answer(talk, messages, expected):
    assert expected in talk(*messages).text


@pytest.mark.parametrize(
    "messages",
    [
        ["who earns the most?"],
        ["what classes do we have?"],
        ["which files have no tests?"],
        ["how many weekend rides in rides.csv?"],
        ["what's the churn in rides.csv?", "how come?"],
        ["what does calc_fare do?", "where is it tested?"],
    ],
)
def test_what_is_not_understood_whole_is_asked_about(talk, messages):
    assert talk(*messages).trace.path in ("ask", "decline")


@pytest.mark.parametrize("text", ["how many people live in Rome?", "what's the time?", "what is the balance of trade?"])
def test_a_general_question_stays_general(talk, text):
    assert talk(text).trace.path == "chat"


def test_balances_that_do_not_run_are_added_up(talk):
    files = {"accounts.csv": "owner,balance\nAda,10\nBo,25\n"}
    assert "35" in talk("total balance in accounts.csv", files=files).text


@pytest.mark.parametrize(
    "claim",
    ["Refactored function calc_fare.", "Here is the updated code.", "It has been renamed.", "Rinominata la funzione."],
)
def test_an_answer_from_a_file_claims_no_change(talk, claim):
    answer = talk("what does calc_fare do?", model=claim)
    assert claim not in answer.text
    assert "def calc_fare" in answer.text
