import asyncio
import configparser
import json
import tomllib
from contextlib import suppress

import pytest
import tomlkit
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sponda import Agent, ToolError, Toolkit, Unsure
from sponda.models import ScriptedModel
from sponda.workspace import Workspace, editing
from sponda.workspace.editing.changes import Change, applied
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests import values
from sponda.workspace.editing.structure.sheet import Sheet
from sponda.workspace.folder import Folder

AREA = 'def area(w, h):\n    """In square metres."""\n    return w + h\n'
FILES = {
    "site.yaml": "web:\n  port: 80  # public\n  hosts:\n    - a.org\nstore:\n  port: 6379\n  mode: lazy\n  wait: 30\n",
    "tool.toml": '[queue]\nenabled = true\nlease = 120  # seconds\n\n[build]\nversion = "1.2.3"\ntags = ["x", "y"]\n',
    "ui.json": '{\n\t"night_mode": false,\n\t"deps": {"left": "^1.0.0"},\n\t"zoom": 1\n}\n',
    "jobs.ini": "[fetch]\nmaxretry = 2\nheap = 256m\nkeep = 1d\n\n[send]\nmaxretry = 4\nneeds =\n    six\n",
    ".env": "TRACE=yes\n# PROXY=none\nREGION=eu\n",
    ".gitignore": ".env\n",
    "requirements.txt": "flask==2.0\nflask-cors\n",
    "limits.py": 'PAGE_SIZE = 20\nKINDS = ["a"]\n',
    "shapes.py": f"{AREA}\n\ndef floor_area(w, h):\n    return area(w, h)  # the area\n",
    "tests/test_shapes.py": "from shapes import area, floor_area\n\n\ndef test_room():\n    assert area(2, 3) == 6\n",
    "plan.md": "# Plan\n\nOwner: Ada\n\n## Now\n\n- [ ] paint fence\n- [ ] mow lawn\n\n## Later\n\nSee floor_area.\n",
    "staff.csv": "name,desk\nAda,4\nBo,7\n",
}


class Project:
    def __init__(self, root):
        self.root, self.kit = root, Toolkit()
        for name, text in FILES.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text)
        editing.add(self.kit, Folder(root))

    def do(self, *requests):
        calls = []
        for request in requests:
            calls = [call] = self.kit.fillers["replace_text"](request, calls)
            asyncio.run(self.kit.tools[call.name].run(call.arguments))

    def changed(self):
        texts = {name: (self.root / name).read_text() for name in FILES}
        return {name: text for name, text in texts.items() if text != FILES[name]}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.parametrize(
    ("said", "name", "old", "new"),
    [
        ("make the web port 81 in site.yaml", "site.yaml", "80 ", "81 "),
        ("nel file site.yaml cambia la porta dello store da 6379 a 7000", "site.yaml", "6379", "7000"),
        ("switch lazy to eager in site.yaml, thanks", "site.yaml", "lazy", "eager"),
        ("set the store mode to off", "site.yaml", "lazy", '"off"'),
        (
            "set the store port to 1 and wait to 2 in site.yaml",
            "site.yaml",
            "6379\n  mode: lazy\n  wait: 30",
            "1\n  mode: lazy\n  wait: 2",
        ),
        ("set the web port to 1 in site.yaml but leave the store alone", "site.yaml", "80 ", "1 "),
        ("add b.org to the hosts in site.yaml", "site.yaml", "a.org\n", "a.org\n    - b.org\n"),
        ("add tls: true under web in site.yaml", "site.yaml", "a.org\n", "a.org\n  tls: true\n"),
        ("comment out wait in site.yaml", "site.yaml", "wait", "# wait"),
        ("turn the queue off", "tool.toml", "true", "false"),
        ("make the lease half an hour in tool.toml", "tool.toml", "120", "1800"),
        ("raise the lease by 1 minute", "tool.toml", "120", "180"),
        ("bump the minor version in tool.toml", "tool.toml", "1.2.3", "1.3.0"),
        ("drop x from the tags in tool.toml", "tool.toml", '"x", ', ""),
        ("rename lease to hold in tool.toml", "tool.toml", "lease", "hold"),
        ("attiva night mode", "ui.json", "false", "true"),
        ("remove zoom from ui.json", "ui.json", ',\n\t"zoom": 1', ""),
        ("upgrade left to 2.1.0 in ui.json", "ui.json", "1.0.0", "2.1.0"),
        ("give send 9 retries in jobs.ini", "jobs.ini", "4", "9"),
        ("set the heap to 2 GB in jobs.ini", "jobs.ini", "256m", "2g"),
        ("set keep to 3 days in jobs.ini", "jobs.ini", "1d", "3d"),
        ("add attrs to needs in jobs.ini", "jobs.ini", "six\n", "six\n    attrs\n"),
        ("disable trace", ".env", "yes", "no"),
        ("uncomment PROXY in the env file", ".env", "# ", ""),
        ("add URL=http://a/?b=1 to .env", ".env", "eu\n", "eu\nURL=http://a/?b=1\n"),
        ("remove flask from the requirements", "requirements.txt", "flask==2.0\n", ""),
        ("pin flask-cors to 4.0", "requirements.txt", "cors", "cors==4.0"),
        ("the page size in limits.py should be 50", "limits.py", "20", "50"),
        (
            "rename w to width in the function floor_area",
            "shapes.py",
            "(w, h):\n    return area(w,",
            "(width, h):\n    return area(width,",
        ),
        ("the lawn is done, tick it off in plan.md", "plan.md", "[ ] mow", "[x] mow"),
        ("add oil gate under Now in plan.md", "plan.md", "lawn\n", "lawn\n- [ ] oil gate\n"),
        ("add call the box office to plan.md", "plan.md", "area.\n", "area.\ncall the box office\n"),
        ("change the owner in plan.md to Bo Li", "plan.md", "Ada", "Bo Li"),
        ("delete the Later section of plan.md", "plan.md", "\n## Later\n\nSee floor_area.\n", ""),
        ("change Bo's desk to 9 in staff.csv", "staff.csv", "7", "9"),
        ("set the web port to 81 in site.yaml|no, 82", "site.yaml", "80 ", "82 "),
        ("set the web port to 81 in site.yaml|sorry, I meant the store", "site.yaml", "6379", "81"),
        ("set the lease to 3 minutes|anzi 4", "tool.toml", "120", "240"),
        ("remove the fence line from plan.md|no, the lawn", "plan.md", "- [ ] mow lawn\n", ""),
        ("set the fetch maxretry to 4|and heap to 1g", "jobs.ini", "2\nheap = 256m", "4\nheap = 1g"),
    ],
)
def test_a_request_changes_only_what_it_names(project, said, name, old, new):
    project.do(*said.split("|"))
    assert project.changed() == {name: FILES[name].replace(old, new)}


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("set the port to 1 in site.yaml", "more than one place"),
        ("set wait to 10 minutes in site.yaml", "Which number"),
        ("change wait to forever in site.yaml", "could not match"),
        ("don't set wait to 5 in site.yaml", "could not match"),
        ("set wait to 5 in site.yaml if it is higher", "could not match"),
        ("set wait to 5 for staging in site.yaml", "could not match"),
        ("set wait to 5 and add a cache in site.yaml", "could not match"),
        ("add other.size = 1 to tool.toml", "could not match"),
        ("set REGOIN to us in .env", "could not match"),
        ("add the line 'hello' to ui.json", "malformed"),
        ("add a row to staff.csv: Cy", "malformed"),
        ("comment out zoom in ui.json", "no way to comment"),
        ("rename area to floor_area", "already in use"),
        ("rename shapes to figures", "which file"),
        ("fix the bug in shapes.py", "could not match"),
        ("translate plan.md", "could not match"),
    ],
)
def test_what_is_not_understood_whole_changes_nothing(project, said, cause):
    with pytest.raises(ToolError, match=cause):
        project.do(said)
    assert not project.changed()


@pytest.mark.parametrize("remark", ["perfect", "no, forget it", "no, wrong file", "no, annulla", "no"])
def test_a_remark_is_no_new_value(project, remark):
    with pytest.raises(Unsure):
        project.do("set the store mode to eager", remark)
    assert project.changed() == {"site.yaml": FILES["site.yaml"].replace("lazy", "eager")}


def test_the_choice_of_a_key_settles_the_request(project):
    with pytest.raises(Unsure) as question:
        project.do("set the port to 1 in site.yaml")
    project.do(f"set the port to 1 in site.yaml {question.value.choices[1]}")
    assert project.changed() == {"site.yaml": FILES["site.yaml"].replace("6379", "1")}


def test_one_value_goes_to_each_section_that_is_named(project):
    project.do("set the port to 1 for web and store in site.yaml")
    assert project.changed() == {"site.yaml": FILES["site.yaml"].replace("80", "1").replace("6379", "1")}


def test_a_distinctive_name_is_renamed_in_every_file_by_one_call(project):
    project.do("rename floor_area to footprint")
    renamed = {name: text.replace("floor_area", "footprint") for name, text in FILES.items() if "floor_area" in text}
    assert project.changed() == renamed


def test_a_plain_word_is_renamed_only_in_code(project):
    project.do("rinomina la funzione area in size")
    assert project.changed().keys() == {"shapes.py", "tests/test_shapes.py"}
    assert "def floor_area(w, h):\n    return size(w, h)  # the area" in project.changed()["shapes.py"]


@pytest.mark.parametrize(
    ("bad", "objection"),
    [
        ("I fixed the bug.", "does not parse"),
        (AREA, "same as the old"),
        (AREA.replace("(w, h)", "(w, h, unit)").replace("+", "*"), "does not keep"),
        ("def area(w, h):\n    return w * h  # width by height", "In square metres"),
        (AREA.replace("w + h", "math.prod([w, h])"), "math"),
    ],
)
@pytest.mark.parametrize("mended", [True, False])
def test_a_bad_draft_is_tried_again_with_the_reason_then_declined(project, bad, objection, mended):
    model = ScriptedModel([bad, f"```python\n{AREA.replace('+', '*')}```" if mended else bad])
    chat = Agent(Workspace(project.root), model, approve=lambda _: True).conversation()
    answer = chat.ask("fix the bug so that test_room passes", group="edit")
    first, second = (request.messages[-1].content for request in model.requests)
    assert "assert area(2, 3) == 6" in first and "floor_area" not in first and objection in second
    assert project.changed() == ({"shapes.py": FILES["shapes.py"].replace("+", "*")} if mended else {})
    assert answer.failed != mended


KEYS = st.sampled_from(["a", "b", "c d", "é"])
TEXTS = st.text("ab #:,'\"[]{}=\\-é1", min_size=1, max_size=5)
LEAVES = st.integers(-9, 99) | st.booleans() | TEXTS
MAPS = st.dictionaries(KEYS, LEAVES | st.lists(LEAVES, max_size=3), min_size=1)
FORMS = [
    ("f.json", json.loads, json.dumps),
    ("f.json", json.loads, lambda tree: json.dumps(tree, indent=2, ensure_ascii=False)),
    ("f.yaml", yaml.safe_load, yaml.safe_dump),
    ("f.toml", tomllib.loads, tomlkit.dumps),
]
PROPERTY = settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@PROPERTY
@given(st.dictionaries(KEYS, MAPS, min_size=1), st.sampled_from(FORMS), TEXTS, st.data())
def test_a_change_to_a_key_is_that_change_to_the_parsed_file(tmp_path, tree, form, text, data):
    name, load, dump = form
    document = Document(tmp_path / name, name, dump(tree))
    section = data.draw(st.sampled_from(sorted(tree)))
    key, sheet = data.draw(st.sampled_from(sorted(tree[section]))), Sheet(name, document.text)
    old, new = tree[section][key], values.fresh(sheet, text, quoted=True)
    if data.draw(st.booleans()) and len(tree[section]) > 1:
        change = Change("remove", name, (section, key))
        del tree[section][key]
    elif isinstance(old, list):
        change, tree[section][key] = Change("add_item", name, (section, key), new=new), [*old, text]
    else:
        key = data.draw(st.sampled_from([key, "z"]))
        change, tree[section][key] = Change("add" if key == "z" else "set", name, (section, key), new=new), text
    assert load(applied(document, [change])) == tree


@PROPERTY
@given(
    st.dictionaries(st.sampled_from("abc"), st.text("ab:=/.", max_size=4), min_size=1),
    st.sampled_from(["=", " = ", ": "]),
)
def test_an_ini_file_is_read_as_configparser_reads_it(pairs, gap):
    text = "; note\n[s]\n" + "".join(f"{key}{gap}{value}\n" for key, value in pairs.items())
    sheet, parser = Sheet("f.ini", text), configparser.RawConfigParser()
    parser.read_string(text)
    assert {each.key[-1]: sheet.value(each) for each in sheet.members(("s",))} == dict(parser["s"])


def test_a_preview_shows_no_other_line_of_an_env_file(project):
    [call] = project.kit.fillers["replace_text"]("disable trace", [])
    assert "REGION" not in project.kit.previews[call.name](**call.arguments)["en"]


WORDS = """set add remove rename comment tick replace to in from and , : = no not all
line 2 0 last port web x area " ' ( under by 1h"""


@PROPERTY
@given(st.lists(st.sampled_from([*WORDS.split(), *FILES]), max_size=9).map(" ".join))
def test_any_request_gives_calls_or_a_message(project, said):
    earlier = project.kit.fillers["replace_text"]("set the web port to 1 in site.yaml", [])
    with suppress(ToolError):
        assert project.kit.fillers["replace_text"](said, earlier)


def test_a_word_before_a_colon_is_a_key_and_no_new_value(project):
    project.do('put "beta": false in ui.json')
    assert json.loads(project.changed()["ui.json"]) == json.loads(FILES["ui.json"]) | {"beta": False}
