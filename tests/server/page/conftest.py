"""The chat page in Chromium, against a real server."""

import csv
import io
import shutil
from contextlib import ExitStack
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

from sponda import Toolkit
from sponda.server.assistant import Assistant
from sponda.server.protocol import Completion

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

expect.set_options(timeout=180_000)


class Tab:
    """A Playwright page, and what a user does on ours."""

    def __init__(self, page):
        self.page = page

    def __getattr__(self, name):
        return getattr(self.page, name)

    def button(self, name):
        return self.get_by_role("button", name=name, exact=True)

    def send(self, text):
        self.locator("#question").fill(text)
        self.keyboard.press("Enter")

    def settled(self):
        expect(self.locator("#send")).to_be_visible()
        return self.locator(".answer").last

    def ask(self, text):
        self.send(text)
        return self.settled()

    def press(self, name):
        self.button(name).last.click()
        return self.settled()

    def reload(self):
        self.page.reload()
        expect(self.locator("#scope")).not_to_be_empty()

    def download(self, label="Download CSV"):
        with self.expect_download() as download:
            self.button(label).last.click()
        return download.value

    def downloaded(self):
        return list(csv.reader(io.StringIO(self.download().path().read_text(encoding="utf-8-sig"))))


# Not for the session: Playwright keeps an event loop running in this thread, and `asyncio.run` would fail.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, served):
    """Opens the page. A script error, a breach of the policy or a request to another server fails the test."""
    faults = []
    with ExitStack() as stack:

        def visit(url, script="", beside=None, **options):
            settings = {"locale": "en-GB", "timezone_id": "Asia/Tokyo"} | options
            context = beside.context if beside else stack.enter_context(browser.new_context(**settings))
            page = context.new_page()
            page.set_default_timeout(180_000)
            page.add_init_script(script or ";")
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
            page.on("request", lambda request: url in request.url or faults.append(request.url))
            page.goto(url)
            expect(page.locator("#send")).not_to_be_empty()
            return Tab(page)

        yield visit
    assert faults == []


@pytest.fixture
def completion():
    """An answer as the assistant gives it. The section's `table` is `(columns, rows)`, or has a total too."""

    def make(text, lang="en", section=None, **extra):
        empty = {"headline": text, "text": text, "columns": [], "rows": [], "notes": [], "series": [], "charts": []}
        columns, rows, *total = (section or {}).get("table", ([], []))
        table = {"labels": columns, "units": [], "listed": [*range(len(columns))], "rows": rows, "texts": []}
        sections = [empty | section | {"table": table | {"total": max([len(rows), *total])}}] if section else []
        events = [{"stage": "", "text": text}]
        trace = {"intent": text, "path": "direct", "calls": [text], "seconds": 0.1, "events": events}
        usual = {"lang": lang, "sections": sections, "parts": [], "choices": [], "approval": None, "trace": trace}
        return Completion(text, extra=usual | extra)

    return make


@pytest.fixture
def shown(served, fixed, visit, completion):
    """The page, once it shows an answer of one section."""

    def show(lang="en", options=None, **section):
        page = visit(served((), fixed(completion("Result", lang, section))).url, **options or {})
        page.ask("Show it")
        return page

    return show


@pytest.fixture
def hourly():
    def series(values):
        times = (datetime(2026, 2, 24) + timedelta(hours=at) for at in range(len(values)))
        return [[time.isoformat(), value] for time, value in zip(times, values, strict=True) if value is not None]

    return series


@pytest.fixture
def assisted(served, visit, now):
    """The page of a real assistant."""

    def show(toolkit, script=(), options=None, **settings):
        server = served(script, lambda model: Assistant(toolkit, model, **{"now": now} | settings))
        return visit(server.url, **options or {})

    return show


@pytest.fixture
def parcels():
    """400 parcels, from a service that is down while `parcels.faults` holds an error."""

    def list_parcels():
        """List the parcels."""
        if kit.faults:
            raise kit.faults[0]
        return [
            {"id": at, "city": ("Rome", "Turin", "Forlì", "Rome")[at % 4], "state": "AB"[at % 5 == 0], "weight": at}
            for at in range(1, 401)
        ]

    kit = Toolkit()
    kit.add(list_parcels, noun={"en": ("parcel", "parcels")}, codes={"state": {"A": "open", "B": "closed"}})
    kit.faults = []
    return kit
