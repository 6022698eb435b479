"""The manual's examples run, its links lead somewhere, and its reference is current. Run this file to rewrite that."""

import re
import tomllib
from datetime import datetime
from pathlib import Path

import pytest
import typer

from sponda import Agent, demo
from sponda.cli.commands import app
from sponda.models import ScriptedModel
from sponda.tools.settings import CatalogueSettings, FieldSettings, ToolSettings

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
GENERATED = re.compile(r"(?<=test_docs\.py`\. -->\n).*(?=<!-- End of the generated part)", re.DOTALL)
# These need a server or an extra, so their tests stand beside that code.
RUN_ELSEWHERE = {"serving.md": "server/test_proxy.py", "langchain.md": "langchain/test_extra.py"}
CLI = typer.main.get_command(app)


def text(name):
    return PAGES[name].read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", text(name), re.DOTALL)


def options(command):
    return [each for each in command.params if each.opts[0].startswith("-")]


def reference():
    lines = ["", "## Commands", "", "| Command | Does |", "| --- | --- |"]
    lines += [f"| `sponda {each.opts[0]}` | {each.help} |" for each in options(CLI)]
    takers = {}
    for name, command in CLI.commands.items():
        arguments = [each for each in command.params if each not in options(command)]
        usage = " ".join(["sponda", name, *(each.metavar for each in arguments)])
        meanings = "".join(f" `{each.metavar.strip('[]')}`: {each.help}" for each in arguments)
        lines.append(f"| `{usage}` | {command.help}{meanings} |")
        for each in options(command):
            takers.setdefault(described(each), []).append(name)
    lines += ["", "## Flags", "", "| Flag | Commands | Meaning |", "| --- | --- | --- |"]
    for (flag, meaning), names in sorted(takers.items(), key=lambda item: -len(item[1])):
        others = [name for name in CLI.commands if name not in names]
        which = f"all but {', '.join(others)}" if len(others) < len(names) else ", ".join(names)
        lines.append(f"| {flag} | {which} | {meaning} |")
    return "\n".join([*lines, "", ""])


def described(option):
    flag = ", ".join(f"`{name} {option.metavar or ''}".strip() + "`" for name in option.opts + option.secondary_opts)
    notes = (
        option.help,
        option.required and "Required.",
        option.default and f"By default {option.default}.",
        option.envvar and f"Also `${option.envvar}`.",
    )
    return flag, " ".join(filter(None, notes))


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "python") and name not in RUN_ELSEWHERE])
def test_the_python_examples_run_and_print_what_the_page_says(name, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(blocks(name, "python"))
    exec(compile(code, name, "exec"), {"__name__": "example"})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^#> (.*)", code, re.MULTILINE)


@pytest.mark.parametrize(("name", "test"), RUN_ELSEWHERE.items())
def test_the_other_examples_have_a_test_of_their_own(name, test):
    assert f'"{name}"' in (ROOT / "tests" / test).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["README.md", "start.md", "it.md"])
def test_the_demo_gives_the_exchange_shown_without_a_model(name):
    now = datetime.fromisoformat(re.search(r"--now (\S+)", text(name))[1])
    chat = Agent(demo.toolkit(now=now), ScriptedModel([]), now=now).conversation()
    [shown] = blocks(name, "chat")
    assert "".join(f"> {line}\n{chat.ask(line)}\n" for line in re.findall(r"^> (.*)", shown, re.MULTILINE)) == shown


def test_the_reference_of_commands_and_flags_is_current():
    assert GENERATED.search(text("cli.md"))[0] == reference(), "Run: python tests/test_docs.py"


@pytest.mark.parametrize(
    ("command", "name"), [("serve", "serving.md"), ("eval", "your-api.md"), ("explore", "your-api.md")]
)
def test_a_command_with_a_page_has_its_own_flags_there(command, name):
    own = {each.opts[0] for each in options(CLI.commands[command])} - {
        each.opts[0] for each in CLI.commands["ask"].params
    }
    assert {flag for flag in own if f"`{flag}" not in text(name)} == set()


@pytest.mark.parametrize("name", PAGES)
def test_the_commands_shown_exist_and_take_their_flags(name):
    shown = re.findall(r"(?:^ *|`|/bin/|\| )sponda ([^`\n#]+)", text(name).replace("\\\n", ""), re.MULTILINE)
    for first, *rest in (re.sub(r'".*?"', "", line).split() for line in shown):
        command = CLI if first.startswith("-") else CLI.commands[first]
        known = {"--help", *(flag for each in command.params for flag in each.opts + each.secondary_opts)}
        assert {word for word in (first, *rest) if word.startswith("--")} <= known


@pytest.mark.parametrize("page", [*PAGES.values(), ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [name for name in PAGES if f"](docs/{name}) |" not in text("README.md")] == ["README.md"]


def test_ci_runs_the_test_command_of_the_readme_with_every_extra():
    [command] = [block.strip() for block in blocks("README.md", "sh") if "pytest" in block]
    assert f"\n{command} " in (ROOT / ".ci" / "run").read_text(encoding="utf-8")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert f"[{','.join(sorted(project['optional-dependencies']))}]" in command


def test_every_setting_is_documented():
    names = [name for each in (ToolSettings, FieldSettings, CatalogueSettings) for name in each.model_fields]
    assert [name for name in names if f"`{name}`" not in text("toolkits.md")] == []


def test_every_public_name_is_documented():
    pinned = (ROOT / "tests" / "public.txt").read_text(encoding="utf-8").partition("# commands")[0]
    names = set(re.findall(r"^(?:async )?(?:\w+\.)?(\w+)", pinned, re.MULTILINE))
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", "".join(map(text, PAGES)), re.DOTALL))
    assert names - set(re.findall(r"\w+", code)) == set()


def test_every_environment_variable_is_documented():
    source = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "src").rglob("*.py"))
    assert set(re.findall(r"SPONDA_[A-Z_]+", source)) == set(re.findall(r"SPONDA_[A-Z_]+", text("cli.md")))


if __name__ == "__main__":
    PAGES["cli.md"].write_text(GENERATED.sub(lambda _: reference(), text("cli.md")), encoding="utf-8")
