import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.errors import Unsure
from sponda.routing.orders import Order, answered, is_assent

REPORTS = ("report-march.txt", "report-april.txt", "Report-April.txt")


def reply(text, choices=(), *, order="open report now", about="report", stands_alone=False):
    asked = Order(order, ("read",), question=Unsure("Which?", about, choices))
    settled = answered(asked, text, stands_alone=stands_alone)
    assert settled is None or (settled.question, settled.tools) == (None, ("read",))
    return settled and settled.text


@pytest.mark.parametrize("text", ["yes", "OK, do it!", "sì", "si, grazie", "yes please", "ok sure"])
def test_a_plain_yes_is_an_assent(text):
    assert is_assent(text)


@pytest.mark.parametrize("text", ["", "no", "ok, no", "ok but how?", "yes, delete everything", "do it yes", "sì ma no"])
def test_a_refusal_a_question_or_a_new_order_is_no_assent(text):
    assert not is_assent(text)


def test_with_no_question_there_is_nothing_to_answer():
    assert answered(Order("open report", ("read",)), "march", stands_alone=False) is None


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("Report-April.txt", 2),
        ("REPORT-MARCH.TXT", 0),
        ("the march one", 0),
        ("the second", 1),
        ("3", 2),
        ("il primo", 0),
    ],
)
def test_a_choice_is_picked_by_name_by_a_word_or_by_place(text, place):
    assert reply(text, REPORTS, stands_alone=True) == f"open {REPORTS[place]} now"


@pytest.mark.parametrize("text", ["april", "the fourth", "yes", "what is a kettle"])
def test_a_message_that_stands_alone_must_pick_one_choice(text):
    assert reply(text, REPORTS, stands_alone=True) is None


def test_yes_picks_the_only_choice():
    assert reply("yes", REPORTS[:1]) == "open report-march.txt now"


@pytest.mark.parametrize("text", ["diary.txt", "stop.sh", "non-fiction.md", r"old\1.txt"])
def test_a_short_reply_is_the_value_itself(text):
    assert reply(text, REPORTS) == f"open {text} now"


@pytest.mark.parametrize(
    "text", ["no", "sure", "never mind", "no, cancel!", "not the first", "lascia stare", "I would rather have tea"]
)
def test_a_refusal_or_a_long_reply_is_no_value(text):
    assert reply(text, REPORTS) is None


@pytest.mark.parametrize(
    ("order", "about", "expected"),
    [
        ("delete let", "let", "delete x.md"),
        ("copy let.txt over let.", "let", "copy let.txt over x.md."),
        ("open it", "", "open it x.md"),
        ("open it", "report", "open it x.md"),
    ],
)
def test_the_value_replaces_the_unclear_word_and_no_part_of_another(order, about, expected):
    assert reply("x.md", order=order, about=about) == expected


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(max_size=20))
def test_any_reply_gives_nothing_a_choice_or_itself(text):
    assert reply(text, REPORTS) in (None, *(f"open {each} now" for each in (*REPORTS, text)))
