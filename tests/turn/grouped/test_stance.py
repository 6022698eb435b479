import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.turn.grouped.stance import as_ordered, stance_of

KINDS = {
    "order": [
        "delete a.txt",
        "could you comment out the proxy line?",
        "don't forget to delete a.txt",
        "retries ought to be 5, not 3",
        "append to a.txt: don't forget the milk",
        'add "never delete this" to never-delete.txt',
        "the title says Foo, change it to Bar",
        "I don't want those comments any more",
        "keep a copy of a.txt",
        "stop nginx",
        "it: me lo correggi?",
        "it: non funziona, correggilo",
    ],
    "prohibition": [
        "don't delete it",
        "no need to change the port",
        "a.txt is useless, but don't delete it",
        "stop, don't change app.yaml",
        "I'd rather you didn't rename it",
        "a.txt must not be deleted",
        "a.txt should stay",
        "leave a.txt alone",
        "but not b.txt",
        "it: non cancellarlo",
        "it: a.txt non cancellarlo",
        "it: a.txt non va toccato",
    ],
    "other": [
        "suppose it grew, delete it",
        "Mara said: delete a.txt",
        '"delete a.txt"',
        "it: Ugo ha detto di toglierlo",
    ],
    "report": ["I deleted a.txt", "tomorrow I will remove a.txt", "it: ho cancellato a.txt"],
    "how": ["how do I delete a.txt?", "is it safe to delete a.txt", "it: come cancellare a.txt?"],
    "past": ["was it deleted?", "it: hai cancellato a.txt?"],
    "maybe": ["should I delete a.txt?", "delete a.txt?"],
    "doubt": ["delete a.txt. no wait, don't", "if it's empty, delete a.txt"],
    "statement": ["a.txt is important"],
}


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in KINDS.items() for text in texts])
def test_a_message_is_an_order_unless_it_shows_itself_to_be_something_else(kind, text):
    assert stance_of(text.removeprefix("it: "), "it" if text.startswith("it: ") else "en").kind == kind


def test_a_prohibition_is_told_in_a_language_that_was_guessed_wrong():
    assert stance_of("non cancellare a.txt", "en").kind == "prohibition"


def test_what_is_forbidden_is_parted_from_what_is_asked():
    stance = stance_of("don't delete anything, just list tmp/", "en")
    assert (stance.forbidden, stance.allowed) == ("don't delete anything", "just list tmp/")


def test_a_question_that_is_then_agreed_to_loses_its_frame():
    assert as_ordered("ok, how do I delete a.txt?", "en") == "delete a.txt"


PIECES = ["don't ", "delete ", "a.txt", ", ", ": ", '"', "?", "if ", "non ", "said ", "please ", "but ", "keep", "\n"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)), st.sampled_from(["en", "it"]))
def test_every_clause_is_a_part_of_the_message(parts, lang):
    assert all(each.text in "".join(parts) for each in stance_of("".join(parts), lang).clauses)
