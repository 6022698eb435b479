"""The chat page in Chromium, against a real server."""

import csv
import io
import os
import shutil
import subprocess
import sys
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

from sponda.models import Reply
from sponda.server.access import Access
from sponda.server.assistant import Assistant
from sponda.server.protocol import ApiError, Completion

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MARKUP = '<img src="x"><b>bold</b> [link](/x)'

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")
expect.set_options(timeout=180_000)


# Not for the session: Playwright keeps an event loop running in this thread, and `asyncio.run` would fail.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens the page. A script error, a breach of the policy or a request to another server fails the test."""
    faults, pages = [], []

    def visit(url, **options):
        pages.append(page := browser.new_page(**{"locale": "en-GB", "timezone_id": "Asia/Tokyo"} | options))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        page.on("request", lambda request: url in request.url or faults.append(request.url))
        page.goto(url)
        expect(page.locator("#send")).not_to_be_empty()
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def shown(served, fixed, visit):
    """The page, once it shows an answer of one section."""

    def show(lang="en", options=None, **section):
        page = visit(served((), fixed(completion("Result", lang, section))).url, **options or {})
        ask(page, "Show it")
        return page

    return show


def completion(text, lang="en", section=None, **extra):
    empty = {"headline": text, "text": text, "columns": [], "rows": [], "notes": [], "series": []}
    sections = [empty | {"table": source([], [])} | section] if section else []
    trace = {"intent": text, "path": "direct", "calls": [text], "seconds": 0.1, "events": [{"stage": "", "text": text}]}
    usual = {"lang": lang, "failed": False, "sections": sections, "choices": [], "approval": None, "trace": trace}
    return Completion(text, extra=usual | extra)


def source(columns, rows, total=None):
    return {"columns": columns, "rows": rows, "total": total or len(rows)}


def hourly(values):
    start = datetime(2026, 2, 24)
    return [[(start + timedelta(hours=at)).isoformat(), value] for at, value in enumerate(values) if value is not None]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def send(page, text):
    page.locator("#question").fill(text)
    page.keyboard.press("Enter")


def ask(page, text):
    send(page, text)
    return settled(page)


def settled(page):
    expect(page.locator("#send")).to_be_visible()
    return page.locator(".answer").last


def downloaded(page, label="Download CSV"):
    with page.expect_download() as download:
        button(page, label).click()
    return download.value.path().read_bytes()


def test_a_follow_up_carries_the_conversation_until_a_new_one_starts(served, visit):
    server = served(["One.", "Two.", "Three."])
    page = visit(server.url)
    assert [ask(page, text).inner_text() for text in ("a", "b")] == ["One.", "Two."]
    button(page, "New conversation").click()
    expect(page.get_by_text("talking to the model alone")).to_be_visible()
    ask(page, "c")
    sent = [[each.content for each in request.messages if each.role != "system"] for request in server.model.requests]
    assert sent == [["a"], ["a", "One.", "b"], ["c"]]
    assert page.get_by_role("status").text_content() == "Three."


def test_text_shows_as_it_comes_and_stop_ends_the_generation(served, held, visit, until):
    page = visit(served(held).url)
    send(page, "Già qui")
    expect(page.locator(".answer")).to_have_text("Già qui")
    button(page, "Stop").click()
    expect(settled(page)).to_contain_text("Già quiStopped.")
    expect(page.locator("#question")).to_be_focused()
    until(lambda: held.stopped)


def test_code_is_set_apart_and_a_cut_answer_says_so(served, visit):
    answer = ask(visit(served([Reply("Use **this**:\n```sh\nls <a>\n```\nthen", cut_off=True)]).url), "How?")
    assert answer.locator("strong, pre").all_inner_texts() == ["this", "ls <a>"]
    expect(answer).to_contain_text("cut short")


def test_the_language_follows_the_browser_until_it_is_switched(served, fixed, visit):
    assistant = fixed(completion("Ok"))
    assistant.about = lambda: {"name": "Plant", "examples": ["Chi è di turno?", "Who is on duty?"], "writes": False}
    page = visit(served((), assistant).url, locale="it-CH")
    expect(page.locator("#examples button")).to_have_text(["Chi è di turno?"])
    button(page, "Chi è di turno?").click()
    expect(page.locator("summary")).to_have_text("Come ci sono arrivato")
    page.get_by_label("Lingua").select_option("en")
    expect(page.locator("summary")).to_have_text("How I got this")
    page.reload()
    expect(page.locator("#examples button")).to_have_text(["Who is on duty?"])
    assert page.locator("html").get_attribute("lang") == "en"


def test_markup_stays_text_everywhere(served, fixed, visit):
    section = {"columns": [MARKUP], "rows": [[MARKUP]], "notes": [MARKUP]}
    page = visit(served((), fixed(completion(MARKUP, "en", section, choices=[MARKUP]), [MARKUP])).url)
    ask(page, MARKUP)
    assert page.locator("main").text_content().count(MARKUP) == 9
    assert page.locator("main img, main a").count() == 0


def test_a_choice_is_sent_by_keyboard_and_offered_only_once(served, fixed, visit):
    assistant = fixed(completion("Which?", choices=["North", "South"]))
    page = visit(served((), assistant).url)
    ask(page, "Status")
    for key in ("Shift+Tab", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    settled(page)
    assert assistant.requests[-1].messages[-1].content == "South"
    assert [each.is_enabled() for each in button(page, "North").all()] == [False, True]


@pytest.mark.parametrize(("verdict", "runs"), [("Confirm", 1), ("Do not do it", 0)])
def test_a_write_runs_only_when_confirmed_and_its_token_is_never_shown(served, visit, fleet, ran, now, verdict, runs):
    call = {"name": "book_service", "arguments": {"van": "V-1", "day": "2025-03-13"}}
    page = visit(served([call] * 2, lambda model: Assistant(fleet, model, writes=True, now=now)).url)
    answer = ask(page, "Book Blue Transit into the garage tomorrow")
    assert (ran, answer.inner_text().count("book_service")) == ([], 1)
    button(page, verdict).click()
    settled(page)
    expect(button(page, "Confirm")).to_be_disabled()
    assert (len(ran), "[approval" in page.content()) == (runs, False)


@pytest.mark.parametrize(
    ("lang", "ascending"),
    [
        ("it", ["-3,5 bar", "2,25 bar", "2,5 bar", "10 bar"]),
        ("it", ["31/12/2025 23:00", "02/01/2026", "02/01/2026 08:15", "01/02/2026"]),
        ("en", ["31 December 2025 23:00", "9 February 2026", "10 February 2026 08:15", "1 April 2026"]),
        ("en", ["2026-01-01T10:00:00+02:00", "2026-01-01T09:00:00Z", "2026-01-02", "2026-02-01"]),
        ("en", ["filter", "Pump 2", "pump 3", "Pump 10"]),
    ],
)
def test_a_column_sorts_by_what_it_holds_with_empty_cells_last(shown, lang, ascending):
    page = shown(lang, columns=["x"], rows=[[""], *([ascending[at]] for at in (2, 0, 3, 1))])
    for order, cells in (("ascending", ascending), ("descending", ascending[::-1])):
        button(page, "x").click()
        assert page.locator("td").all_inner_texts() == [*(cell.replace("01T", "01 ") for cell in cells), ""]
        assert page.locator("th").get_attribute("aria-sort") == order


def test_a_large_table_is_shown_by_the_page_but_sorted_and_saved_whole(shown):
    page = shown(table=source(["n"], [[n] for n in range(10_000)], total=12_000))
    page.get_by_text("Source data (10000)").click()
    button(page, "n").dblclick()
    button(page, "Next").click()
    assert page.locator("td").all_inner_texts() == [str(n) for n in range(9974, 9949, -1)]
    expect(page.get_by_text("Only the first 10000 of 12000 rows")).to_be_visible()
    assert len(downloaded(page).splitlines()) == 10_001


@pytest.mark.parametrize(
    ("locale", "label", "separator", "number"),
    [("en", "Download CSV", ",", "-1.5"), ("it", "Scarica CSV", ";", "-1,5")],
)
def test_the_csv_suits_the_locale_and_holds_no_formula(shown, locale, label, separator, number):
    formulas = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", " =1+1", "a,=1+1", "a;=1+1", "a\n=1+1"]
    rows = [[-1.5, 'più; "a", b\nc'], [None, "2026-02-24T08:00:00"], *([0, text] for text in formulas)]
    data = downloaded(shown(options={"locale": locale}, table=source(["=n", "text"], rows)), label)
    read = {each: list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=each)) for each in ",;"}
    assert data.startswith(b"\xef\xbb\xbf")
    assert read[separator][:3] == [["'=n", "text"], [number, 'più; "a", b\nc'], ["", "2026-02-24 08:00:00"]]
    assert [row[1].replace("'", "") for row in read[separator][3:]] == formulas
    cells = [cell.lstrip() for table in read.values() for row in table[3:] for cell in row]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []


@pytest.mark.parametrize(
    ("values", "strokes"),
    [([2, 3.5, 3, None, 4, 5], "MLLML"), ([0, 1, None, None, 1, 0], "MHVMHV"), ([7, 7], "ML")],
)
def test_a_plot_leaves_gaps_and_steps_between_on_and_off(shown, values, strokes):
    line = shown(series=hourly(values)).locator(".plot .line").get_attribute("d")
    assert "".join(filter(str.isupper, line)) == strokes


def test_a_plot_is_read_by_keyboard_in_the_plants_own_time(shown):
    page = shown(series=hourly([2, 3.5, 3]))
    expect(page.locator(".plot .line")).to_be_attached()
    plot = page.get_by_role("group", name="Lowest 2, highest 3.5")
    plot.press("Home")
    plot.press("ArrowRight")
    expect(page.locator(".reading")).to_have_text("24 Feb 2026, 01:00 · 3.5")


def test_nothing_but_a_table_is_wider_than_a_phone(shown):
    wide = {"columns": list("abcdefgh"), "rows": [["x" * 200] * 8], "notes": ["y" * 200], "series": hourly([1, 2])}
    page = shown(options={"viewport": {"width": 320, "height": 600}}, **wide)
    assert [page.locator(tag).evaluate("node => node.scrollWidth") for tag in ("html", "main")] == [320, 320]


def test_the_key_is_asked_for_until_it_is_right_and_kept_for_the_tab(served, visit):
    page = visit(served(["In."], access=Access("the-right-key")).url)
    for reason, key in (("Ask whoever", "wrong"), ("not accepted", " the-right-key ")):
        expect(page.get_by_role("dialog")).to_contain_text(reason)
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
    expect(page.locator("#scope")).not_to_be_empty()
    page.reload()
    expect(page.locator("#scope")).not_to_be_empty()
    expect(ask(page, "Hello")).to_have_text("In.")


def test_a_cancelled_key_can_be_given_later(served, visit):
    page = visit(served(access=Access("the-right-key")).url)
    button(page, "Cancel").click()
    button(page, "Try again").click()
    expect(page.get_by_role("dialog")).to_be_visible()


@pytest.mark.parametrize(
    ("status", "pieces", "words"), [(429, [], "is busy"), (502, [], "could not answer"), (502, ["Ha"], "the cause")]
)
def test_an_error_is_explained_and_a_retry_sends_the_question_once(served, fixed, visit, status, pieces, words):
    assistant = fixed(ApiError("the cause", status=status), pieces)
    page = visit(served((), assistant).url)
    expect(ask(page, "Hello").get_by_role("alert")).to_contain_text(words)
    assistant.outcome, assistant.pieces = Completion("Fine."), []
    button(page, "Try again").click()
    expect(settled(page)).to_have_text("Fine.")
    assert [each.content for each in assistant.requests[-1].messages] == ["Hello"]


def test_a_lost_connection_is_not_taken_for_an_answer(served, visit):
    page = visit(served().url)
    half = 'data: {"choices": [{"delta": {"content": "Half"}}]}\n\n'
    page.route("**/completions", lambda route: route.fulfill(body=half))
    expect(ask(page, "Hello")).to_contain_text("lost before the answer was complete")
    page.route("**/completions", lambda route: route.abort())
    expect(ask(page, "Hello")).to_contain_text("cannot be reached")


def test_the_demo_answers_in_the_page(served, visit, tmp_path):
    flags = ["--toolkit", "demo", "--now", "2026-02-25T14:00", "--port", "0"]
    model = ["--model", "openai:unused", "--model-url", f"{served().url}/v1"]
    env = {name: value for name, value in os.environ.items() if name not in ("SPONDA_CONFIG", "SPONDA_SERVE_KEY")}
    command = [sys.executable, "-m", "sponda", "serve", *flags, *model]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=env | {"XDG_CONFIG_HOME": tmp_path}
    ) as server:
        try:
            page = visit(server.stdout.readline().strip())
            expect(ask(page, "Quante volte è partita la pompa 3 ieri?")).to_contain_text("4 avvii")
            expect(page.locator(".plot .line")).to_be_visible()
            page.get_by_text("How I got this").click()
            expect(page.locator(".trace pre").last).to_contain_text("DIG-PMP-003")
        finally:
            server.kill()
