import re
import subprocess
import sys
from pathlib import Path

import pytest

from sponda.models import ScriptedModel

PAGE = Path(__file__).parents[2] / "docs" / "langchain.md"


def test_without_the_extra_the_import_says_what_to_install():
    code = "import sys; sys.modules['langchain'] = None; import sponda.langchain"
    assert "sponda[langchain]" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr


def test_the_examples_run_and_print_what_the_page_says(capsys, monkeypatch):
    pytest.importorskip("langchain", reason="needs the langchain extra")
    script = [{"name": "book_service", "arguments": {}}, {"name": "answer", "arguments": {}}]
    monkeypatch.setattr("sponda.langchain.chat.load_model", lambda *_, **__: ScriptedModel(script))
    code = "\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL))
    exec(compile(code, PAGE.name, "exec"), {"__name__": "example"})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^#> (.*)", code, re.MULTILINE)
