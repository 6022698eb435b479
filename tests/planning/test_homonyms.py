"""A word that is a column's name and another column's value. The model writes no query."""

import pytest


@pytest.fixture(params=["name", "link"])
def ask(request, agent, listings, records):
    """Rossi is the master of three ships, and sails on one. Two sailors have the rank of master."""
    sailors = records(
        "id name rank ship_id",
        (1, "Rossi", "master", 11),
        (2, "Lind", "cook", 11),
        (3, "Verdi", "mate", 12),
        (4, "Katz", "master", 13),
        (5, "Fry", "cook", 13),
    )
    column, rossi, katz = ("master", "Rossi", "Katz") if request.param == "name" else ("master_id", 1, 4)
    ships = records(
        f"id name {column}", (11, "Alba", rossi), (12, "Borea", rossi), (13, "Clio", katz), (14, "Dido", rossi)
    )
    kit = listings(ship=ships, sailor=sailors)
    if request.param == "link":
        kit.configure("list_ships", links={column: "list_sailors.id"})
    return agent(kit, "no query").ask


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many ships have Rossi as their master?", [3]),
        ("How many ships have master Rossi?", [3]),
        ("How many sailors are masters?", [2]),
        ("How many sailors have rank master?", [2]),
        ("How many masters are there?", [2]),
    ],
)
def test_it_is_the_column_where_the_question_is_about_that_table(ask, figures, question, expected):
    assert figures(ask(question)) == expected


def test_the_value_is_only_offered_where_the_column_may_be_meant(ask):
    assert ask("How many ships have a master?").trace.path == "ask"
