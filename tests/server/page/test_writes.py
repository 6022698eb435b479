import httpx
import pytest
from playwright.sync_api import expect

from sponda import Toolkit

BOOK = "Book Blue Transit into the garage tomorrow"
WORDS = "Book a van into the garage — Blue Transit: 13 March 2025"


@pytest.fixture
def asked(assisted, fleet):
    def ask(writes=True):
        page = assisted(fleet, [{"name": "book_service", "arguments": {}}] * 2, writes=writes)
        page.ask(BOOK)
        return page

    return ask


@pytest.mark.parametrize(("verdict", "runs", "said"), [("Confirm", 1, "I ran"), ("Do not do it", 0, "I did not run")])
def test_a_write_is_said_in_words_and_runs_only_when_confirmed(asked, ran, verdict, runs, said):
    page = asked()
    box = page.get_by_role("group", name="Your confirmation is needed")
    assert (ran, WORDS in box.inner_text()) == ([], True)
    expect(page.press(verdict)).to_contain_text(f"{said} “{WORDS}”")
    expect(page.button("Confirm")).to_be_disabled()
    assert (len(ran), "[approval" in page.content()) == (runs, False)
    assert "book_service" not in page.locator("main").inner_text()
    box.get_by_text("Technical details").click()
    expect(box.get_by_text('book_service(van="V-1", day="2025-03-13")')).to_be_visible()


def test_a_write_that_is_switched_off_is_said_in_words_too(asked):
    assert f"I did not run “{WORDS}”: writes are switched off" in asked(writes=False).settled().inner_text()


def test_a_declared_preview_keeps_its_lines(asked, fleet):
    fleet.preview("book_service")(lambda van, day: f"- free\n+ {van} on {day}")
    expect(asked().locator(".approval > pre")).to_have_text("- free\n+ V-1 on 2025-03-13")


def test_a_restored_approval_waits_for_its_button(asked, ran):
    page = asked()
    page.reload()
    assert ran == []
    page.press("Confirm")
    page.reload()
    expect(page.button("Confirm")).to_be_disabled()
    assert len(ran) == 1


def test_a_confirmation_whose_answer_was_lost_is_not_carried_out_again(asked, ran):
    page = asked()

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/completions", lose_the_answer, times=1)
    expect(page.ask("yes")).to_contain_text("may have been made")
    page.reload()
    expect(page.settled()).to_contain_text("may have been made")
    expect(page.press("Try again")).to_contain_text("I did not send it again")
    assert len(ran) == 1


def test_a_write_that_failed_is_asked_for_anew_and_never_just_repeated(assisted):
    sent = []

    def lock_van(van_id: str):
        """Lock a van."""
        sent.append(van_id)
        raise httpx.ReadTimeout("slow")

    page = assisted(Toolkit([lock_van]), writes=True)
    page.ask("Lock van V-12")
    expect(page.ask("ok")).to_contain_text("Check before trying again")
    expect(page.press("Ask for it again").get_by_role("button", name="Confirm")).to_be_enabled()
    assert sent == ["V-12"]
