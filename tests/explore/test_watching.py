from itertools import count

import pytest


@pytest.fixture
def mailbox(library):
    """Its `fetched(row)` and `listed(rows)` say what a call does to the data."""
    rows = [{"id": f"M-{at}", "subject": f"Note {at}", "waiting": at > 0, "state": "new"} for at in range(9)]
    library.fetched = library.listed = lambda _: None

    def answer(path, query):
        if path == "/messages":
            library.listed(rows)
            return 200, rows
        for row in (row for row in rows if path == f"/messages/{row['id']}"):
            library.fetched(row)
            return 200, row
        return 404, {}

    library.answer, library.rows = answer, rows
    library.document["paths"] = {"/messages": {"get": {}}, "/messages/{id}": {"get": {"operationId": "get_message"}}}
    return library


def fetches(server):
    return [path for _, path in server.requests if path != "/messages"]


@pytest.mark.parametrize("effect", ["changed its waiting", "removed its row"])
def test_a_read_that_changes_the_data_is_stopped_marked_and_stays_so(mailbox, explore, out, effect):
    mailbox.fetched = mailbox.rows.remove if "removed" in effect else lambda row: row.update(waiting=False)
    assert explore(mailbox.url)["tools"]["get_message"]["writes"] is True
    assert f"{effect} in get_messages" in out.read_text()
    assert sum(row["waiting"] for row in mailbox.rows) >= 7
    before = fetches(mailbox)
    assert explore(mailbox.url)["tools"]["get_message"]["writes"] is True
    assert fetches(mailbox) == before


def test_no_record_is_fetched_where_rows_say_whether_they_were_read(mailbox, explore):
    for row in mailbox.rows:
        row["unread"] = True
    assert explore(mailbox.url)["tools"]["get_message"]["writes"] is True
    assert fetches(mailbox) == []


@pytest.mark.parametrize("live", [slice(None), slice(1)])
def test_a_clock_or_a_live_value_is_no_change(mailbox, explore, live):
    ticks = count()

    def tick(rows):
        now = next(ticks)
        for row in rows[live]:
            row.update(clock=f"2025-03-20T10:00:{now:02}", load=now * 1.5, state=f"phase {now}")

    mailbox.listed = tick
    assert "writes" not in explore(mailbox.url)["tools"]["get_message"]
    assert len(mailbox.requests) - len(fetches(mailbox)) <= 7
