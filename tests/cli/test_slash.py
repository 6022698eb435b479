import pytest


@pytest.fixture
def chat(workspace):
    return lambda *lines, flags=(): workspace("chat", *flags, stdin="\n".join(lines).encode())


def test_use_forces_a_group_for_one_message(chat):
    ran = chat("/use edit which groups", "/use  chat  which groups", "which groups")
    assert ran.out == "forced edit, closed []\nforced chat, closed []\nforced None, closed []\n"


def test_a_group_stays_closed_through_new_until_it_is_opened(chat):
    ran = chat("/close edit", "/new", "which groups", "/open edit", "which groups")
    assert ran.out == "forced None, closed ['edit']\nforced None, closed []\n"


def test_flags_force_and_close_groups(chat):
    assert chat("which groups", flags=["--use", "read", "--close", "edit"]).out == "forced read, closed ['edit']\n"


def test_tools_are_listed_by_group_with_closed_ones_marked(chat):
    rows = [line.split("\t")[:2] for line in chat("/close edit", "/tools").out.splitlines()]
    assert rows == [["read", "get_orders"], ["edit (closed)", "cancel_order"]]


def test_undo_speaks_the_language_of_the_last_answer(chat):
    assert chat("ciao", "/undo", "hello", "/undo").out == "Ciao.\nRipristinato.\nTurn 2: hello\nNothing to undo.\n"


def test_a_toolkit_without_undo_says_so(canned):
    assert "cannot undo" in canned("chat", stdin=b"/undo").err


def test_a_message_may_start_with_a_path(chat):
    assert chat("/tmp is full").out == "Turn 1: /tmp is full\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/use read", "/use GROUP TEXT"),
        ("/close", "/close GROUP"),
        ("/undo a.txt", "write /undo,"),
        ("/close edti", "Did you mean edit?"),
        ("/open chat", "no such group"),
        ("/use edit go", "/open edit"),
    ],
)
def test_a_wrong_command_is_explained_and_the_chat_goes_on(chat, line, cause):
    ran = chat(line, "hello", flags=["--close", "edit"])
    assert cause in ran.err and ran.out == "Turn 1: hello\n"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--use", "raed"], "--use: no such"),
        (["--close", "x"], "--close: no"),
        (["--use=edit", "--close=edit"], "both"),
    ],
)
def test_a_wrong_group_in_a_flag_stops_the_command(chat, flags, cause):
    ran = chat("hello", flags=flags)
    assert (ran.status, ran.out) == (1, "") and cause in ran.err
