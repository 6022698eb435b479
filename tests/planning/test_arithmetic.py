"""Arithmetic between columns is declined, and its words keep their other meanings."""

import pytest


@pytest.fixture
def shop(listings, records):
    return listings(
        order=records(
            "id item price quantity discount rating",
            (1, "bolt", 2, 3, 1, 4),
            (2, "nut", 3, 5, 0, 4),
            (3, "pin", 4, 2, 2, 5),
        )
    )


@pytest.mark.parametrize(
    "sum_",
    [
        *(f"price {each} quantity" for each in ("times", "multiplied by", "x", "divided by", "over", "per", "plus")),
        *(f"price {each} discount" for each in ("minus", "less", "*", "×", "/", "÷", "+", "-")),
        *("price*quantity", "price/quantity", "price times 2", "price * 1.2", "price - 1", "price / 2"),
    ],
)
@pytest.mark.parametrize(
    "question",
    ["What is the total of {} over all orders?", "How many orders have {} above 4?", "Which order has the highest {}?"],
)
def test_it_is_declined_in_a_figure_a_condition_and_a_ranking(agent, shop, question, sum_):
    answer = agent(shop).ask(question.format(sum_))
    assert (answer.trace.path, "Arithmetic between columns" in answer.text, sum_ in answer.text) == (
        "decline",
        True,
        True,
    )


@pytest.mark.parametrize(
    "question",
    [
        "What is the ratio of price to quantity of the orders?",
        "What is the total of the product of price and quantity of the orders?",
        "Which order has the highest sum of price and discount?",
        "Which orders have a quantity of more than twice the price?",
        "Which orders have a price 10% above the average?",
        "What is 10% of the total price of the orders?",
        "What is the total price of the orders divided by the number of orders?",
        "Qual è il totale di prezzo per quantità degli ordini?",
        "Qual è la somma di prezzo moltiplicato per quantità degli ordini?",
        "Qual è il prezzo totale diviso per quantità degli ordini?",
        "Qual è il totale di prezzo più sconto degli ordini?",
        "Quanti ordini hanno prezzo meno sconto sopra 2?",
        "Qual è il rapporto tra prezzo e quantità degli ordini?",
        "Qual è la metà del prezzo totale degli ordini?",
    ],
)
def test_it_is_declined_however_it_is_worded(agent, shop, question):
    answer = agent(shop).ask(question)
    assert answer.trace.path == "decline"
    assert answer.text.startswith(("Arithmetic between columns", "Non calcolo operazioni tra colonne"))


@pytest.mark.parametrize("follow_up", ["times quantity", "and divided by 2?"])
def test_it_is_declined_as_a_follow_up(agent, shop, follow_up):
    chat = agent(shop).conversation()
    chat.ask("What is the total price of the orders?")
    assert chat.ask(follow_up).trace.path == "decline"


@pytest.mark.parametrize(
    ("question", "last"),
    [
        ("How many orders have a price over discount?", 3),
        ("How many orders have a price over 3?", 1),
        ("What is the total price per rating of the orders?", 4),
        ("What is the total price for each quantity?", 3),
        ("How many orders have quantity 3+?", 2),
        ("Quanti ordini hanno prezzo più alto di 2?", 2),
        ("Quanti ordini hanno prezzo meno di 3?", 1),
    ],
)
def test_its_words_still_compare_and_group(agent, shop, figures, question, last):
    assert figures(agent(shop).ask(question))[-1] == last


def test_a_name_or_a_value_may_hold_its_words_and_signs(agent, listings, records, figures):
    ask = agent(listings(film=records("id price_per_day days audience", (1, 2, 3, "B2+"), (2, 4, 1, "all")))).ask
    assert figures(ask("What is the mean price per day of the films?")) == [3]
    assert figures(ask("How many films have audience B2+?"))[-1] == 1


def test_a_column_of_times_does_not_hide_it(agent, listings, records):
    kit = listings(trip=records("id time delay_minutes fare", (1, "2025-03-01T10:00", 4, 9)))
    for question in ("What is the total of delay times fare of the trips?", "Which trips have delay times 2 over 5?"):
        assert agent(kit).ask(question).trace.path == "decline"
