import pytest

from sponda import ToolError
from sponda.guards.failure import explain
from sponda.lang.voice import Voice
from sponda.tools.redaction import redacted


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no route to postgresql://app:hunter2@db.internal:5432/shop.", "no route to postgresql://***."),
        ("GET https://ann:p@ss@example.org/a?page=2&api_key=abc", "GET https://***@example.org/a?page=2&api_key=***"),
        ("Server=db;User Id=sa;Pwd={a;b};Encrypt=yes", "Server=***;User Id=***;Pwd=***;Encrypt=yes"),
        ("host=db password='two words' failed", "host=*** password=*** failed"),
        ("{'client_secret': 'abc', 'page': 2}", "{'client_secret': ***, 'page': 2}"),
        ("dial app:hunter2@tcp(db)/shop", "dial ***@tcp(db)/shop"),
        ("sent Authorization: Basic YTpi", "sent Authorization: ***"),
        ("token 0f3a9c77d1 has expired", "token *** has expired"),
        ("bad key sk-fake0123456789abcdef", "bad key ***"),
    ],
)
def test_a_secret_is_hidden_and_the_rest_stays(text, expected):
    assert redacted(text) == expected


@pytest.mark.parametrize(
    "text", ["The token has expired.", "Invalid token: expired", "No order 12 at https://example.org:80/a?to=b@c.org"]
)
def test_a_text_with_no_secret_is_unchanged(text):
    assert redacted(text) == text


def test_the_value_of_a_secret_variable_is_hidden_wherever_it_stands(monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "open-sesame")
    assert redacted("open-sesame was refused") == "*** was refused"


@pytest.mark.parametrize("kind", [RuntimeError, ToolError])
def test_a_failure_is_explained_without_its_secrets_even_where_it_is_cut(kind):
    error = kind(f"{'x' * 275} https://ann:hunter2hunter2@example.org")
    assert "hunter" not in explain(error, "get_orders", Voice("en"))
