import json

import pytest
from playwright.sync_api import expect

from sponda.server.access import Access

STORED = "sponda.conversation/"
FULL = "Storage.prototype.setItem = () => { throw new DOMException('full', 'QuotaExceededError') }"
OFF = """for (const name of ['localStorage', 'sessionStorage'])
    Object.defineProperty(window, name, { get() { throw new DOMException('off', 'SecurityError') } })"""


def stored(page):
    return page.evaluate("key => sessionStorage.getItem(key)", STORED)


def test_a_reload_keeps_the_conversation_until_it_is_cleared(assisted, parcels):
    page = assisted(parcels)
    before = page.ask("List the parcels in Turin").inner_text()
    page.reload()
    assert (page.settled().inner_text(), len(page.downloaded())) == (before, 101)
    expect(page.ask("How many of those are closed?")).to_contain_text("20 parcels")
    page.button("New conversation").click()
    page.reload()
    assert page.locator("article").count() == 0
    assert "Turin" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_new_tab_goes_on_from_the_last_conversation_and_can_clear_it(served, visit):
    server = served(["One.", "Two."])
    closed = visit(server.url)
    closed.ask("a")
    closed.close()
    page = visit(server.url, beside=closed)
    expect(page.get_by_text("from an earlier visit")).to_be_visible()
    page.ask("b")
    expect(page.locator("article")).to_have_text(["aOne.", "bTwo."])
    page.button("New conversation").click()
    assert visit(server.url, beside=page).locator("article").count() == 0


def test_the_next_shift_finds_nothing(served, visit):
    server = served(["One."])
    page = visit(server.url)
    page.ask("a")
    later = visit(server.url, "const now = Date.now(); Date.now = () => now + 13 * 3600_000", beside=page)
    assert (later.locator("article").count(), later.evaluate("localStorage.length")) == (0, 0)


def test_two_tabs_keep_their_own(served, visit):
    server = served(["One.", "Two.", "Three."])
    one = visit(server.url)
    one.ask("a")
    other = visit(server.url, beside=one)
    other.button("New conversation").click()
    other.ask("b")
    one.reload()
    expect(one.locator("article")).to_have_text(["aOne."])
    one.button("New conversation").click()
    other.ask("c")
    one.reload()
    other.reload()
    expect(other.locator("article")).to_have_text(["bTwo.", "cThree."])
    assert one.locator("article").count() == 0


@pytest.mark.parametrize("script", [FULL, OFF], ids=["full", "off"])
def test_without_a_store_nothing_on_screen_is_lost_and_the_key_is_asked_once(served, visit, script):
    page = visit(served(["One.", "Two."], access=Access("the-right-key")).url, script)
    page.get_by_label("API key").fill("the-right-key")
    page.keyboard.press("Enter")
    page.ask("a")
    page.get_by_label("Language").select_option("it")
    page.ask("b")
    expect(page.locator("article")).to_have_text(["aOne.", "bTwo."])
    expect(page.get_by_text("non può salvare questa conversazione")).to_be_visible()


def test_a_damaged_or_newer_store_does_not_break_the_page(served, visit):
    page = visit(served(["One."]).url)
    turn = {"text": "a", "label": "a", "reply": {"text": "b", "extra": {"sections": 7}}}
    shapes = [None, {"version": 2, "turns": []}, *({"version": 1, "turns": each} for each in (3, [None], [turn]))]
    for text in ['{"version":1,"tur', *map(json.dumps, shapes)]:
        page.evaluate("([key, text]) => sessionStorage.setItem(key, text)", [STORED, text])
        page.reload()
        expect(page.get_by_text("could not be read")).to_be_visible()
        assert page.locator("article").count() == 0
    expect(page.ask("a")).to_have_text("One.")


def test_behind_a_key_nothing_outlives_the_tab_and_the_key_is_kept_apart(served, visit):
    page = visit(served(["One."], access=Access("the-right-key")).url)
    page.get_by_label("API key").fill("the-right-key")
    page.keyboard.press("Enter")
    page.ask("a")
    assert "One." in stored(page) and "the-right-key" not in stored(page)
    assert page.evaluate("localStorage.length") == 0


def test_a_table_too_large_to_keep_comes_back_as_the_part_that_it_is(shown):
    rows = [[f"{at:0300}"] for at in range(9000)]
    page = shown(columns=["n"], rows=rows[:2], table=(["n"], rows))
    expect(page.get_by_text("Rows 1–25 of 9000")).to_be_visible()
    assert len(stored(page)) < 2_000_000
    page.reload()
    expect(page.get_by_text("Only the first 2 of 9000 rows were kept")).to_be_visible()


def test_the_oldest_turns_give_way_and_the_page_says_so(served, visit):
    page = visit(served(["Last."]).url)
    turns = [{"text": f"q{at}", "label": f"q{at}", "reply": {"text": "r"}} for at in range(100)]
    page.evaluate("([key, turns]) => sessionStorage.setItem(key, JSON.stringify({version: 1, turns}))", [STORED, turns])
    page.reload()
    page.ask("one more")
    page.reload()
    expect(page.get_by_text("The earliest messages were not kept")).to_be_attached()
    assert page.locator(".question").all_text_contents() == [*(f"q{at}" for at in range(1, 100)), "one more"]


def test_a_question_cut_short_by_a_reload_waits_for_a_retry(served, held, visit):
    page = visit(served(held).url)
    page.send("Hello")
    expect(page.locator(".answer")).to_have_text("Hello")
    page.reload()
    expect(page.settled()).to_contain_text("No answer arrived.")
    assert held.started == ["Hello"]
    held.released.set()
    expect(page.press("Try again")).to_have_text("Hello")
