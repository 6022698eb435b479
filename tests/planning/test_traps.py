"""Questions where the obvious computation is wrong. The model has no script, so asking it fails the test."""

from datetime import datetime

import pytest

from sponda import Toolkit


@pytest.fixture
def boats(records):
    return records(
        "name kind hull length berths",
        ("Albatross", "ketch", "steel", 14, 6),
        ("Bittern", "sloop", "wood", 8, 2),
        ("Curlew", "sloop", "steel", 11, 5),
        ("Dunlin", "barge", "steel", 26, 4),
        ("Egret", "ketch", "wood", 17, 9),
        ("Fulmar", "dinghy", "wood", 4, 0),
        ("Gannet", "sloop", "wood", 12, 7),
        ("Hobby", "barge", "wood", 21, 3),
        ("Ibis", "ketch", "wood", 13, 8),
    )


@pytest.fixture
def ask(agent, listings):
    return lambda question, **tables: agent(listings(**tables)).ask(question)


@pytest.fixture
def ask_period(agent):
    """The rows come from a tool that needs a period."""

    def make(question, plural, rows):
        def tool(start: datetime, end: datetime):
            return rows

        tool.__name__, tool.__doc__ = f"get_{plural}", f"The {plural} of a period."
        kit = Toolkit()
        kit.add(tool, noun={"en": (plural[:-1], plural)})
        return agent(kit).ask(question)

    return make


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which boats have exactly 5 berths?", {"Curlew"}),
        ("Give me the boats whose length equals 21", {"Hobby"}),
        ("Show the boats whose length is between 11 and 14", {"Albatross", "Curlew", "Gannet", "Ibis"}),
        ("Which boats have a length from 17 to 26?", {"Dunlin", "Egret", "Hobby"}),
    ],
)
def test_a_condition_on_a_number_selects_rows(ask, boats, named, question, expected):
    assert set(named(ask(question, boat=boats), boats)) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Count the boats with length over 12 and berths under 7", 3),
        ("How many boats have length >= 12 and berths >= 7?", 3),
        ("How many boats have a length below 9 or more than 7 berths?", 4),
    ],
)
def test_limits_on_two_fields_both_hold(ask, boats, figures, question, expected):
    assert figures(ask(question, boat=boats))[-1] == expected


@pytest.mark.parametrize("question", ["How many distinct kinds of boat do we have?", "Count the unique boat kinds"])
def test_a_count_of_different_values_is_not_the_count_of_rows(ask, boats, figures, question):
    assert figures(ask(question, boat=boats)) == [4]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Show the top 4 boats by berths", ["Egret", "Ibis", "Gannet", "Albatross"]),
        ("Which are the two longest boats?", ["Dunlin", "Hobby"]),
    ],
)
def test_the_top_rows_come_alone_and_in_order(ask, boats, named, question, expected):
    assert named(ask(question, boat=boats), boats) == expected


def test_two_values_of_one_field_are_alternatives_even_where_names_repeat_them(ask, boats, figures):
    rows = [row | {"name": f"{row['name']} {row['kind']}"} for row in boats]
    assert figures(ask("How many sloops and barges are steel?", boat=rows)) == [2]


def test_a_status_stored_as_one_word_matches_two(ask, records, figures):
    states = ["CHECKEDIN", "NOSHOW", "CHECKEDIN", "CHECKEDIN", "NOSHOW", "CHECKEDIN", "CHECKEDIN"]
    rows = records("id status wing", *zip("ABCDEFG", states, ["east"] * 4 + ["west"] * 3, strict=True))
    assert figures(ask("How many east guests are checked in?", guest=rows)) == [3]


@pytest.mark.parametrize(("state", "expected"), [("on", 1), ("off", 3)])
def test_on_and_off_are_values(ask, records, figures, state, expected):
    rows = records("name power", ("Lawn", "off"), ("Orchard", "on"), ("Hedge", "off"), ("Border", "off"))
    assert figures(ask(f"How many sprinklers are {state}?", sprinkler=rows)) == [expected]


@pytest.mark.parametrize("words", ["except"])
def test_a_thing_that_is_excepted_is_not_read(agent, ran, figures, words):
    levels = {"s1": 31, "s2": 47, "s3": 88}

    def get_level(silo: str):
        """How full a silo is now."""
        ran.append(silo)
        return {"tonnes": levels[silo]}

    kit, names = Toolkit([get_level]), {"s1": "Barley", "s2": "Millet", "s3": "Spelt"}
    kit.catalogue("silo", [{"code": code, "name": name} for code, name in names.items()])
    answer = agent(kit).ask(f"What is the level of all the silos {words} Millet?")
    assert (sorted(ran), figures(answer)) == (["s1", "s3"], [31, 88])


def test_a_value_matches_whatever_the_case_of_its_accents(ask, records, figures):
    rows = records("name town seats", ("Odeon", "FORLÌ", 120), ("Astra", "Forlì", 75), ("Lux", "Cantù", 300))
    assert figures(ask("Sum the seats of the cinemas in forlì", cinema=rows)) == [195]


def test_a_mean_of_means_is_weighted(ask, records, figures):
    rows = records("name cows average_yield", ("Upland", 90, 20), ("Marsh", 6, 40), ("Brook", 4, 35))
    assert figures(ask("What is the mean yield across all cows?", herd=rows)) == [21.8]


def test_a_share_keeps_its_decimals(ask, boats, figures):
    assert figures(ask("What percent of boats are barges?", boat=boats)) == [pytest.approx(22.22, abs=0.03)]


def test_the_last_day_of_a_range_counts_whole(ask, records, figures):
    times = ["09T23:50", "10T00:00", "14T07:30", "14T23:40", "15T00:00"]
    rows = records("given_at value", *((f"2025-02-{each}:00", 10**at) for at, each in enumerate(times)))
    question = "Sum the value of the donations between 10 February 2025 and 14 February 2025"
    assert figures(ask(question, donation=rows)) == [1110]


def test_the_number_of_rows_wanted_is_not_sent_as_the_limit(agent, ran, boats, named):
    def list_boats(limit: int | None = None):
        """List the boats, or the first `limit` of them."""
        ran.append(limit)
        return boats[:limit]

    answer = agent(Toolkit([list_boats])).ask("Show the 2 wood boats with the greatest length")
    assert (named(answer, boats), ran) == (["Hobby", "Egret"], [None])


def test_a_member_of_a_list_is_found_anywhere_in_it_and_only_whole(ask, records, figures):
    lists = [["nut", "egg"], ["coconut"], ["soy", "milk", "nut"], [], ["nut"], ["nutmeg", "egg"]]
    rows = records("name allergens", *zip(["Torte", "Curry", "Satay", "Broth", "Pesto", "Flan"], lists, strict=True))
    assert figures(ask("Count the recipes with the allergen nut", recipe=rows)) == [3]


def test_an_empty_value_is_not_the_lowest(ask, records, named):
    rows = records("name depth", ("Abbey", None), ("Copse", 38), ("Dell", 12), ("Fold", None), ("Grange", 55))
    assert named(ask("Which borehole has the smallest depth?", borehole=rows), rows) == ["Dell"]


@pytest.mark.parametrize("words", ["whose sponsor is not Norvik", "except those with sponsor Norvik"])
def test_an_empty_value_is_not_the_one_that_is_denied(ask, records, figures, words):
    rows = records("name sponsor budget", ("Gala", "Norvik", 900), ("Fair", None, 70), ("Relay", "Tessel", 400))
    assert figures(ask(f"Total budget of the events {words}", event=rows)) == [470]


def test_numbers_that_come_as_text_are_ranked_as_numbers(ask, records, named):
    rows = records("name height", ("Crag", "980"), ("Horn", "4120"), ("Knoll", "75"), ("Pike", "2300"))
    assert named(ask("Which peak has the greatest height?", peak=rows), rows) == ["Horn"]


def test_all_that_tie_at_the_top_are_named(ask, records, named):
    rows = records("name votes", ("Amato", 61), ("Blum", 48), ("Costa", 61), ("Dietz", 9), ("Eze", 61))
    assert named(ask("Which candidate got the most votes?", candidate=rows), rows) == ["Amato", "Costa", "Eze"]


@pytest.fixture
def clinic(records):
    return {
        "pet": records(
            "id name weight", (1, "Biscuit", 14), (2, "Mango", 5), (3, "Pickle", 31), (4, "Sooty", 8), (5, "Taffy", 2)
        ),
        "visit": records(
            "id pet_id reason",
            *[(41, 1, "dental"), (42, 1, "dental"), (43, 1, "dental"), (44, 3, "dental")],
            *[(45, None, "injury"), (46, 4, "injury"), (47, 3, "vaccine")],
        ),
    }


def test_a_total_counts_each_row_once_however_many_linked_rows_match(ask, clinic, figures):
    assert figures(ask("Sum the weight of the pets with a dental visit", **clinic)) == [45]


def test_an_empty_link_hides_none_of_the_rows_that_nothing_links_to(ask, clinic, figures):
    assert figures(ask("Count the pets without any visits", **clinic)) == [2]


def test_a_row_with_no_linked_rows_has_the_fewest(ask, clinic, named):
    assert named(ask("Which pet had the least visits?", **clinic), clinic["pet"]) == ["Mango", "Taffy"]


@pytest.mark.parametrize(("role", "expected"), [("sender", 130), ("recipient", 65)])
def test_of_two_links_to_one_table_the_one_that_is_named_is_followed(ask, records, figures, role, expected):
    accounts = records("id name", (1, "Larkin"), (2, "Moretti"), (3, "Nowak"))
    rows = records(
        "id sender_account_id recipient_account_id amount", (7, 2, 1, 100), (8, 1, 2, 65), (9, 2, 3, 30), (10, 3, 1, 8)
    )
    question = f"Sum the amount of the transfers where the {role} is the Moretti account"
    assert figures(ask(question, transfer=rows, account=accounts)) == [expected]


@pytest.mark.parametrize("flags", [(True, False, False, False), ("true", "false", "false", "false")])
@pytest.mark.parametrize(
    ("question", "expected"), [("How many contracts were signed today?", 1), ("How many unsigned contracts today?", 3)]
)
def test_a_flag_is_a_condition_either_way(ask_period, records, figures, flags, question, expected):
    rows = records("id signed", *zip("ABCD", flags, strict=True))
    assert figures(ask_period(question, "contracts", rows)) == [expected]


def samples(*values):
    return [{"time": f"2025-03-11T1{at}:00", "salinity": each, "depth": 700 + at} for at, each in enumerate(values)]


def test_an_error_among_numbers_is_left_out_of_their_mean(ask_period, figures):
    found = figures(ask_period("What was the mean salinity yesterday?", "samples", samples(33, "FAULT", 35, 40)))
    assert (found[0], max(found)) == (36, 36)


@pytest.mark.parametrize("first", ["EUR", "CHF"])
def test_each_currency_has_its_own_total(ask_period, records, figures, first):
    rows = records("id amount currency", ("A", 40, first), ("B", 900, "SEK"), ("C", 15, first), ("D", 7, "CAD"))
    assert sorted(figures(ask_period("Sum the amount of yesterday's refunds", "refunds", rows))) == [7, 55, 900]


def test_rows_that_each_have_a_field_of_their_own_still_give_their_mean(ask_period, figures):
    rows = [{"id": f"S{at}", "salinity": 30 + at % 4, "extra": {f"probe{at}": 1}} for at in range(400)]
    assert figures(ask_period("What was the mean salinity yesterday?", "samples", rows)) == [31.5]
