from datetime import datetime

import pytest

from sponda import Toolkit

ENGLISH, ITALIAN = "How many bookings did {} have yesterday?", "Quante prenotazioni ha avuto {} ieri?"
OTHERS = [
    (ENGLISH, "Cedar Lodge"),
    (ENGLISH, "cedar lodge"),
    (ENGLISH, "Maple Cabin"),
    (ENGLISH, "Maple Cottage"),
    (ENGLISH, "Maple Lodge 2"),
    (ENGLISH, "Willow Cottage 1"),
    (ENGLISH, "Maple Lodge Annex"),
    (ENGLISH, "Old Maple Lodge"),
    (ITALIAN, "baita verde"),
    (ITALIAN, "Baita Rossa Due"),
    (ITALIAN, "Casa del Mare"),
]


@pytest.fixture
def houses():
    names = ["Maple Lodge", "Willow Cottage", "Baita Rossa", "Casa del Sole"]
    return [{"code": f"H-{at}", "name": name} for at, name in enumerate(names)]


@pytest.fixture
def ask(agent, houses):
    def list_houses():
        """List the houses."""
        return list(houses)

    def get_bookings(house: str, start: datetime, end: datetime):
        """Bookings that a house had in a period."""
        return [{"id": "B1"}, {"id": "B2"}]

    kit = Toolkit([list_houses])
    kit.add(get_bookings, noun={"en": ("booking", "bookings"), "it": ("prenotazione", "prenotazioni")})
    kit.catalogue("house", "list_houses")
    return agent(kit).ask


def called(answer):
    return [call.arguments["house"] for call in answer.trace.calls if call.name == "get_bookings"]


@pytest.mark.parametrize(("question", "name"), OTHERS)
def test_a_name_that_shares_a_word_is_asked_about_until_the_listing_has_it(ask, houses, question, name):
    answer = ask(question.format(name))
    assert (answer.trace.path, called(answer)) == ("ask", [])
    assert name in answer.text
    houses.append({"code": "H-9", "name": name.title()})
    assert called(ask(question.format(name))) == ["H-9"]


def test_a_near_spelling_is_the_known_name_only_while_no_entry_has_it(ask, houses):
    assert called(ask(ENGLISH.format("Mapel Lodge"))) == ["H-0"]
    houses.append({"code": "H-9", "name": "Mapel Lodge"})
    assert called(ask(ENGLISH.format("Mapel Lodge"))) == ["H-9"]


@pytest.mark.parametrize(
    "question",
    [
        ENGLISH.format("Maple"),
        ENGLISH.format("the lodge"),
        ENGLISH.format("Maple Lodge").title(),
        "Maple Lodge bookings yesterday",
    ],
)
def test_a_part_of_a_name_beside_ordinary_words_is_that_name(ask, question):
    assert called(ask(question)) == ["H-0"]
