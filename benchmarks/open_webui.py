"""The real Open WebUI in front of Sponda, driven in Chromium. Only the URL of its OpenAI connection is set.

    python -m venv /tmp/webui && /tmp/webui/bin/pip install open-webui
    python benchmarks/open_webui.py /tmp/webui/bin/open-webui

Both servers listen on loopback, and nothing is downloaded. The model has no script, so any use of it fails a check.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from playwright.sync_api import Locator, Page, expect, sync_playwright
from prometheus_client.parser import text_string_to_metric_families

from sponda import Toolkit
from sponda.models import ScriptedModel
from sponda.server.app import create_app
from sponda.server.assistant import Assistant
from sponda.server.listening import listen, server_for, url_of

MARKED = ["a*b*c", "__init__", "<b>bold</b>", "![x](y)", "~~old~~", "$5 or $6", "`tick`", "[1] A&amp;B", "C:\\temp\\*"]
FUEL, PARCELS, LOCK = "What is the fuel level of Red Ducato?", "List the parcels", "Lock Blue Transit"
OFFLINE = {
    "OFFLINE_MODE": "true",
    "HF_HUB_OFFLINE": "1",
    "ENABLE_OLLAMA_API": "false",
    "ENABLE_VERSION_UPDATE_CHECK": "false",
    "RAG_EMBEDDING_ENGINE": "openai",
    "BYPASS_EMBEDDING_AND_RETRIEVAL": "true",
    "ANONYMIZED_TELEMETRY": "false",
    "WEBUI_AUTH": "false",
    "ENABLE_AUTOCOMPLETE_GENERATION": "true",
}
Check = tuple[str, bool]


def depot(ran: list[str]) -> Toolkit:
    def get_fuel(van: str):
        """Current fuel level of a van."""
        ran.append(f"fuel {van}")
        return {"litres": 41.5 if van == "V-2" else 12}

    def list_parcels():
        """List the parcels in the depot."""
        ran.append("parcels")
        return [{"parcel": f"P-{at}", "label": label} for at, label in enumerate(MARKED)]

    def lock_van(van: str):
        """Lock the doors of a van."""
        ran.append(f"lock {van}")
        return {"doors": "locked"}

    kit = Toolkit()
    kit.add(get_fuel, examples=[FUEL, "How much fuel has Blue Transit left?"])
    kit.add(list_parcels, examples=[PARCELS, "How many parcels are there?"])
    kit.add(lock_van, writes=True, examples=[LOCK])
    kit.catalogue("van", [{"code": "V-1", "name": "Blue Transit"}, {"code": "V-2", "name": "Red Ducato"}])
    return kit


@contextmanager
def sponda(ran: list[str], model: ScriptedModel, folder: Path) -> Iterator[str]:
    log = folder / "writes.jsonl"
    server = server_for(create_app(model, lambda queued: Assistant(depot(ran), queued, writes=True, write_log=log)))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield url_of(listener)
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def open_webui(command: str, backend: str, folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    ours = dict.fromkeys(("OPENAI_API_BASE_URL", "RAG_OPENAI_API_BASE_URL"), f"{backend}/v1")
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "DATA_DIR": str(folder)} | OFFLINE | ours
    arguments, url = [command, "serve", "--host", "127.0.0.1", "--port", str(port)], f"http://127.0.0.1:{port}"
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(arguments, env=environment, cwd=folder, stdout=log, stderr=log) as process,
    ):
        try:
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    httpx.get(f"{url}/health", trust_env=False)
                    break
                time.sleep(1)
            else:
                raise SystemExit(f"Open WebUI did not start:\n{(folder / 'log').read_text()[-2000:]}")
            yield url
        finally:
            process.terminate()


def send(page: Page, text: str) -> Locator:
    """The answer, once it has ended."""
    last = page.locator('[id^="message-"]:has(#response-content-container)').last
    before = last.get_attribute("id") if last.count() else ""
    page.locator("#chat-input").fill(text)
    page.keyboard.press("Enter")
    expect(last).not_to_have_id(before or "none")
    last.locator(".copy-response-button").wait_for(state="attached")
    return last.locator("#response-content-container")


def in_the_browser(page: Page, ran: list[str]) -> Iterator[Check]:
    page.get_by_role("button", name="Okay, Let's Go!").click()
    answer = send(page, FUEL).inner_text()
    yield "the default model answers from the toolkit", "41.5" in answer
    page.wait_for_function("start => document.title.startsWith(start)", arg=FUEL[:20])
    yield "the chat is named after its question", "?" not in page.title()
    suggestion = page.get_by_text("How much fuel has Blue Transit left?").first
    suggestion.wait_for()
    yield "follow-ups are the toolkit's examples", suggestion.is_visible()
    yield "a follow-up question is understood", "12" in send(page, "and Blue Transit?").inner_text()
    yield "title, tags and follow-ups called no tool", ran == ["fuel V-2", "fuel V-1"]
    listed = send(page, PARCELS)
    rows = listed.locator("li").all_inner_texts()
    yield "values with markup are shown as they are", all(any(each in row for row in rows) for each in MARKED)
    yield "each row is one item of a list", len(rows) == len(MARKED)
    asking = send(page, LOCK).inner_text()
    yield "a write is shown, without its token", "Blue Transit" in asking and "approval:" not in asking
    yield "a no refuses it", "not" in send(page, "no").inner_text()
    send(page, LOCK)
    page.reload()
    page.get_by_text("Reply yes or no").last.wait_for()
    yield "nothing is written before a yes", "lock V-1" not in ran
    send(page, "yes")
    yield "a yes, after a reload, runs the write once", ran.count("lock V-1") == 1


def through_its_api(http: httpx.Client, ran: list[str]) -> Iterator[Check]:
    """The prompts that a plain chat does not set off."""

    def reply(path: str, **fields: object) -> str:
        sent = {"model": "sponda-assistant", "messages": [{"role": "user", "content": FUEL}]} | fields
        return http.post(path, json=sent).raise_for_status().json()["choices"][0]["message"]["content"]

    ran.clear()
    for task, key, fields in (
        ("title", "title", {}),
        ("tags", "tags", {}),
        ("follow_up", "follow_ups", {}),
        ("queries", "queries", {"type": "retrieval"}),
        ("image_prompt", "prompt", {}),
        ("auto", "text", {"type": "search query", "prompt": "Lock Blue"}),
    ):
        yield (
            f"{task}: JSON with `{key}`",
            list(json.loads(reply(f"/api/v1/tasks/{task}/completions", **fields))) == [key],
        )
    yield "emoji: one character", len(reply("/api/v1/tasks/emoji/completions", prompt=FUEL)) == 1
    yield "none of those called a tool", not ran
    note = {"type": "text", "name": "note.txt", "content": f"{PARCELS}. " * 400}
    answer = reply("/api/chat/completions", files=[note])
    yield "with a document, only the question is acted on", "attached files" in answer and ran == ["fuel V-2"]
    code = "class Tools:\n    def clock(self) -> str:\n        '''The time.'''\n        return 'noon'\n"
    http.post("/api/v1/tools/create", json={"id": "clock", "name": "Clock", "content": code, "meta": {}})
    ran.clear()
    older = {"params": {"function_calling": "legacy"}, "features": {"code_interpreter": True}}
    answer = reply("/api/chat/completions", tool_ids=["clock"], **older)
    yield "its own choice of tools, by prompt, calls none of ours", "41.5" in answer and ran == ["fuel V-2"]


def checks(url: str, ran: list[str], screenshot: Path | None) -> Iterator[Check]:
    expect.set_options(timeout=60_000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page = browser.new_page(viewport={"width": 1100, "height": 1700}, reduced_motion="reduce")
        page.set_default_timeout(60_000)
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(url)
        try:
            yield from in_the_browser(page, ran)
        finally:
            if screenshot:
                page.screenshot(path=screenshot)
        key = {"Authorization": f"Bearer {page.evaluate('localStorage.token')}"}
    with httpx.Client(base_url=url, headers=key, timeout=120, trust_env=False) as http:
        print("Open WebUI", http.get("/api/version").json()["version"])
        yield from through_its_api(http, ran)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", help="the path of `open-webui`")
    parser.add_argument("--screenshot", type=Path, help="where to save a picture of the chat")
    options, ran, model, passed = parser.parse_args(), [], ScriptedModel(), []
    with (
        tempfile.TemporaryDirectory() as folder,
        sponda(ran, model, Path(folder)) as backend,
        open_webui(options.command, backend, Path(folder)) as url,
    ):
        for name, holds in checks(url, ran, options.screenshot):
            print("ok    " if holds else "FAILED", name, flush=True)
            passed.append(holds)
        for family in text_string_to_metric_families(httpx.get(f"{backend}/metrics", trust_env=False).text):
            for each in (
                each for each in family.samples if each.name.endswith(("request_seconds_sum", "requests_total"))
            ):
                print(each.name, *each.labels.values(), f"{each.value:.3g}")
    print(f"{sum(passed)} of {len(passed)} checks hold; the model was asked {len(model.requests)} times")
    sys.exit(not all(passed) or bool(model.requests))


if __name__ == "__main__":
    main()
