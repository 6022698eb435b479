import pytest


@pytest.fixture
def cellar(listings, records):
    makers = records("id name organic", (71, "Arluz", "Y"), (72, "Keller", "N"), (73, "Lento", "Y"))
    wines = records(
        "id name price producer_id", (1, "Alba", 10, 71), (2, "Brio", 50, 72), (3, "Cima", 30, 73), (4, "Duna", 70, 72)
    )
    return listings(wine=wines, producer=makers)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mean price of the wines by organic", [20, 60]),
        ("Mean price of the wines per organic", [20, 60]),
        ("prezzo medio dei vini per organic", [20, 60]),
        ("How many producers by organic?", [1, 2]),
        ("Mean price of the wines by organic producers", [20]),
    ],
)
def test_by_before_a_flag_groups_unless_the_flag_describes_a_noun(agent, cellar, figures, text, expected):
    assert sorted(figures(agent(cellar).ask(text))) == expected
