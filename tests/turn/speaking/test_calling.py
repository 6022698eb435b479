import json
from datetime import date, datetime

import pytest

from sponda import Agent, Toolkit
from sponda.models import Capabilities, ContextOverflow, Reply, ScriptedModel

SEARCH = "Search the library catalogue for books about whales"


def native(name, arguments):
    written = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return Reply("", calls=({"id": "1", "type": "function", "function": {"name": name, "arguments": written}},))


@pytest.fixture
def library(ran):
    def search_books(query: str, limit: int = 5):
        """Search the library catalogue for books."""
        ran.append((query, limit))
        return [{"title": f"Book {number} on {query}", "shelf": f"S{number}"} for number in range(40)]

    def read_meter(day: date):
        """Energy used on one day."""
        ran.append(day)
        return {"kwh": 12.5}

    return Toolkit([search_books, read_meter])


@pytest.fixture
def ask(library):
    def ask(text, *script):
        ask.model = ScriptedModel(script, capabilities=Capabilities(tools=True))
        return Agent(library, ask.model, now=datetime(2026, 3, 11, 15), direct=False).ask(text)

    return ask


def levels(answer):
    return [int(event.text[0]) for event in answer.trace.events if event.stage == "level"]


@pytest.mark.parametrize(
    ("reply", "level"),
    [
        (native("search_books", {"query": "whales", "limit": 3}), 1),
        ('<tool_call>{"name": "search_books", "arguments": {"query": "whales", "limit": 3}}</tool_call>', 2),
        (native("search_books", "{'query': 'whales', 'limit': 3,}"), 3),
        (native("search_books", {"query": "whales", "limit": "3"}), 4),
    ],
)
def test_the_trace_names_the_level_that_gave_the_call(ask, ran, reply, level):
    assert levels(ask(SEARCH, reply, "done")) == [level]
    assert ran == [("whales", 3)]


def test_a_native_model_gets_its_results_as_tool_messages(ask):
    ask(SEARCH, native("search_books", {"query": "whales"}), "done")
    first, second = ask.model.requests
    assert first.schema is None and "search_books" in [each["function"]["name"] for each in first.tools]
    assert [each.role for each in second.messages[-2:]] == ["assistant", "tool"]


@pytest.mark.parametrize("first", [native("search_books", {}), "I would search for them.", ""])
def test_a_reply_beyond_repair_is_asked_for_again_under_the_schema(ask, ran, first):
    answer = ask(SEARCH, first, {"name": "search_books", "arguments": {"query": "whales"}}, "done")
    again = ask.model.requests[1]
    assert (levels(answer), ran) == ([5], [("whales", 5)])
    assert again.schema and not again.tools and "Your last reply failed" in again.messages[-1].content


def test_when_that_fails_too_the_user_is_asked(ask, ran):
    answer = ask(SEARCH, "Hmm.", "Hmm.")
    assert (levels(answer), answer.trace.path, ran) == ([5, 6], "ask", [])
    assert "query" in answer.text


def test_a_call_that_was_cut_off_never_runs(ask, ran):
    cut = Reply('<tool_call>{"name": "search_books", "arguments": {"query": "wha', cut_off=True)
    ask(SEARCH, cut, cut)
    assert ran == []


def test_a_call_repeated_after_its_result_is_not_run_again(ask, ran):
    ask(SEARCH, *[native("search_books", {"query": "whales"})] * 5)
    assert len(ran) == 1


def test_a_greeting_shows_the_model_no_tool_and_its_call_is_ignored(ask, ran):
    ask("hello", native("search_books", {"query": "hello"}), "Hello!")
    assert ran == [] and not any(request.tools for request in ask.model.requests)


def test_the_users_day_replaces_the_models(ask, ran):
    ask("Quanta energia abbiamo consumato ieri?", native("read_meter", {"day": "2023-10-04"}), "12,5", "12,5")
    assert ran == [date(2026, 3, 10)]


def test_on_overflow_results_shrink_and_the_question_stays(ask):
    answer = ask(SEARCH, native("search_books", {"query": "whales"}), ContextOverflow("too long"), "done")
    _, whole, shrunk = ask.model.requests
    assert whole.messages[:2] == shrunk.messages[:2]
    assert len(shrunk.messages[-1].content) < len(whole.messages[-1].content) / 2
    assert "Book 39" in answer.text and not answer.failed
