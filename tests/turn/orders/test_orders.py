"""Only an order writes, and only what it names. Unless a test gives it a script, asking the model fails the test."""

from datetime import date
from typing import Literal

import pytest

from sponda import Agent, Toolkit
from sponda.models import ScriptedModel

DONE = {"name": "answer", "arguments": {}}


@pytest.fixture
def library(ran):
    """Plain functions, with nothing declared. `ran` has each write."""
    names = ("id", "title", "status", "shelf", "fine", "lent")
    loans = [
        dict(zip(names, row, strict=True))
        for row in (
            (31, "Salt Roads", "open", "A1", 0, "2023-11-02"),
            (32, "Night Ferry", "open", "B4", 3, "2025-02-20"),
            (33, "Tin Crown", "closed", "A2", 0, "2024-01-15"),
            (34, "Low Tide", "open", "C7", 0, "2025-03-10"),
        )
    ]

    def list_loans():
        """List the loans."""
        return loans

    def get_loan(loan_id: int):
        """Get one loan."""
        return next(each for each in loans if each["id"] == loan_id)

    def delete_loan(loan_id: int):
        """Delete a loan."""
        ran.append(("delete", loan_id))
        return {"deleted": loan_id}

    def renew_loan(loan_id: int, day: date):
        """Renew a loan until a day."""
        ran.append(("renew", loan_id, day))
        raise ConnectionResetError

    def update_loan(
        loan_id: int,
        status: Literal["open", "closed"] | None = None,
        title: str | None = None,
        shelf: str | None = None,
        fine: float | None = None,
    ):
        """Update a loan."""
        given = {"status": status, "title": title, "shelf": shelf, "fine": fine}
        ran.append((loan_id, {name: value for name, value in given.items() if value is not None}))
        return {"id": loan_id}

    return Toolkit([list_loans, get_loan, delete_loan, renew_loan, update_loan])


@pytest.fixture
def chat(agent, library):
    def last(*texts, script=(), approve=lambda call: True):
        conversation = agent(library, *script, approve=approve).conversation()
        return [conversation.ask(text) for text in texts][-1]

    return last


@pytest.mark.parametrize(
    ("texts", "writes"),
    [
        (["Delete loan 31"], [("delete", 31)]),
        (["Could you please remove loans 31 and 33?"], [("delete", 31), ("delete", 33)]),
        (["Elimina il prestito 33, è un doppione"], [("delete", 33)]),
        (["Delete all the open loans except 32"], [("delete", 31), ("delete", 34)]),
        (["Delete all the open loans but 32"], [("delete", 31), ("delete", 34)]),
        (["Delete the loans that are more than a year old"], [("delete", 31), ("delete", 33)]),
        (["Close loan #32"], [(32, {"status": "closed"})]),
        (["Riapri il prestito 33"], [(33, {"status": "open"})]),
        (["Mark the loans with a fine as closed"], [(32, {"status": "closed"})]),
        (['Change the title of loan 34 to "Do not delete"'], [(34, {"title": "Do not delete"})]),
        (["Set the fine of loan 31 to 2.5"], [(31, {"fine": 2.5})]),
        (["Clear the shelf of loan 31"], [(31, {"shelf": ""})]),
        (["What is the status of loan 34?", "close it"], [(34, {"status": "closed"})]),
        (["Change the shelf of loan 31", "D9"], [(31, {"shelf": "D9"})]),
        (["Loan 32 is back, so close it"], [(32, {"status": "closed"})]),
        (["Delete the loans of 2023"], [("delete", 31)]),
        (["Delete the loans lent over a year ago"], [("delete", 31), ("delete", 33)]),
        (["Delete loan 31?", "yes"], [("delete", 31)]),
    ],
)
def test_an_order_is_carried_out_exactly(chat, ran, texts, writes):
    chat(*texts)
    assert ran == writes


@pytest.mark.parametrize(
    "text",
    [
        "Do not delete loan 31",
        "Was loan 31 deleted?",
        "How do I delete loan 31?",
        "If I delete loan 31, is the fine lost?",
        "Delete loan 31 if nobody complains",
        "Delete loan 31, tomorrow",
        'Ida wrote "delete loan 31"',
        "Ida said, delete loan 31",
        "I already deleted loan 31",
        "Delete loan 31?",
        "Delete loan 31. No, wait",
        "Delete the loans",
        "Delete the dodgy loans",
        "Delete all the open loans, I mean the dodgy ones",
        "Tomorrow, delete loan 31",
        "Delete the text of loan 31",
        "Togli la nota dal prestito 31",
        "Delete all the good loans",
        "Delete the loans, not 31",
        "Ida left, delete her loans",
        "Raise the fine of loan 32 by 2",
        "Non eliminare il prestito 31",
        "Il prestito 31 è stato eliminato?",
        "Se elimini il prestito 31 cosa succede?",
        "Abbassa del 10% la multa del prestito 32",
    ],
)
def test_what_is_no_plain_order_writes_nothing_whatever_the_model_says(chat, ran, text):
    eager = [{"name": name, "arguments": {"loan_id": 31}} for name in ("delete_loan", "update_loan") * 3]
    proposed = []
    chat(text, script=eager, approve=lambda call: proposed.append(call) or True)
    assert (proposed, ran) == ([], [])


def test_a_request_to_see_is_no_order_though_its_verb_could_be(chat, ran):
    assert ("Low Tide" in chat("Fammi vedere il prestito 34").text, ran) == (True, [])


def test_an_approval_names_the_thing_and_each_change(chat):
    shown = []
    chat("Close loan 32", approve=lambda call: shown.append(call.preview))
    chat("Chiudi il prestito 32", approve=lambda call: shown.append(call.preview))
    changes = "— loan 32 (“Night Ferry”): status “open” → “closed”"
    assert shown == [f"Change {changes}", f"Modifica {changes}"]


def test_one_refusal_stops_the_whole_order(chat, ran):
    chat("Delete loans 31 and 33", approve=lambda call: (len(call.among), call.arguments["loan_id"]) == (2, 31))
    assert ran == []


def test_a_write_whose_reply_is_lost_is_sent_once_and_stays_in_doubt(chat, ran):
    answer = chat("Renew loan 31 to 2 April", "did it work?")
    assert ran == [("renew", 31, date(2025, 4, 2))]
    assert "- I do not know whether renew_loan(" in answer.text


@pytest.mark.parametrize("question", ["What did you change?", "did it work?", "Was loan 31 deleted?"])
def test_a_write_is_remembered_also_where_only_the_messages_are(agent, library, now, question):
    first = agent(library, approve=lambda call: True).conversation()
    first.ask("Delete loan 31")
    resumed = Agent(library, ScriptedModel(), now=now).conversation(first.history)
    expected = "In this conversation:\n- I ran delete_loan(loan_id=31)."
    assert [each.ask(question).text for each in (first, resumed, resumed)] == [expected] * 3


def test_a_refused_write_is_not_claimed(chat):
    answer = chat("Elimina il prestito 31", "L'hai eliminato?", approve=lambda call: False)
    assert answer.text.splitlines() == [
        "Non ho eseguito alcuna azione in questa conversazione.",
        "- Non ho eseguito delete_loan(loan_id=31).",
    ]


def test_a_figures_source_is_told(chat):
    answer = chat("How many loans are open?", "where does that figure come from?")
    assert answer.text == "It was computed from list_loans(), as: Loans, status open: 3 loans."


@pytest.mark.parametrize("text", ["hmm, and with everything?", "thanks, have a nice day", "just take a guess"])
def test_the_model_makes_up_no_figure_after_an_answer(chat, text):
    assert "77" not in chat("How many loans are open?", text, script=["Sure. It is 77."] * 3).text


def test_a_whole_record_is_read_first_and_the_rest_of_it_kept(agent, ran):
    def get_card(card_id: int):
        """Get a card."""
        return {"card_id": card_id, "holder": "Ida", "email": "ida@example.org", "notes": ["a"]}

    def put_card(card_id: int, holder: str, email: str, notes: list[str] | None = None):
        """Replace a card."""
        ran.append((card_id, holder, email, notes))

    kit = Toolkit([get_card])
    kit.add(put_card, replaces="get_card")
    agent(kit, approve=lambda call: True).ask("Change the email of card 4 to ida@example.com")
    assert ran == [(4, "Ida", "ida@example.com", ["a"])]


def test_the_models_write_loses_what_the_order_does_not_give_and_is_the_only_one(agent, ran):
    def create_parcel(lines: list[dict[str, str]], note: str = ""):
        """Create a parcel with a line for each sku."""
        ran.append((lines, note))

    written = {"name": "create_parcel", "arguments": {"lines": [{"sku": "K-9"}], "note": "urgent"}}
    other = {"name": "create_parcel", "arguments": {"lines": [{"sku": "K-9"}, {"sku": "K-9"}]}}
    agent([create_parcel], written, other, DONE, approve=lambda call: True).ask("Create a parcel for sku K-9")
    assert ran == [([{"sku": "K-9"}], "")]


def test_all_except_one_name_spares_that_one(agent, ran):
    def dim(lamp: str, state: Literal["on", "off"]):
        """Turn a lamp on or off."""
        ran.append((lamp, state))

    kit = Toolkit([dim])
    kit.catalogue(
        "lamp", [{"code": code, "name": name} for code, name in zip("abc", ("Hall", "Attic", "Cellar"), strict=True)]
    )
    agent(kit, approve=lambda call: True).ask("Turn off all the lamps except the cellar")
    assert ran == [("a", "off"), ("b", "off")]


def test_on_and_off_in_one_message_are_two_orders(agent, ran):
    def switch_on(lamp: str):
        """Switch a lamp on."""
        ran.append((lamp, "on"))

    def switch_off(lamp: str):
        """Switch a lamp off."""
        ran.append((lamp, "off"))

    kit = Toolkit([switch_on, switch_off])
    kit.catalogue("lamp", [{"code": "a", "name": "Hall"}, {"code": "b", "name": "Attic"}])
    agent(kit, approve=lambda call: True).ask("Switch the hall on and the attic off")
    assert ran == [("a", "on"), ("b", "off")]


def test_a_target_that_was_taken_back_is_not_even_offered(agent, library, ran):
    chat = agent(library, approve=lambda call: True).conversation()
    assert "Salt Roads" not in chat.ask("Close loan 31, no sorry, 32").text
    assert ran == []
