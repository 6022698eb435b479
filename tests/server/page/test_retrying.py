import httpx
import pytest
from playwright.sync_api import expect

from sponda.server.protocol import ApiError, Completion


def test_a_question_asked_while_the_api_was_down_is_retried_in_its_place(assisted, parcels):
    page = assisted(parcels)
    parcels.faults.append(httpx.ConnectError("refused"))
    expect(page.ask("How many parcels are in Turin?")).to_contain_text("cannot be reached")
    page.reload()
    expect(page.press("Try again")).to_contain_text("cannot be reached")
    parcels.faults.clear()
    expect(page.press("Try again")).to_contain_text("100 parcels")
    assert (page.locator("article").count(), page.button("Try again").count()) == (1, 0)


@pytest.mark.parametrize(
    ("status", "pieces", "words"), [(429, [], "is busy"), (502, [], "could not answer"), (502, ["Ha"], "the cause")]
)
def test_an_error_is_explained_and_a_retry_sends_the_question_once(served, fixed, visit, status, pieces, words):
    assistant = fixed(ApiError("the cause", status=status), pieces)
    page = visit(served((), assistant).url)
    expect(page.ask("Hello").get_by_role("alert")).to_contain_text(words)
    assistant.outcome, assistant.pieces = Completion("Fine."), []
    page.button("Try again").click()
    expect(page.settled()).to_have_text("Fine.")
    assert [each.content for each in assistant.requests[-1].messages] == ["Hello"]


def test_a_lost_connection_is_not_taken_for_an_answer(served, visit):
    page = visit(served().url)
    half = 'data: {"choices": [{"delta": {"content": "Half"}}]}\n\n'
    page.route("**/completions", lambda route: route.fulfill(body=half))
    expect(page.ask("Hello")).to_contain_text("lost before the answer was complete")
    page.route("**/completions", lambda route: route.abort())
    expect(page.ask("Hello")).to_contain_text("cannot be reached")
