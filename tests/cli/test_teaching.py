import json
import tomllib
from pathlib import Path

import pytest

from sponda.cli.teaching import HINT
from sponda.models import ScriptedModel

BOOKS = '''
def list_invoices():
    """List the invoices."""
    return [{"id": at, "net_amount": net, "gross_amount": 2 * net} for at, net in enumerate([10, 20, 300], 1)]

TOOLS = [list_invoices]
'''
FILE = '# Ours\nversion = 1\n\n[sources.books]\npython = "books.py:TOOLS"\n'
UNCLEAR, HEFTY = "How many invoices have an amount over 15?", "What is the mean net amount of hefty invoices?"
TERM = "/term hefty = invoices with net amount over 15"


@pytest.fixture
def chat(sponda, monkeypatch):
    monkeypatch.setattr("sponda.agent.load_model", lambda *_, **__: ScriptedModel(["no"] * 9))
    Path("books.py").write_text(BOOKS)
    Path("kit.toml").write_text(FILE)

    def run(*lines, toolkit="kit.toml", flags=()):
        return sponda("chat", "--toolkit", toolkit, *flags, stdin="\n".join(lines).encode())

    return run


def saved(section):
    return tomllib.loads(Path("kit.toml").read_text())[section]


def test_a_remembered_choice_is_not_asked_for_again(chat):
    lines = chat(UNCLEAR, "2", "/remember", "/new", UNCLEAR).out.splitlines()
    _, _, second, answer, hint, confirmation, again = lines
    assert (hint, again) == (HINT, answer) and confirmation.endswith("Saved in kit.toml.")
    assert saved("readings") == {UNCLEAR: second.removeprefix("- ")}
    assert Path("kit.toml").read_text().startswith(FILE)
    assert chat(UNCLEAR).out == f"{answer}\n"


def test_a_term_applies_at_once_and_in_the_next_chat(chat):
    assert "160" in chat(TERM, HEFTY).out and "160" in chat(HEFTY).out


def test_a_term_is_replaced_in_any_letter_case_and_quotes_around_it_are_dropped(chat):
    chat(TERM, '/term "Hefty"="invoices with net amount = 300"')
    assert saved("terms") == {"hefty": "invoices with net amount = 300"}


def test_without_a_file_both_hold_for_this_run(chat):
    ran = chat(UNCLEAR, "1", "/remember", TERM, "/new", UNCLEAR, HEFTY, toolkit="books.py:TOOLS")
    assert (ran.out.count("this run only"), ran.out.count("Which do you mean?")) == (2, 1) and "160" in ran.out
    assert Path("books.py").read_text() == BOOKS


def test_a_term_that_cannot_be_saved_holds_for_this_run(chat):
    Path("books.py").write_text(f"import os\nos.remove('kit.toml')\n{BOOKS}")
    ran = chat(TERM, HEFTY)
    assert "this run only: kit.toml: cannot be read" in ran.err and "160" in ran.out


def test_json_gets_no_hint(chat):
    ran = chat(UNCLEAR, "1", flags=["--json"])
    assert [json.loads(line)["path"] for line in ran.out.splitlines()] == ["ask", "direct"] and HINT not in ran.err


def test_a_saved_case_holds_the_pick_as_it_was_typed(chat):
    chat(UNCLEAR, "2", "/save cases.jsonl")
    assert json.loads(Path("cases.jsonl").read_text())["turns"] == [UNCLEAR, "2"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([UNCLEAR, "/remember"], "no choice to remember"),
        ([UNCLEAR, "1", "/new", "/remember"], "no choice to remember"),
        ([UNCLEAR, "1", "How many invoices are there?", "/remember"], "no choice to remember"),
        (["/term"], "/term PHRASE = MEANING"),
        (["/term hefty"], "/term PHRASE = MEANING"),
        (["/term ? = net amount over 15"], "give a phrase"),
    ],
)
def test_a_wrong_command_is_explained_and_saves_nothing(chat, lines, cause):
    assert cause in chat(*lines).err and Path("kit.toml").read_text() == FILE
