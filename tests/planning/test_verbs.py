"""A verb may date a period, stand for a state, or only join two things. The model has no script."""

import pytest


@pytest.fixture
def loans(records):
    return records(
        "id item status reader_id keeper_id due_date created_at returned_at fine_eur total_eur",
        (1, "Atlas", "returned", 11, 21, "2025-02-03", "2025-01-20T09:00", "2025-02-02T10:00", 0, 12),
        (2, "Globe", "returned", 12, 22, "2025-02-18", "2025-02-04T09:00", "2025-03-03T10:00", 4, 30),
        (3, "Lens", "open", 11, 21, "2025-03-10", "2025-02-24T09:00", None, 0, 45),
        (4, "Scale", "open", 13, 21, "2025-03-18", "2025-03-04T09:00", None, 0, 8),
        (5, "Tripod", "returned", 11, 22, "2025-03-19", "2025-03-05T09:00", "2025-03-07T10:00", 0, 19),
        (6, "Prism", "open", 12, 21, "2025-03-20", "2025-03-06T09:00", None, 0, 26),
    )


@pytest.fixture
def readers(records):
    return records(
        "id name age country_code town",
        (11, "Ada Lorne", 61, "IT", "Lucca"),
        (12, "Ben Mott", 35, "FR", "Nancy"),
        (13, "Cleo Nash", 44, "IT", "Lucca"),
    )


@pytest.fixture
def ask(agent, listings, records, loans, readers):
    kit = listings(loan=loans, reader=readers)

    def last(*texts):
        chat = agent(kit).conversation()
        return [chat.ask(text) for text in texts][-1]

    return last


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["How many loans were there in February?"], 2),
        (["How many loans came in in March?"], 3),
        (["How many loans were opened in March?"], 3),
        (["How many loans were returned in March?"], 2),
        (["How many loans were returned in February?"], 1),
        (["How many loans were due in February?"], 2),
        (["How many open loans are there?"], 3),
        (["How many loans were created in February?", "sorry, I meant returned"], 1),
        (["How many loans were created in February?", "I meant returned, not created"], 1),
        (["How many loans were returned in February?", "and in March?"], 2),
        (["Quanti prestiti sono stati restituiti a marzo?"], 2),
        (["Quanti prestiti sono ancora da restituire?"], 3),
        (["How many open loans were there in March?"], 2),
        (["Quanti prestiti di marzo sono ancora aperti?"], 2),
        (["Quanti prestiti aperti?"], 3),
        (["Quanti prestiti aperti?", "no aspetta, intendevo restituiti"], 3),
    ],
)
def test_a_period_is_on_the_column_that_its_verb_names(ask, figures, texts, expected):
    assert figures(ask(*texts))[-1] == expected


def test_a_verb_that_somebody_does_selects_no_state(ask, readers, named):
    assert named(ask("Which reader has opened the most loans?"), readers) == ["Ada Lorne"]


def test_who_is_answered_by_a_person(ask, readers, named):
    assert named(ask("Who has the Lens loan?"), readers) == ["Ada Lorne"]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the total value of the loans?", 140),
        ("How much has Ada Lorne spent altogether?", 76),
        ("revenue in March", 53),
        ("How many loans are over 20 euros?", 3),
    ],
)
def test_a_sum_of_money_is_a_records_own_total(ask, figures, question, expected):
    assert figures(ask(question))[-1] == expected


def test_a_country_is_found_by_its_code(ask, figures):
    assert figures(ask("How many readers are from Italy?")) == [2]


def test_the_same_as_another_leaves_that_one_out(ask, readers):
    rows = ask("Which readers have the same town as Ada Lorne?").text.rpartition(":")[2]
    assert [each["name"] for each in readers if each["name"] in rows] == ["Cleo Nash"]


def test_bare_numbers_come_with_their_rows_names(ask, readers, named):
    assert named(ask("What are the ages of the readers in Lucca?"), readers) == ["Ada Lorne", "Cleo Nash"]


def test_a_table_by_a_category_is_counted(ask, figures):
    assert figures(ask("readers by town")) == [2, 1]
