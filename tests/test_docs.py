import re
from pathlib import Path

from sponda.tools.settings import CatalogueSettings, FieldSettings, ToolSettings

PAGE = Path(__file__).parents[1] / "docs" / "toolkits.md"


def test_the_toolkit_examples_run_and_print_what_the_page_says(capsys):
    code = "\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL))
    exec(compile(code, PAGE.name, "exec"), {"__name__": "toolkits"})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^#> (.*)", code, re.MULTILINE)


def test_every_setting_is_documented():
    page = PAGE.read_text(encoding="utf-8")
    names = [name for each in (ToolSettings, FieldSettings, CatalogueSettings) for name in each.model_fields]
    assert [name for name in names if f"`{name}`" not in page] == []
