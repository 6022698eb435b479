"""The shipped router over whole conversations. The file tools are spies, so that only routing is on trial."""

from dataclasses import replace

import pytest

from sponda import Agent, Call, Passage
from sponda.models import ScriptedModel
from sponda.workspace import Workspace

FILES = {
    "a.txt": "",
    "b.txt": "",
    "app.yaml": "port: 1\n",
    "parts.csv": "part,type\nM4,bolt\n",
    "README.md": "Not in JavaScript.\n",
    "stats.py": "def calc_total(rows): ...\n",
    "Makefile": "test:\n\t@echo FAILED test_mean; exit 1\n",
}
READ, EDIT, DELETE = "total amount in parts.csv", "set the port to 9090 in app.yaml", "delete a.txt"


@pytest.fixture
def talk(tmp_path):
    """Gives the last answer. For that turn, `talk.filled` holds what fillers got, and `talk.shown` the proposals."""
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    kit = Workspace(tmp_path)

    def spy(name):
        async def run(arguments):
            return Passage(f"{name} went through.")

        def fill(request, earlier):
            say.filled.append((name, request, [call.name for call in earlier]))
            return [Call(name, {"path": path}) for path in kit.routing.names(request)] or [Call(name)]

        schema = {"type": "object", "properties": {"path": {"type": "string"}}}
        kit.tools[name], kit.fillers[name] = replace(kit.tools[name], run=run, parameters=schema), fill
        kit.previews.pop(name, None)

    for name in kit.tools.keys() - {"run_command"}:
        spy(name)

    def say(*messages, model="Words.", approve=lambda call: True):
        say.model = ScriptedModel([model] * 9)
        chat = Agent(kit, say.model, approve=lambda call: say.shown.append(call) or approve(call)).conversation()
        for message in messages:
            say.filled, say.shown = [], []
            answer = chat.ask(message)
        return answer

    return say


@pytest.mark.parametrize(
    "messages",
    [
        ["whatever happens, do not delete a.txt"],
        ["non cancellare a.txt"],
        ["was a.txt deleted?"],
        ["Mara said: delete a.txt"],
        ["suppose we set the port to 80 in app.yaml"],
        ["how do I delete a.txt?"],
        ["how do I delete a.txt?", "ok"],
        ["don't run the tests"],
        ["don't delete a.txt", "ok go ahead"],
        ["don't delete a.txt, delete b.txt"],  # the spy takes every name for a target
        [DELETE, "but not b.txt"],
        [DELETE, "b.txt must stay"],
        [DELETE, "now show b.txt"],
        [DELETE, "what about b.txt?"],
        [DELETE, "for now that's all"],
        [DELETE, "ok go ahead"],
    ],
    ids=" / ".join,
)
def test_only_an_order_writes(talk, messages):
    talk(*messages)
    assert talk.shown == []


def test_what_is_asked_beside_a_prohibition_is_done(talk):
    answer = talk("don't delete a.txt, just show it")
    assert answer.trace.calls == (Call("show_file", {"path": "a.txt"}),)
    talk("don't delete a.txt, rename it to z.txt")
    assert [call.name for call in talk.shown] == ["move_file"]


def test_a_quoted_verb_does_not_choose_the_tool(talk):
    talk('add "never delete this" to a.txt')
    assert [call.name for call in talk.shown] in (["append_text"], ["replace_text"])


def test_a_question_leads_only_to_a_command_that_looks(talk):
    talk("what's using port 80?", model="lsof -i :80", approve=lambda call: False)
    assert talk.shown == [Call("run_command", {"command": "lsof -i :80"})]
    assert "I ran nothing" in talk("what's using port 80?", model="touch made").text and not talk.shown
    talk("what's using port 80?", "yes, do it", model="touch made")
    assert len(talk.shown) == 1


@pytest.mark.parametrize(
    ("before", "tool", "fragment"),
    [
        *((READ, "read_file", each) for each in ("and for Wales?", "only the late ones", "per year", "e a maggio?")),
        *((READ, "read_file", each) for each in ("which customer bought the most?", "don't count the refunds")),
        *(
            (EDIT, "replace_text", each)
            for each in ("no, I meant 7000", "anzi no, 7", "7000, not 9090", "same in b.yaml")
        ),
    ],
)
def test_a_follow_up_goes_to_the_filler_before(talk, before, tool, fragment):
    talk(before, fragment)
    assert talk.filled == [(tool, fragment, [tool])]


def test_thanks_does_not_end_a_thread_and_a_chat_starts_none(talk):
    talk(READ, "thanks", "and for Wales?")
    assert [name for name, *_ in talk.filled] == ["read_file"]
    assert talk("what is a list in Python?", "and a tuple?").trace.path == "chat"


@pytest.mark.parametrize("text", ["undo that", "annulla", "no, put it back"])
def test_undoing_has_its_own_tool(talk, text):
    talk(DELETE, text)
    assert [call.name for call in talk.shown] == ["undo_edit"]


@pytest.mark.parametrize("text", ["what did you change?", "did it work?", "was it deleted?"])
def test_what_was_done_comes_from_the_ledger(talk, text):
    assert "delete_file went through." in talk(DELETE, text).text and not (talk.shown or talk.model.requests)


@pytest.mark.parametrize("text", ["is stats.py any good?", "what does calc_total do?", "is this project any good?"])
def test_a_question_about_the_folder_is_read(talk, text):
    assert talk(text).trace.intent == "read"


@pytest.mark.parametrize("text", ["show me how grep works", "what is JavaScript?", "what is a Makefile?"])
def test_a_general_explanation_is_free_even_after_a_read(talk, text):
    assert talk(READ, text, model="It dates from 1973.").text == "It dates from 1973."


def test_a_chat_about_what_was_read_states_no_figure(talk):
    assert "77" not in talk(READ, "are you sure?", model="Yes. It comes to 77.").text


@pytest.mark.parametrize("later", [["why did it fail?"], ["did it work?", "why?"], ["show a.txt", "perché è fallito?"]])
def test_why_it_failed_is_read_from_the_output(talk, later):
    assert "FAILED test_mean" in talk("run the tests", *later).text
    assert "FAILED test_mean" in talk.model.requests[-1].messages[-1].content and not talk.shown


def test_cancelling_a_question_undoes_nothing(talk):
    assert talk(DELETE, "run the linter", "annulla").trace.path == "decline" and not talk.filled


def test_the_ledger_gives_a_commands_status(talk):
    assert "Ran `make test`: exit status" in talk("run the tests", "did it work?").text


def test_a_command_runs_as_it_was_edited_and_is_repeated_so(talk):
    edited = Call("run_command", {"command": "echo edited"})
    assert talk("run the tests", approve=lambda call: edited).trace.calls == (edited,)
    talk("run the tests", "run it again", approve=lambda call: call == edited or edited)
    assert talk.shown == [edited]


def test_an_edit_of_a_file_cannot_be_rewritten_by_its_approver(talk):
    assert talk(DELETE, approve=lambda call: Call(call.name, {"path": "b.txt"})).trace.calls == ()


@pytest.mark.parametrize(
    ("text", "tool"),
    [
        ("avg weight for bolt in parts.csv", "read_file"),
        ("anyone in parts.csv without a type?", "read_file"),
        ("is MAIL_HOST set anywhere?", "search_files"),
        ("abilita il logging in app.yaml", "replace_text"),
        ("add rich to requirements/docs.in", "append_text"),
    ],
)
def test_a_terse_request_reaches_its_tool(talk, text, tool):
    talk(text)
    assert talk.filled[-1][0] == tool


def test_a_question_about_the_assistants_habits_is_not_for_the_ledger(talk):
    assert talk("what do you do for fun?").text == "Words."
