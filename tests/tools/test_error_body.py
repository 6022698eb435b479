import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.tools.error_body import ErrorBody, refuse_error


@pytest.mark.parametrize(
    "body",
    [
        {"error": "slow down"},
        {"error": {"code": 17, "message": "No"}, "request_id": "a1"},
        {"status": "error", "errorType": "bad_data", "message": "The store is away"},
        {"ok": False, "error": "not_authed", "needed": "scope"},
        {"success": False, "data": [], "total": 0},
        {"data": {"boats": None}, "errors": [{"message": "No"}]},
        {"errorMessages": ["No"], "errors": {}},
        {"code": 500, "msg": "Oops"},
        {"response": {"status": "fail", "reason": "Closed"}},
        {"detail": "Invalid day"},
        {"esito": "KO", "messaggio": "Chiuso"},
    ],
)
def test_a_body_that_only_reports_an_error_is_a_failure(body):
    with pytest.raises(ErrorBody):
        refuse_error(body, "list_boats")


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("get_job", {"id": 7, "status": "failed", "error": "disk full"}),
        ("get_pump", {"status": "error"}),
        ("get_pump", {"temperature": 20, "error": "drift"}),
        ("get_health", {"errors": 3}),
        ("get_health", {"status": "ok", "message": "not busy"}),
        ("list_errors", {"errors": [{"message": "disk full"}]}),
        ("list_mail", {"messages": [{"text": "invalid"}], "status": 200}),
        ("list_boats", {"success": True, "error": None, "data": []}),
        ("ping", {"message": "pong"}),
    ],
)
def test_data_about_a_failure_is_data(name, body):
    assert refuse_error(body, name) is body


KEYS = st.sampled_from(["error", "errors", "status", "ok", "message", "code", "response", "", "7"])
LEAVES = st.sampled_from([None, True, False, 0, 500, "", "error"])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner), max_leaves=4)


@given(st.dictionaries(KEYS, VALUES, max_size=4))
@settings(derandomize=True, max_examples=100, deadline=None)
def test_rows_are_data_whatever_stands_beside_them(beside):
    assert refuse_error(beside | {"boats": [{"id": 1}]}, "list_boats")
