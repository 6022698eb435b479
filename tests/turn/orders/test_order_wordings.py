"""Orders as people word them: with asides, loose names and several parts. Asking the model fails the test."""

from typing import Literal

import pytest

from sponda import Toolkit


@pytest.fixture
def chat(agent, ran):
    names = ("id", "title", "customer", "status", "mechanic", "price", "urgent")
    jobs = [
        dict(zip(names, row, strict=True))
        for row in (
            (41, "Replace clutch", "Hugo Weiss", "started", "Dario", 640, False),
            (42, "Brake pads", "Lena Fox", "queued", "Kim", 120, True),
            (43, "Oil change", "Hugo Weiss", "done", "Kim", 70, False),
            (44, "Windscreen chip", "Sara Villa", "queued", None, 55, False),
            (45, "Timing belt", "Ravi Shah", "queued", "Dario", 410, False),
        )
    ]

    def list_jobs():
        """List the repair jobs."""
        return jobs

    def delete_job(job_id: int):
        """Delete a job."""
        ran.append(("delete", job_id))

    def approve_job(job_id: int):
        """Approve a job."""
        ran.append(("approve", job_id))

    def reject_job(job_id: int):
        """Reject a job."""
        ran.append(("reject", job_id))

    def update_job(
        job_id: int,
        status: Literal["queued", "started", "done"] | None = None,
        mechanic: str | None = None,
        price: float | None = None,
        urgent: bool | None = None,
        note: str | None = None,
    ):
        """Update a job."""
        given = {"status": status, "mechanic": mechanic, "price": price, "urgent": urgent, "note": note}
        ran.append((job_id, {name: value for name, value in given.items() if value is not None}))

    def last(*texts, script=()):
        kit = Toolkit([list_jobs, delete_job, approve_job, reject_job, update_job])
        conversation = agent(kit, *script, approve=lambda call: True).conversation()
        return [conversation.ask(text) for text in texts][-1]

    return last


@pytest.mark.parametrize(
    ("text", "writes"),
    [
        ("Sara never showed up. Delete her job.", [("delete", 44)]),
        ("Ravi Shah rang, please approve his job", [("approve", 45)]),
        ("Lena says it is too dear, so reject job 42", [("reject", 42)]),
        ("Deposit came through for 45, approve it", [("approve", 45)]),
        ("approve job 44, Sara has paid", [("approve", 44)]),
        ("Sorry to bother you but could you delete job 43?", [("delete", 43)]),
        ("job 43 needs deleting. Can you do that?", [("delete", 43)]),
        ("Don't delete job 42, just turn it down", [("reject", 42)]),
        ("elimina 41, 42 e 43", [("delete", 41), ("delete", 42), ("delete", 43)]),
        ("il 43 è da eliminare", [("delete", 43)]),
        ("mark the clutch job as done", [(41, {"status": "done"})]),
        ("make the timing belt job urgent", [(45, {"urgent": True})]),
        ("accept all the queued jobs except the windscreen one", [("approve", 42), ("approve", 45)]),
        ("Kim is off today so move her queued jobs to Dario", [(42, {"mechanic": "Dario"})]),
        ("put Kim on job 44", [(44, {"mechanic": "Kim"})]),
        ("knock the price on 45 down to 380", [(45, {"price": 380})]),
        ("The price of job 45 is wrong, change it to 380", [(45, {"price": 380})]),
        ("Set the note to Keys at desk on job 41", [(41, {"note": "Keys at desk"})]),
        ("approve 42 and reject 44", [("approve", 42), ("reject", 44)]),
        ("mark job 44 done and give it to Kim", [(44, {"status": "done", "mechanic": "Kim"})]),
    ],
)
def test_an_order_is_carried_out_exactly(chat, ran, text, writes):
    chat(text)
    assert ran == writes


@pytest.mark.parametrize(
    ("text", "writes"),
    [
        ("approve job 44 pronto", [("approve", 44)]),
        ("The price of job 45 should be 380", [(45, {"price": 380})]),
        ("job 45 price to 380", [(45, {"price": 380})]),
        ("remove Dario from job 41", [(41, {"mechanic": ""})]),
        ("approve job 44, 45 is fine too", [("approve", 44)]),
        ("reject 42 and approve the other queued jobs", [("reject", 42), ("approve", 44), ("approve", 45)]),
        ("Lena Fox is away, approve the queued jobs", [("approve", 42), ("approve", 44), ("approve", 45)]),
    ],
)
def test_a_likely_reading_is_offered_and_a_yes_carries_it_out(chat, ran, text, writes):
    chat(text)
    assert ran == []
    chat(text, "yes")
    assert ran == writes


def test_one_record_is_asked_for_where_several_fit(chat, ran):
    assert ("41" in chat("delete Hugo's job").text, ran) == (True, [])
    chat("delete Hugo's job", "43")
    assert ran == [("delete", 43)]


@pytest.mark.parametrize(
    "text",
    [
        "delete 3 jobs",
        "delete jobs 41 to 44",
        "delete job 41 or 43",
        "delete the clutch",
        "remove the chip from the windscreen",
        "Sara's brother Nino called, delete her job",
        "Hugo keeps going delete job 43, delete job 43",
        "The boss told me, delete job 43",
        "After the weekend, delete job 43",
        "reject job 44, 45 is fine",
        "the queued jobs that need deleting",
        "have Kim delete job 43",
        "il 43 non è da eliminare",
    ],
)
def test_what_may_mean_something_else_writes_nothing(chat, ran, text):
    chat(text, script=[{"name": "answer", "arguments": {}}] * 6)
    assert ran == []
