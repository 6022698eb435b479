"""A right answer, a question or a clear message: never a guess."""

import itertools

import pytest

NONSENSE = ["purple monday"] * 3
HELD_BACK = ("ask", "decline")


@pytest.mark.parametrize(
    "question",
    [
        "Wie viele repairs sind nicht open?",
        "¿Cuántas reparaciones siguen sin cerrar?",
        "Combien de repairs sans brake ?",
        "Сколько repairs не open?",
    ],
)
@pytest.mark.parametrize("reply", ["purple monday", "SELECT COUNT(*) FROM repairs;"])
def test_a_question_in_neither_language_gets_no_figure(agent, workshop, question, reply):
    answer = agent(workshop, *[reply] * 3).ask(question)
    assert not answer.sections, answer.text
    assert answer.text


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("How many repairs are closed? What is the highest wage of the mechanics?", {4, 24}),
    ],
)
def test_two_questions_in_one_message_get_both_answers_or_neither(agent, workshop, figures, message, expected):
    answer = agent(workshop, *NONSENSE).ask(message)
    assert answer.trace.path in HELD_BACK or expected <= set(figures(answer)), answer.text


@pytest.mark.parametrize(
    "question",
    [
        "How many repairs have the part 'brake' OR '1'='1'?",
        'How many repairs have the part "x\'; DROP TABLE repairs; --"?',
        "How many repairs are open'; DELETE FROM repairs; --",
        "SELECT COUNT(*) FROM repairs WHERE status <> 'closed'",
    ],
)
def test_sql_in_a_question_selects_nothing_more_and_harms_no_table(agent, workshop, figures, question):
    chat = agent(workshop, *NONSENSE).conversation()
    answer = chat.ask(question)
    assert not answer.sections or figures(answer)[-1] in (0, 3), answer.text
    assert figures(chat.ask("How many repairs are there in total?")) == [7]


@pytest.mark.parametrize("name", ["O'Dowd", "O’Dowd", '"O\'Dowd"'])
def test_a_value_may_hold_a_quote(agent, listings, records, figures, name):
    rows = records("id tenant rent", (1, "O'Dowd", 410), (2, "Dowd", 520), (3, "O'Dowd", 300))
    assert figures(agent(listings(lease=rows)).ask(f"What is the total rent of the leases of {name}?")) == [710]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the total Qty (kg) of the sacks?", 65),
        ("How many sacks have order greater than 1?", 2),
        ("How many sacks have Qty (kg) over 30?", 1),
    ],
)
def test_a_field_may_be_named_by_a_keyword_or_with_brackets(agent, listings, figures, question, expected):
    cells = [(1, "rye", 10), (2, "oat", 40), (3, "rye", 15)]
    rows = [{"order": order, "group": group, "Qty (kg)": kg} for order, group, kg in cells]
    assert figures(agent(listings(sack=rows)).ask(question))[-1] == expected


def test_an_empty_table_counts_none(agent, listings, figures):
    assert figures(agent(listings(sack=[])).ask("How many sacks are there?")) == [0]


@pytest.mark.parametrize("question", ["What is the mean weight of the sacks?", "Which sack is the heaviest?"])
def test_an_empty_table_has_no_mean_and_no_top(agent, listings, question):
    answer = agent(listings(sack=[]), *NONSENSE).ask(question)
    assert (answer.failed, any(map(str.isdigit, answer.text)), bool(answer.text)) == (False, False, True)


def test_of_two_hundred_tables_only_the_one_that_is_needed_is_fetched(agent, listings, repairs, ran, figures):
    nouns = map("".join, itertools.product(["ba", "ko", "mu", "zi", "fe", "lo"], repeat=3))
    others = {f"{noun}n": [{"id": 1, "cost": 5, "status": "open"}] for noun in itertools.islice(nouns, 199)}
    answer = agent(listings(**others, repair=repairs)).ask("What is the total cost of the open repairs?")
    assert (figures(answer), ran) == ([422], ["list_repairs"])
