"""Requests about whole files. They are model-written and model-labelled."""

import asyncio
import os
import time
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sponda import Call, ToolError, Toolkit, Unsure
from sponda.workspace import editing, reading
from sponda.workspace.editing.requests import changing
from sponda.workspace.folder import Folder
from sponda.workspace.selecting import table, telling
from sponda.workspace.selecting.pieces import pieces

# Each file's size, and its age in days.
FILES = {
    ".env": (9, 5),
    "notes.txt": (30, 0),
    "old report.txt": (40, 800),
    "shopping_list.md": (10, 2),
    "src/app.py": (500, 1),
    "src/core/db.py": (800, 12),
    "src/core/__init__.py": (0, 13),
    "docs/guide.md": (900, 20),
    "tmp/a.tmp": (1, 10),
    "tmp/b.tmp": (2, 2),
    "tmp/keep.tmp": (3, 30),
    "tmp/notes.txt": (4, 6),
    "logs/app.log": (7000, 1),
    "uploads/receipt.pdf": (20_000, 8),
    "uploads/contract.pdf": (60_000, 60),
    "uploads/team.jpg": (70_000, 15),
    "archive/old.zip": (900, 90),
    "venv/c.tmp": (5, 40),
}
PDFS = ["uploads/contract.pdf", "uploads/receipt.pdf"]


@pytest.fixture
def kit(tmp_path):
    for name, (size, days) in FILES.items():
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"x" * size)
        os.utime(path, (time.time() - days * 24 * 3600,) * 2)
    (tmp_path / ".gitignore").write_text("logs/\n.env\nvenv/\n")
    kit, folder = Toolkit(), Folder(tmp_path)
    reading.add(kit, folder)
    editing.add(kit, folder)
    return kit


def run(kit, call):
    return asyncio.run(kit.tools[call.name].run(call.arguments))


def answer(kit, *requests):
    calls = []
    for request in requests:
        calls = kit.fillers["find_files"](request, calls)
    return run(kit, calls[0])


def names(passage):
    return [line.split("  ")[0] for line in passage.text.splitlines()]


def values(kit, tool, request, *earlier):
    return [tuple(call.arguments.values()) for call in kit.fillers[tool](request, earlier)]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("the three biggest files", ["uploads/team.jpg", *PDFS]),
        ("qual è il file più piccolo in tmp?", ["tmp/a.tmp"]),
        ("which folder is the biggest?", ["uploads/"]),
        ("quali file in tmp sono più vecchi di 7 giorni?", ["tmp/a.tmp", "tmp/keep.tmp"]),
        ("files that haven't been touched in over a year", ["old report.txt"]),
        ("files changed before last year", ["old report.txt"]),
        ("list files between 10 and 65 kB", PDFS),
        ("any empty files?", ["src/core/__init__.py"]),
        ("find all the .log files", ["logs/app.log"]),
        ("is there a .env file?", [".env"]),
        ("where is c.tmp", ["venv/c.tmp"]),
        ("where did I save my shopping list", ["shopping_list.md"]),
        ("python files not in core", ["src/app.py"]),
        ("files starting with rec", ["uploads/receipt.pdf"]),
        ("count the files per extension in uploads", [".pdf: 2 (80 kB)", ".jpg: 1 (70 kB)"]),
    ],
)
def test_a_question_finds_its_files(kit, said, expected):
    assert names(answer(kit, said)) == expected


@pytest.mark.parametrize(
    ("said", "heading"),
    [
        (["how many python files are in src?"], "Files in src/ and below, of type .py: 3."),
        (["how many python files are in src?", "and in docs?"], "Files in docs/ and below, of type .py: 0."),
        (["quanti pdf ci sono?", "e i .tmp?"], "Files in ./ and below, of type .tmp: 3."),
        (["the 3 biggest files", "how many of those are pdfs?"], "Files among those, of type .pdf: 2."),
        (["quanto pesa la cartella tmp?"], "Files in tmp/ and below: 4. Total size: 10 B."),
    ],
)
def test_a_figure_says_what_it_counts(kit, said, heading):
    assert answer(kit, *said).heading["en"] == heading


def test_an_answer_says_what_was_skipped_ignored_or_cut(kit, monkeypatch):
    assert "Skipped: venv/" in answer(kit, "find the .tmp files").note["en"]
    assert "git ignores 1" in answer(kit, "find the .log files").note["en"]
    assert "Directly in src/: 1" in answer(kit, "count the files in src").note["en"]
    assert answer(kit, "where is guide.txt").heading["en"].startswith("No name matches")
    monkeypatch.setattr(table, "MAX_WALKED", 6)
    monkeypatch.setattr(telling, "MAX_SHOWN", 1)
    cut = run(kit, Call("find_files"))
    assert "at least" in cut.heading["en"]
    assert cut.note["en"].startswith("Only the first 1 of")
    assert "Stopped after" in cut.note["en"]
    with pytest.raises(ToolError, match="Name a subfolder"):
        kit.fillers["delete_file"]("delete the .txt files", ())


@pytest.mark.parametrize(
    ("said", "call"),
    [
        ("don't delete anything, just list what's in tmp/", Call("list_files", {"path": "tmp"})),
        ("cosa c'è nella cartella dei log", Call("list_files", {"path": "logs"})),
        ("what have I got in here?", Call("list_files", {"path": "."})),
        ("what's in notes.txt", Call("show_file", {"path": "notes.txt"})),
        ("how big is team.jpg", Call("file_facts", {"path": "uploads/team.jpg"})),
    ],
)
def test_a_plain_look_goes_to_its_own_tool(kit, said, call):
    assert kit.fillers["list_files"](said, ()) == [call]


@pytest.mark.parametrize(
    "said", ["find unused files", "how many files mention TODO", "files owned by root", "anything in Downloads?"]
)
def test_a_word_that_was_not_understood_is_never_dropped(kit, said):
    with pytest.raises(ToolError):
        answer(kit, said)


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("delete the .tmp files older than a week, except keep.tmp", ["tmp/a.tmp"]),
        ("cancella tutto in tmp/ tranne notes.txt", ["tmp/a.tmp", "tmp/b.tmp", "tmp/keep.tmp"]),
        ("delete everything in tmp except a.tmp, b.tmp and notes.txt", ["tmp/keep.tmp"]),
        ("delete the tmp files, keep the newest", ["tmp/a.tmp", "tmp/keep.tmp"]),
        ("delete all but the oldest file in uploads", ["uploads/receipt.pdf", "uploads/team.jpg"]),
        ("empty the docs folder", ["docs/guide.md"]),
        ("throw away whatever is in uploads under 30 kB", ["uploads/receipt.pdf"]),
        ("delete the files in uploads but only the pdfs", PDFS),
        ("find the pdfs and delete them", PDFS),
        ("delete old report.txt", ["old report.txt"]),
        ("delete the shopping list, not notes.txt", ["shopping_list.md"]),
        ("I don't need notes.txt any more, bin it", ["notes.txt"]),
        ("delete notes.txt from tmp", ["tmp/notes.txt"]),
        ("delete the .env file", [".env"]),
        ("rm tmp/*.tmp", ["tmp/a.tmp", "tmp/b.tmp", "tmp/keep.tmp"]),
        ("elimina la cartella venv", ["venv"]),
        ("elimina i pdf vecchi di più di un mese", ["uploads/contract.pdf"]),
        ("delte notes.txt", ["notes.txt"]),
    ],
)
@pytest.mark.parametrize("routed", ["delete_file", "move_file"])
def test_an_order_to_delete_picks_just_its_files(kit, routed, said, expected):
    assert kit.fillers[routed](said, ()) == [Call("delete_file", {"paths": expected})]


@pytest.fixture
def invoices(tmp_path):
    paths = ["uploads/invoice_jan.pdf", "uploads/invoice_feb.pdf"]
    for path in (*paths, "src/invoice.py"):
        (tmp_path / path).write_text("x")
        os.utime(tmp_path / path, (time.time() - 800 * 24 * 3600,) * 2)
    return sorted(paths)


def test_documents_are_called_by_the_word_that_their_names_start_with(kit, invoices, tmp_path):
    assert kit.fillers["delete_file"]("delete the invoices", ()) == [Call("delete_file", {"paths": invoices})]
    with pytest.raises(ToolError):
        kit.fillers["delete_file"]("delete the files about invoices", ())
    (tmp_path / "docs/invoice_template.pdf").write_text("x")
    with pytest.raises(ToolError):
        kit.fillers["delete_file"]("delete the invoices", ())


def test_a_date_that_may_be_in_a_name_is_asked_about(kit, invoices):
    with pytest.raises(ToolError, match=r"invoice_jan\.pdf"):
        kit.fillers["delete_file"]("delete the pdfs except january's", ())


def test_a_new_name_can_be_corrected(kit):
    run(kit, *(earlier := kit.fillers["move_file"]("rename notes.txt to a.txt", ())))
    [call] = kit.fillers["move_file"]("no wait, call it b.txt", earlier)
    assert call == Call("move_file", {"paths": ["a.txt"], "destination": "b.txt"})


def test_files_of_a_type_in_a_folder_are_not_taken_for_text(kit):
    assert kit.fillers["replace_text"]("togli i pdf da uploads", ()) == [Call("delete_file", {"paths": PDFS})]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("move the pdfs from uploads to archive", [(PDFS, "archive/")]),
        ("sposta in archive i pdf di uploads", [(PDFS, "archive/")]),
        ("move *.txt to archive except notes.txt", [(["old report.txt"], "archive/")]),
        ("move notes.txt into a new folder called misc", [(["notes.txt"], "misc/")]),
        ("move guide.md up one level", [(["docs/guide.md"], "./")]),
        ("rename guide.md to manual", [(["docs/guide.md"], "docs/manual.md")]),
        ("rename docs to manuals", [(["docs"], "manuals")]),
        ("rinomina notes.txt in note vecchie.txt", [(["notes.txt"], "note vecchie.txt")]),
        ("change the extension of notes.txt to .md", [(["notes.txt"], "notes.md")]),
        ("rename all the pdfs to .old", [(PDFS, "*.old")]),
        ("rename notes.txt to a.txt and .env to .envrc", [(["notes.txt"], "a.txt"), ([".env"], ".envrc")]),
        ("copy notes.txt into docs as index.md", [(["notes.txt"], "docs/index.md")]),
        ("move the pdfs to archive/uploads", [(PDFS, "archive/uploads/")]),
        ("cp notes.txt n.txt", [(["notes.txt"], "n.txt")]),
        ("back up notes.txt", [(["notes.txt"], "notes.txt.bak")]),
        ("make a copy of the docs folder", [(["docs"], "docs-copy")]),
        ("copy the pdfs to archive but keep the originals", [(PDFS, "archive/")]),
    ],
)
def test_sources_and_destinations_are_undone_as_one(kit, tmp_path, said, expected):
    before, calls = set(tmp_path.rglob("*")), kit.fillers["move_file"](said, ())
    assert [tuple(call.arguments.values()) for call in calls] == expected
    for call in calls:
        run(kit, call)
    run(kit, *kit.fillers["delete_file"]("undo that", calls))
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    "said",
    [
        "remove DEBUG from .env",
        "togli DEBUG dal file .env",
        "delete the line about rent in notes.txt",
        "remove logs/ from .gitignore",
        "remove docs from it",
        "remove the images from the markdown files",
        "delete everything in notes.txt",
        "empty notes.txt",
        "clean up app.py",
        "rename calc_total to y in app.py",
        "rename core to kernel everywhere",
        "move the function load from app.py to db.py",
    ],
)
def test_what_is_inside_a_file_never_costs_the_file(kit, monkeypatch, said):
    monkeypatch.setattr(changing, "fill_change", lambda folder, request, earlier: [Call("replace_text")])
    assert kit.fillers["delete_file"](said, ()) == [Call("replace_text")]


@pytest.mark.parametrize(
    "said",
    [
        "don't remove notes.txt",
        "non serve cancellare notes.txt",
        "should I delete notes.txt?",
        "I deleted notes.txt by mistake",
        "delete notes.txt if it is empty",
        "notes.txt is new, delete .env",
        "delete .env, no, notes.txt",
        "delete a.tmp or b.tmp",
        "delete the .tmp files, I still need keep.tmp",
        "delete the .tmp files except kepe.tmp",
        "delete the files in tmp, a.tmp and b.tmp",
        "delete the docs for app.py",
        "delete the docs folder except guide.md",
        "delete docs except the .md files",
        "delete the old tmp files",
        "delete the old uploads",
        "delete the junk files in tmp",
        "delete the modified files in src",
        "delete the files in src that we don't need",
        "delete some files in tmp",
        "delete one of the files in tmp",
        "copy the duplicate files in tmp to docs",
        "delete the biggest files",
        "delete the three pdfs",
        "delete the pdf",
        "delete everything",
        "delete *.tmp",
        "delete ../*.txt",
        "delete the tmp files in cache",
        "delete all the .bak files",
        "delete all files called draft",
        "remove core",
        "remove notes.txt from git",
        "move the pdfs in uploads",
        "move docs to archive except guide.md",
        "delete notes.txt and move .env to docs",
        "compress notes.txt",
        "delete " + "a " * 600,
    ],
    ids=lambda said: said[:50],
)
def test_any_doubt_changes_nothing(kit, said):
    with pytest.raises(ToolError):
        kit.fillers["delete_file"](said, [Call("show_file", {"path": "notes.txt"})])


@pytest.mark.parametrize(
    ("tool", "said", "reply", "expected"),
    [
        ("delete_file", "delete notse.txt", "notes.txt", (["notes.txt"],)),
        ("delete_file", "delete the pdf", PDFS[0], ([PDFS[0]],)),
        ("move_file", "move notes.txt to archve", "archive/", (["notes.txt"], "archive/")),
        ("move_file", "rename notes.txt", "n.txt", (["notes.txt"], "n.txt")),
        ("create_folder", "make a folder for my taxes", "taxes", (["taxes"],)),
    ],
)
def test_the_reply_to_a_question_settles_it(kit, tool, said, reply, expected):
    with pytest.raises(Unsure) as raised:
        values(kit, tool, said)
    about = raised.value.about
    assert values(kit, tool, said.replace(about, reply) if about else f"{said} {reply}") == [expected]


def test_those_are_the_files_that_were_found(kit):
    found = kit.fillers["find_files"]("which files in tmp are older than a week?", ())
    assert values(kit, "delete_file", "cancellali", *found) == [(["tmp/a.tmp", "tmp/keep.tmp"],)]
    assert values(kit, "delete_file", "delete those except keep.tmp", *found) == [(["tmp/a.tmp"],)]
    assert values(kit, "delete_file", "delete the oldest one", *found) == [(["tmp/keep.tmp"],)]
    for said in ("delete it", "delete the .txt files"):
        with pytest.raises(Unsure):
            values(kit, "delete_file", said, *found)
    with pytest.raises(Unsure):
        values(kit, "delete_file", "and in docs?", Call("delete_file", {"paths": ["tmp/x.tmp"]}))


def test_it_is_the_file_that_was_moved_where_it_is_now(kit):
    moved = Call("move_file", {"paths": ["guide.md"], "destination": "docs/"})
    assert values(kit, "delete_file", "ora cancellalo", moved) == [(["docs/guide.md"],)]
    assert values(kit, "move_file", "rename it to g.md", moved) == [(["docs/guide.md"], "docs/g.md")]
    assert values(kit, "move_file", "same for notes.txt", moved) == [(["notes.txt"], "docs/")]
    assert values(kit, "move_file", "no, I meant archive", moved) == [(["docs/guide.md"], "archive/")]


@pytest.mark.parametrize(
    ("said", "paths"),
    [
        ("make a folder called To Sign, please", ["To Sign"]),
        ("crea le cartelle uno e due dentro docs", ["docs/uno", "docs/due"]),
        ("add a backup subfolder under src", ["src/backup"]),
        ("mkdir -p a/b", ["a/b"]),
    ],
)
def test_new_folders_are_named_by_the_request(kit, said, paths):
    assert values(kit, "create_folder", said) == [(paths,)]


WORDS = """delete move copy rename find list make folder called to in from of a and , except all the it those
biggest 0 2
files notes.txt docs tmp .tmp *.tmp pdfs . .. / * : " ' ( é before 2024 yesterday over 1MB no meant empty up here \0"""
REQUESTS = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=8).map(" ".join)


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(REQUESTS)
def test_no_character_is_lost_and_any_request_gives_calls_or_a_message(kit, monkeypatch, said):
    monkeypatch.setattr(changing, "fill_change", lambda *_: [Call("replace_text")])
    assert "".join("".join(said[each.start : each.end] for each in pieces(said, table.WORDS)).split()) == "".join(
        said.split()
    )
    for earlier in ([], [Call("move_file", {"paths": ["guide.md"], "destination": "docs/"})], [Call("find_files")]):
        for tool in ("list_files", "find_files", "create_folder", "delete_file"):
            with suppress(ToolError):
                assert kit.fillers[tool](said, earlier)
