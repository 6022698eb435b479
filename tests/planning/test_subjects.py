"""Words that say which rows are meant: a term, a description's state, a stock, a place in a ranking."""

import pytest

from sponda import Toolkit


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many big repairs are there?", 3),
        ("How many whoppers are there?", 3),
        ("Quante riparazioni grosse ci sono?", 3),
        ("only the big repairs", 2),
        ("How many are big repairs?", 2),
        ("solo le riparazioni grosse", 2),
        ("How many are not big repairs?", 1),
    ],
)
def test_a_term_that_names_the_thing_starts_afresh(agent, workshop, figures, question, expected):
    for term in ("big repair", "whopper", "riparazione grossa"):
        workshop.term(term, "repairs with cost over 100")
    chat = agent(workshop).conversation()
    chat.ask("How many repairs are open?")
    assert figures(chat.ask(question))[-1] == expected


def alarms(description):
    def get_alarms(site: str = "north"):
        return [{"id": 1, "text": "Leak"}, {"id": 2, "text": "Smoke"}]

    get_alarms.__doc__ = description
    kit = Toolkit()
    examples = ["Which alarms are there?", "How many alarms are there?"]
    kit.add(get_alarms, noun={"en": ("alarm", "alarms"), "it": ("allarme", "allarmi")}, examples=examples)
    return kit


@pytest.mark.parametrize("description", ["Alarms currently open on a site.", "List the open alarms."])
@pytest.mark.parametrize("question", ["How many alarms are open?", "Quanti allarmi sono aperti?"])
def test_a_state_that_the_description_gives_every_row_selects_nothing(agent, figures, description, question):
    assert figures(agent(alarms(description)).ask(question)) == [2]


@pytest.mark.parametrize(
    "description",
    ["Alarms open or closed.", "List the alarms, open first.", "Alarms that are not open.", "Open alarms by default."],
)
def test_a_state_that_the_description_only_mentions_is_not_dropped(agent, description):
    assert agent(alarms(description), "no query").ask("How many alarms are open?").trace.path in ("ask", "decline")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many wines are out of stock?", 1),
        ("How many wines are in stock?", 2),
        ("How many wines are not in stock?", 1),
        ("How many bottles of red do we have in stock?", 30),
    ],
)
def test_a_stock_is_there_or_has_run_out(agent, listings, records, figures, question, expected):
    wines = records("id colour bottles_in_stock", (1, "red", 24), (2, "red", 6), (3, "white", 0))
    assert figures(agent(listings(wine=wines)).ask(question))[-1] == expected


def test_the_second_dearest_is_not_the_dearest(agent, workshop):
    assert agent(workshop, "no query").ask("Qual è il secondo meccanico con la paga più alta?").trace.path != "direct"
    assert agent(workshop, "no query").ask("il secondo costo più alto delle riparazioni").trace.path != "direct"


def test_who_did_it_is_not_answered_by_when(agent, listings, records):
    kit = listings(
        wine=records("id name", (1, "Brisa"), (2, "Petalo")),
        taster=records("id first_name last_name", (1, "Nora", "Whitby"), (2, "Hugo", "Marchal")),
        tasting=records("id wine_id taster_id tasted_on", (1, 1, 2, "2024-02-10"), (2, 2, 1, "2024-03-05")),
    )
    answer = agent(kit, "no query").ask("Who tasted Brisa?")
    assert "Marchal" in answer.text or answer.trace.path == "ask"
