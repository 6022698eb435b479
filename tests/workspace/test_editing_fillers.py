from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sponda import Call, ToolError, Toolkit, Unsure
from sponda.workspace import editing
from sponda.workspace.editing.plans import Planner
from sponda.workspace.folder import Folder

FILES = {
    "notes.txt": "red cat\nblue cat\nDear Bob\n",
    "shopping_list.md": "- milk\n- eggs\n",
    "app.ini": 'port = 80  # public\nexport = 1\nLOG_LEVEL = "info"\nDEBUG = True\nbackup_port = 80\n',
    "long.txt": "word\n" * 500,
    ".gitignore": "*.tmp\nvenv/\n",
    "a.tmp": "",
    "docs/b.tmp": "",
    "venv/c.tmp": "",
    "docs/guide.md": "guide\n",
    "archive/temp.txt": "",
}


@pytest.fixture
def fill(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    kit = Toolkit()
    editing.add(kit, Folder(tmp_path))
    return lambda tool, request, *earlier: kit.fillers[tool](request, earlier)


def values(calls):
    return [tuple(call.arguments.values()) for call in calls]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("create hello.txt containing Hello, World!", ("hello.txt", "Hello, World!")),
        ('make a file called x.txt with the text "see notes.txt"', ("x.txt", "see notes.txt")),
        ("create a file with the text hi there called x.txt", ("x.txt", "hi there")),
        ("create todo.md: buy milk in town", ("todo.md", "buy milk in town")),
        ("new file x.py:\n```python\nif a:\n    b()\n```", ("x.py", "if a:\n    b()")),
        ('write "back at 5" to a new note.txt', ("note.txt", "back at 5")),
        ("write hello world to hello.txt", ("hello.txt", "hello world")),
        ("create an empty __init__.py in docs", ("docs/__init__.py", "")),
        ("new empty file called lock.flag", ("lock.flag", "")),
        ("please create guide.md", ("guide.md", "")),
        ("crea saluto.txt con scritto Ciao a tutti", ("saluto.txt", "Ciao a tutti")),
        ("create poem.txt containing a poem about rain", ("poem.txt",)),
        ('write a poem about "rain" in poem.txt', ("poem.txt",)),
        ("scrivi la lettera di disdetta in disdetta.txt", ("disdetta.txt",)),
        ("make a Dockerfile for node 20", ("Dockerfile",)),
    ],
)
def test_a_new_file_takes_literal_text_and_leaves_the_rest_to_the_model(fill, said, expected):
    assert values(fill("create_file", said)) == [expected]


@pytest.mark.parametrize("said", ["summarise notes.txt into s.txt", "crea s.txt con il riassunto di notes.txt"])
def test_a_file_to_be_summarised_is_read_first(fill, said):
    assert fill("create_file", said) == [
        Call("read_file", {"paths": ["notes.txt"]}),
        Call("create_file", {"path": "s.txt"}),
    ]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("add olive oil to my shopping list", ("shopping_list.md", "- olive oil")),
        ("add notes.txt to .gitignore", (".gitignore", "notes.txt")),
        ("append to notes.txt: go to app.ini", ("notes.txt", "go to app.ini")),
        ("add TODO: call Sam to notes.txt", ("notes.txt", "TODO: call Sam")),
        ("add the line 'The end.' at the end of notes.txt, please", ("notes.txt", "The end.")),
        ("append docs/guide.md to shopping_list.md", ("shopping_list.md", "guide\n")),
        ("aggiungi le uova in fondo a notes.txt", ("notes.txt", "uova")),
        ("add a joke to notes.txt", ("notes.txt",)),
    ],
)
def test_text_to_append(fill, said, expected):
    assert values(fill("append_text", said)) == [expected]


@pytest.mark.parametrize(
    ("said", "removed", "added"),
    [
        ("replace Bob with Ann in notes.txt", ["Dear Bob"], ["Dear Ann"]),
        ("in notes.txt change bob to Ann.", ["Dear Bob"], ["Dear Ann"]),
        ('replace "red cat" with "cat in a hat" in notes.txt', ["red cat"], ["cat in a hat"]),
        ("replace all occurrences of cat with dog in notes.txt", ["red cat", "blue cat"], ["red dog", "blue dog"]),
        ("sostituisci tutti i cat con dog in notes.txt", ["red cat", "blue cat"], ["red dog", "blue dog"]),
        ("replace Bob with all in notes.txt", ["Dear Bob"], ["Dear all"]),
        ("replace cat with dog on line 2 of notes.txt", ["blue cat"], ["blue dog"]),
        ("cambia Bob in Anna in notes.txt", ["Dear Bob"], ["Dear Anna"]),
        ("set port to 9000 in app.ini", ["port = 80  # public"], ["port = 9000  # public"]),
        ("change the port in app.ini to 81", ["port = 80  # public"], ["port = 81  # public"]),
        ("change the port from 80 to 81 in app.ini", ["port = 80  # public"], ["port = 81  # public"]),
        ("set the log level to warn in app.ini", ['LOG_LEVEL = "info"'], ['LOG_LEVEL = "warn"']),
        ("imposta debug a false in app.ini", ["DEBUG = True"], ["DEBUG = False"]),
        ("remove line 3 from notes.txt", ["Dear Bob"], []),
        ("delete lines 1-2 of notes.txt", ["red cat", "blue cat"], []),
        ("cancella l'ultima riga di notes.txt", ["Dear Bob"], []),
        ("remove the line with blue from notes.txt", ["blue cat"], []),
        ("togli le righe con cat da notes.txt", ["red cat", "blue cat"], []),
        ("take milk off the shopping list", ["- milk"], []),
        ("replace line 1 of notes.txt with hello", ["red cat"], ["hello"]),
    ],
)
def test_changes_that_code_settles(fill, tmp_path, said, removed, added):
    [call] = fill("replace_text", said)
    lines = Planner(Folder(tmp_path)).replace_text(**call.arguments).preview["en"].splitlines()[3:]
    assert [[line[1:] for line in lines if line[0] == sign] for sign in "-+"] == [removed, added]


@pytest.mark.parametrize(
    ("tool", "said", "expected"),
    [
        ("create_folder", "make a folder called To Sign, please", (["To Sign"],)),
        ("create_folder", "crea le cartelle uno e due dentro docs", (["docs/uno", "docs/due"],)),
        ("create_folder", "mkdir -p a/b", (["a/b"],)),
        (
            "move_file",
            "I want to move notes.txt and app.ini to the archive folder",
            (["notes.txt", "app.ini"], "archive/"),
        ),
        ("move_file", "rename guide.md to manual", (["docs/guide.md"], "docs/manual.md")),
        ("move_file", "rename docs to manuals", (["docs"], "manuals")),
        ("move_file", "rinomina notes.txt in note vecchie.txt", (["notes.txt"], "note vecchie.txt")),
        ("move_file", "change the extension of notes.txt to .md", (["notes.txt"], "notes.md")),
        ("move_file", "sposta tutti i file .tmp nella cartella docs", (["a.tmp"], "docs/")),
        ("move_file", "move guide.md from docs to archive", (["docs/guide.md"], "archive/")),
        ("move_file", "move guide.md up one level", (["docs/guide.md"], "./")),
        ("move_file", "move *.txt to old", (["long.txt", "notes.txt"], "old/")),
        ("copy_file", "copy notes.txt to notes2.txt", (["notes.txt"], "notes2.txt")),
        ("copy_file", "cp notes.txt n.txt", (["notes.txt"], "n.txt")),
        ("copy_file", "back up app.ini", (["app.ini"], "app.ini.bak")),
        ("copy_file", "make a copy of the docs folder", (["docs"], "docs-copy")),
        ("delete_file", "delete all the .tmp files", (["a.tmp", "docs/b.tmp"],)),
        ("delete_file", "delete the tmp files in docs", (["docs/b.tmp"],)),
        ("delete_file", "elimina tutti i file tmp tranne a.tmp", (["docs/b.tmp"],)),
        ("delete_file", "delete *.tmp", (["a.tmp"],)),
        ("delete_file", "delete notes.txt but keep long.txt", (["notes.txt"],)),
        ("delete_file", "delete guide.md from docs", (["docs/guide.md"],)),
        ("delete_file", "delete everything in docs", (["docs/b.tmp", "docs/guide.md"],)),
        ("delete_file", "elimina la cartella venv", (["venv"],)),
    ],
)
def test_sources_and_destinations(fill, tool, said, expected):
    assert values(fill(tool, said)) == [expected]


@pytest.mark.parametrize(
    ("tool", "said", "expected"),
    [
        ("delete_file", "delete them but keep long.txt", (["app.ini"],)),
        ("delete_file", "delete the shopping list, not notes.txt", (["shopping_list.md"],)),
        ("delete_file", "delete the docs folder but keep notes.txt", (["docs"],)),
        ("delete_file", "delete the docs folder but keep everything else", (["docs"],)),
        ("move_file", "move *.txt to archive except notes.txt", (["long.txt"], "archive/")),
        ("move_file", "move them to archive, but not long.txt", (["app.ini"], "archive/")),
        ("move_file", "sposta *.txt in archive tranne notes.txt", (["long.txt"], "archive/")),
        ("copy_file", "copy *.txt to archive but keep the originals", (["long.txt", "notes.txt"], "archive/")),
        ("copy_file", "copy notes.txt to n.txt but keep notes.txt", (["notes.txt"], "n.txt")),
        ("copy_file", "I want to keep a copy of notes.txt", (["notes.txt"], "notes-copy.txt")),
    ],
)
def test_a_file_that_is_to_be_kept_is_left_alone(fill, tool, said, expected):
    assert values(fill(tool, said, Call("read_file", {"paths": ["app.ini", "long.txt"]}))) == [expected]


@pytest.mark.parametrize(
    ("tool", "said"),
    [
        ("delete_file", "delete the docs folder except guide.md"),
        ("delete_file", "delete docs but keep the guide"),
        ("delete_file", "delete docs except the .md files"),
        ("delete_file", "delete docs except docs/*.md"),
        ("delete_file", "elimina la cartella docs tranne docs/guide.md"),
        ("delete_file", "delete the rubbish, not notes.txt"),
        ("move_file", "move docs to archive except guide.md"),
    ],
)
def test_a_request_that_would_take_a_file_to_be_kept_is_asked_about(fill, tool, said):
    with pytest.raises(Unsure):
        fill(tool, said)


def test_it_is_the_file_of_the_last_request_where_it_is_now(fill):
    moved = Call("move_file", {"paths": ["guide.md"], "destination": "docs/"})
    assert values(fill("delete_file", "ora cancellalo", moved)) == [(["docs/guide.md"],)]
    assert values(fill("append_text", "add bye to it", moved)) == [("docs/guide.md", "bye")]
    assert values(fill("move_file", "rename it to g.md", moved)) == [(["docs/guide.md"], "docs/g.md")]
    assert values(fill("move_file", "same for notes.txt", moved)) == [(["notes.txt"], "docs/")]


@pytest.mark.parametrize(
    ("tool", "said", "reply", "expected"),
    [
        ("delete_file", "delete notse.txt", "notes.txt", (["notes.txt"],)),
        ("append_text", "add hi to note.txt", "notes.txt", ("notes.txt", "hi")),
        ("move_file", "move notes.txt to archve", "archive/", (["notes.txt"], "archive/")),
        ("move_file", "rename notes.txt", "n.txt", (["notes.txt"], "n.txt")),
        ("create_file", "create an empty file", "e.txt", ("e.txt", "")),
        ("create_folder", "make a folder for my taxes", "taxes", (["taxes"],)),
    ],
)
def test_what_is_unclear_is_asked_and_the_reply_settles_it(fill, tool, said, reply, expected):
    earlier = Call("show_file", {"path": "long.txt"})
    with pytest.raises(Unsure) as raised:
        fill(tool, said, earlier)
    about = raised.value.about
    assert values(fill(tool, said.replace(about, reply) if about else f"{said} {reply}", earlier)) == [expected]


@pytest.mark.parametrize(
    ("tool", "said", "cause"),
    [
        ("replace_text", "remove the line with cat from notes.txt", "occurs 2 times"),
        ("replace_text", "remove line 9 of notes.txt", "no line 9"),
        ("delete_file", "delete all the .bak files", "No file here matches"),
        ("delete_file", "delete the tmp files in cache", "no cache"),
        ("delete_file", "delete the temp folder", "no temp"),
        ("delete_file", "delete ../*.txt", "outside"),
        ("create_file", "write a poem in notes.txt", "already exists"),
        ("create_file", "summarise gone.txt into s.txt", "no gone.txt"),
    ],
)
def test_a_request_that_cannot_work_says_why(fill, tool, said, cause):
    with pytest.raises(ToolError, match=cause):
        fill(tool, said)


WORDS = "replace with in to set remove line 0 2 all the files notes.txt docs . .. / * : \" ' \n § ¤ called folder it é"


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=3), max_size=8).map(" ".join))
def test_any_request_gives_calls_or_a_message(fill, said):
    for tool in (
        "create_file",
        "create_folder",
        "replace_text",
        "append_text",
        "move_file",
        "copy_file",
        "delete_file",
    ):
        with suppress(ToolError):
            assert fill(tool, said)
