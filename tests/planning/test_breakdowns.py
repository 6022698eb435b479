"""Figures for each group, and questions whose words could be put together in a way that nobody means."""

import pytest

from sponda import Toolkit


@pytest.fixture
def ask(agent, listings, records):
    sales = records(
        "id shop_id amount price method handler",
        (1, 1, 100, 7, "cash", "Ada Lorne"),
        (2, 1, 250, 9, "card", "Ben Mott"),
        (3, 2, 40, 8, "card", "Ada Lorne"),
        (4, 2, 21, 6, "transfer", "Cleo Nash"),
        (5, 3, 5, 5, "card", "Ben Mott"),
    )
    shops = records("id name rent", (1, "Harbour", 900), (2, "Meadow", 700), (3, "Summit", 450))
    return lambda question: agent(listings(sale=sales, shop=shops)).ask(question).text


@pytest.mark.parametrize(
    ("question", "held", "absent"),
    [
        ("amount per shop", ["Harbour", "350", "Meadow", "61"], "250"),
        ("amount shop by shop", ["Harbour", "350", "Meadow", "61"], "250"),
        ("amount per method", ["card", "295"], "250"),
        ("price per shop", ["Harbour", "7", "9"], "16"),
        ("the rent, all shops together", ["2050"], "900"),
        ("Who is handling sale 4?", ["Cleo Nash"], "Meadow"),
        ("Who are the two shops with the highest rent?", ["Harbour", "Meadow"], "Summit"),
        ("Quali negozi hanno più di una vendita?", ["Harbour", "Meadow"], "Summit"),
    ],
)
def test_a_question_gets_the_figure_that_a_person_means(ask, question, held, absent):
    said = ask(question)
    assert [each for each in held if each not in said] == []
    assert absent not in said


def test_rows_that_repeat_for_their_links_are_not_counted(ask):
    assert "5 shops" not in ask("price per shop")


def test_a_foreign_verb_is_not_the_value_that_its_translation_is_spelt_like(ask):
    assert "416" in ask("Quanto abbiamo incassato?")


def test_a_listing_under_each_parent_gives_way_to_the_whole_one(agent, ran):
    def list_shops():
        """List the shops."""
        return [{"id": 1, "name": "Harbour"}, {"id": 2, "name": "Meadow"}]

    def list_sales():
        """List the sales."""
        return [{"id": 7, "shop_id": 1, "amount": 30}, {"id": 8, "shop_id": 2, "amount": 12}]

    def list_shop_sales(shop_id: int):
        """List a shop's sales."""
        ran.append(shop_id)
        return [each for each in list_sales() if each["shop_id"] == shop_id]

    kit, noun = Toolkit([list_shops]), {"en": ("sale", "sales")}
    kit.add(list_sales, noun=noun, returns=["id", "shop_id", "amount"])
    kit.add(list_shop_sales, noun=noun, takes={"shop_id": "list_shops.id"})
    assert "42" in agent(kit).ask("What is the total amount of the sales?").text
    assert ran == []


def test_a_question_with_a_denial_forbids_nothing(agent):
    def list_shops():
        """List the shops."""
        return [{"name": "Harbour", "online_orders": True}, {"name": "Meadow", "online_orders": False}]

    def create_order(shop: str):
        """Place an order."""

    assert "Meadow" in agent(Toolkit([list_shops, create_order])).ask("Which shops don't do online orders?").text


def test_the_slowest_has_the_longest_duration(agent, listings, records):
    kit = listings(job=records("name duration_ms", ("Alder", 12), ("Birch", 340), ("Cedar", 75)))
    assert "340" in agent(kit).ask("What is the slowest duration_ms of the jobs?").text


@pytest.mark.parametrize(
    "turns",
    [
        ["How many visits in May?"],
        ["How many visits in May have there been?"],
        ["How many visits in June?", "what about May?"],
        ["May I have the number of visits in May?"],
    ],
)
def test_a_month_that_is_also_a_small_word_selects_its_rows(agent, listings, records, turns):
    days = ("2024-05-02", "2024-05-20", "2024-06-01", "2024-07-09", "2024-07-10")
    chat = agent(listings(visit=records("id date", *enumerate(days)))).conversation()
    assert [chat.ask(each).text for each in turns][-1].endswith(": 2 visits.")
