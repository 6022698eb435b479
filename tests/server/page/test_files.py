import json
import re
from pathlib import Path

import pytest

from sponda.lang import LANGUAGES
from sponda.server import page
from sponda.server.access import Access

STATIC = Path(page.__file__).with_name("static")


def test_every_file_is_served_without_a_key_and_confined_to_its_own_server(served):
    http = served(access=Access("a-long-enough-key")).http
    for path in ["/", *(f"/static/{file.name}" for file in STATIC.iterdir() if file.name != "index.html")]:
        response = http.get(path)
        policy = response.headers["Content-Security-Policy"]
        assert (response.status_code, policy.split("; ")[0], "unsafe" in policy) == (200, "default-src 'none'", False)


def test_a_browser_keeps_a_file_until_it_changes(served):
    http = served().http
    tags = [http.get("/static/main.js").headers["ETag"], '"older"']
    assert [http.get("/static/main.js", headers={"If-None-Match": tag}).status_code for tag in tags] == [304, 200]


@pytest.mark.parametrize("path", ["/static/", "/static/missing.js", "/static/%2e%2e/page.py"])
def test_nothing_else_is_served(served, path):
    assert served().http.get(path).status_code == 404


def test_every_language_has_every_text_with_the_same_blanks():
    texts = json.loads((STATIC / "texts.json").read_text(encoding="utf-8"))
    blanks = {lang: {key: set(re.findall(r"\{\w+\}", text)) for key, text in texts[lang].items()} for lang in LANGUAGES}
    assert blanks == dict.fromkeys(LANGUAGES, blanks["en"])
