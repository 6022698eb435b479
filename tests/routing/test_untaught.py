"""A toolkit with no examples and no synonyms, as `sponda explore` writes one."""

from datetime import date
from typing import Literal

import pytest

from sponda import Agent, Toolkit
from sponda.models import ScriptedModel

LOANS = [
    {"day": "03/03/2025", "state": "RT", "fee": "1.250,50", "renewed": "S"},
    {"day": "03/03/2025", "state": "AN", "fee": "n.r.", "renewed": "N"},
    {"day": "04/03/2025", "state": "RT", "fee": "9,50", "renewed": "N"},
]


def list_loans(branch: str, start: date, end: date, state: Literal["RT", "AN"] | None = None):
    """Loans of a branch."""
    return [each for each in LOANS if state in (None, each["state"])]


def get_loan(loan_number: int):
    """Details of one loan."""
    return {"borrower": f"Reader {loan_number}"}


def get_rent(branch: str, month: str):
    """Monthly rent of a branch."""
    return {"month": month}


def get_position(van: str):
    """Current position of a van."""
    return {"town": "Leeds", "seen": 1741780800}


@pytest.fixture(scope="module")
def ask(now):
    kit = Toolkit()
    codes = {"state": {"RT": "returned", "AN": "cancelled"}}
    kit.add(list_loans, shapes=["records"], returns=list(LOANS[0]), codes=codes, noun={"en": ("loan", "loans")})
    kit.add(get_loan, shapes=["record"], returns=["borrower"])
    kit.add(get_position, shapes=["record"], returns=["town"])
    kit.add(get_rent, shapes=["record"], period=["month"], date_format="%Y-%m")
    kit.field("fee", missing=["n.r."], additive=True)
    kit.field("seen", date_format="%s")
    kit.catalogue("branch", [{"code": "B1", "name": "North Bridge"}, {"code": "B2", "name": "South Bridge"}])
    kit.catalogue("van", [{"code": "V1", "name": "Van 31", "plate": "AB12 CDE"}], aliases=["plate"])
    return Agent(kit, ScriptedModel(), now=now).ask


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "Quanti prestiti annullati a ponte nord la settimana scorsa?",
            "North Bridge, 03/03/2025 – 09/03/2025, cancelled: 1 ",
        ),
        ("How many loans at North Bridge last week, cancelled ones included?", ": 3 loans"),
        ("What's the number of loans at North Bridge last week? Give me an answer", ": 3 loans"),
        ("Total fee at South Bridge last week", "total 1260"),
        ("How many loans at North Bridge had a fee over 100 last week?", "fee > 100: 1 loan"),
        ("Rent of North Bridge in February", "1 February 2025 – 28 February 2025: month 2025-02"),
        ("Who is the borrower of loan 77123?", "Reader 77123"),
        ("Where is AB12CDE now?", "Van 31: town Leeds; seen 12 March 2025"),
    ],
)
def test_a_question_in_either_language_is_answered_without_the_model(ask, text, said):
    assert said in ask(text).text


def test_a_question_that_no_tool_can_answer_is_declined(ask):
    assert not ask("Who won the football match?").trace.calls
