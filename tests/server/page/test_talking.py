import os
import subprocess
import sys

from playwright.sync_api import expect

from sponda.models import Reply
from sponda.server.access import Access

MARKUP = '<img src="x"><b>bold</b> [link](/x)'


def test_a_follow_up_carries_the_conversation_until_a_new_one_starts(served, visit):
    server = served(["One.", "Two.", "Three."])
    page = visit(server.url)
    assert [page.ask(text).inner_text() for text in ("a", "b")] == ["One.", "Two."]
    page.button("New conversation").click()
    expect(page.get_by_text("talking to the model alone")).to_be_visible()
    page.ask("c")
    sent = [[each.content for each in request.messages if each.role != "system"] for request in server.model.requests]
    assert sent == [["a"], ["a", "One.", "b"], ["c"]]
    assert page.get_by_role("status").text_content() == "Three."


def test_text_shows_as_it_comes_and_stop_ends_the_generation(served, held, visit, until):
    page = visit(served(held).url)
    page.send("Già qui")
    expect(page.locator(".answer")).to_have_text("Già qui")
    page.button("Stop").click()
    expect(page.settled()).to_contain_text("Già quiStopped.")
    expect(page.locator("#question")).to_be_focused()
    until(lambda: held.stopped)


def test_code_is_set_apart_and_a_cut_answer_says_so(served, visit):
    answer = visit(served([Reply("Use **this**:\n```sh\nls <a>\n```\nthen", cut_off=True)]).url).ask("How?")
    assert answer.locator("strong, pre").all_inner_texts() == ["this", "ls <a>"]
    expect(answer).to_contain_text("cut short")


def test_the_language_follows_the_browser_until_it_is_switched(served, fixed, visit, completion):
    assistant = fixed(completion("Ok"))
    assistant.about = lambda: {"name": "Plant", "examples": ["Chi è di turno?", "Who is on duty?"], "writes": False}
    page = visit(served((), assistant).url, locale="it-CH")
    expect(page.locator("#examples button")).to_have_text(["Chi è di turno?"])
    page.button("Chi è di turno?").click()
    expect(page.locator("summary")).to_have_text("Come ci sono arrivato")
    page.get_by_label("Lingua").select_option("en")
    expect(page.locator("summary")).to_have_text("How I got this")
    page.reload()
    expect(page.locator("#examples button")).to_have_text(["Who is on duty?"])
    assert page.locator("html").get_attribute("lang") == "en"


def test_markup_stays_text_everywhere(served, fixed, visit, completion):
    section = {"columns": [MARKUP], "rows": [[MARKUP]], "notes": [MARKUP]}
    page = visit(served((), fixed(completion(MARKUP, "en", section, choices=[MARKUP]), [MARKUP])).url)
    page.ask(MARKUP)
    assert page.locator("main").text_content().count(MARKUP) == 9
    assert page.locator("main img, main a").count() == 0


def test_a_choice_is_sent_by_keyboard_and_offered_only_once(served, fixed, visit, completion):
    assistant = fixed(completion("Which?", choices=["North", "South"]))
    page = visit(served((), assistant).url)
    page.ask("Status")
    for key in ("Shift+Tab", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    page.settled()
    assert assistant.requests[-1].messages[-1].content == "South"
    assert [each.is_enabled() for each in page.button("North").all()] == [False, True]


def test_the_key_is_asked_for_until_it_is_right_and_kept_for_the_tab(served, visit):
    page = visit(served(["In."], access=Access("the-right-key")).url)
    for reason, key in (("Ask whoever", "wrong"), ("not accepted", " the-right-key ")):
        expect(page.get_by_role("dialog")).to_contain_text(reason)
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
    expect(page.locator("#scope")).not_to_be_empty()
    page.reload()
    expect(page.locator("#scope")).not_to_be_empty()
    expect(page.ask("Hello")).to_have_text("In.")


def test_a_cancelled_key_can_be_given_later(served, visit):
    page = visit(served(access=Access("the-right-key")).url)
    page.button("Cancel").click()
    page.button("Try again").click()
    expect(page.get_by_role("dialog")).to_be_visible()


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
            expect(page.ask("Quante volte è partita la pompa 3 ieri?")).to_contain_text("4 avvii")
            expect(page.locator(".plot .line")).to_be_visible()
            page.get_by_text("How I got this").click()
            expect(page.locator(".trace pre").last).to_contain_text("DIG-PMP-003")
            page.button("Change “Pompa 3”").click()
            expect(page.press("Pompa 2")).to_contain_text("Pompa 2, 24/02/2026: 5 avvii.")
            page.button("Change “24/02/2026”").last.click()
            expect(page.press("la settimana scorsa")).to_contain_text("Pompa 2, 16/02/2026 – 22/02/2026: 45 avvii.")
        finally:
            server.kill()
