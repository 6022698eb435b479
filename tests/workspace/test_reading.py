import asyncio
import csv
import io
import os

import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from sponda import Call, ToolError, Toolkit
from sponda.catalogues.csv_file import read_table
from sponda.workspace import reading
from sponda.workspace.folder import Folder

FILES = {
    "notes.txt": "".join(f"note {number}\r\n" for number in range(1, 501)),
    "src/app.py": "# TODO: caffè\nimport os\n",
    "logs/app.log": "todo later\n",
    "build/out.py": "TODO\n",
    ".gitignore": "build/\n",
    "blob.bin": "TODO\0",
}
ROWS = [{"item": "tea", "price": "2"}, {"item": "jam", "price": "3"}]


@pytest.fixture
def kit(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    reading.add(kit := Toolkit(), Folder(tmp_path))
    return kit


def run(kit, tool, **arguments):
    return asyncio.run(kit.tools[tool].run(arguments))


@pytest.mark.parametrize(
    ("tool", "request_", "arguments"),
    [
        ("list_files", "what have I got in here?", {"path": "."}),
        ("list_files", "cosa c'è nella cartella dei log", {"path": "logs"}),
        ("find_files", "find the python files under src", {"path": "src", "suffixes": [".py"]}),
        ("find_files", "any *.bak around?", {"name": "*.bak"}),
        ("find_files", "where did I save my notes", {"name": "notes"}),
        ("search_files", 'look for "in src" in notes.txt', {"text": "in src", "path": "notes.txt"}),
        ("search_files", "where is load_all called", {"text": "load_all"}),
        ("search_files", "search my notes for spanning tree please", {"text": "spanning tree"}),
        ("search_files", "which files mention app.py", {"text": "app.py"}),
        ("search_files", "grep TODO in the python files", {"text": "TODO", "suffixes": [".py"]}),
        ("search_files", "cerca timeout nei log", {"text": "timeout", "path": "logs"}),
        ("search_files", "we are dropping redis, so tell me who needs it", {}),
        ("show_file", "last five lines of notes.txt", {"path": "notes.txt", "start": -5}),
        ("show_file", "notes.txt dalla riga 3 alla 7", {"path": "notes.txt", "start": 3, "end": 7}),
        ("show_file", "the first line of my notes", {"path": "notes.txt", "end": 1}),
        ("show_file", "what's on line 14 of notes.txt", {"path": "notes.txt", "start": 14, "end": 14}),
        ("read_file", "compare app.py with notes.txt", {"paths": ["src/app.py", "notes.txt"]}),
        ("file_facts", "how big is app.log", {"path": "logs/app.log"}),
    ],
)
def test_fillers_settle_requests_in_code(kit, tool, request_, arguments):
    assert kit.fillers[tool](request_, []) == [Call(tool, arguments)]


def test_a_missing_folder_is_not_answered_with_the_top_one(kit):
    with pytest.raises(ToolError, match="There is no Downloads"):
        kit.fillers["list_files"]("anything in Downloads?", [])


def test_a_listing_has_folders_first_and_counts(kit):
    listing = run(kit, "list_files")
    assert listing.text.split() == ["build/", "logs/", "src/", ".gitignore", "blob.bin", "notes.txt"]
    assert "files: 3, folders: 3" in listing.heading["en"]


def test_find_leaves_out_what_git_ignores_and_offers_near_names(kit):
    assert run(kit, "find_files", name="*.py").text == "src/app.py"
    near = run(kit, "find_files", name="notes.md")
    assert (near.text, near.heading["en"][:7]) == ("notes.txt", "No name")


def test_search_gives_lines_and_says_what_it_skipped(kit, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    found = run(kit, "search_files", text="todo")
    assert found.text.splitlines() == ["logs/app.log:1: todo later", "src/app.py:1: # TODO: caffè"]
    assert found.note["en"].endswith(": 2.")


def test_search_counts_the_lines_that_it_does_not_show(kit):
    found = run(kit, "search_files", text="note")
    assert "lines: 500" in found.heading["en"]
    assert "first 100 of 500" in found.note["en"]


def test_a_range_is_shown_and_a_cut_is_said(kit):
    assert run(kit, "show_file", path="notes.txt", start=-2).text == "note 499\nnote 500"
    whole = run(kit, "show_file", path="notes.txt")
    assert whole.heading["en"] == "notes.txt, lines 1–400 of 500"
    assert "Cut short" in whole.note["en"]
    with pytest.raises(ToolError, match="1 to 500"):
        run(kit, "show_file", path="notes.txt", start=501)


def test_facts_count_lines_and_words_of_text_only(kit):
    assert "Lines: 500. Words: 1000." in run(kit, "file_facts", path="notes.txt").heading["en"]
    blob = run(kit, "file_facts", path="blob.bin").heading["en"]
    assert "5 B" in blob
    assert "Lines" not in blob


def test_a_comparison_of_long_files_opens_with_what_differs(kit, tmp_path):
    (tmp_path / "new.txt").write_text(FILES["notes.txt"].replace("note 250", "changed"))
    text = run(kit, "read_file", paths=["notes.txt", "new.txt"]).text
    assert text.startswith("[notes.txt] note 250\n[new.txt] changed\n")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "\ufeffPrices;\r\n\r\nitem;price\r\ntea;2\r\n;\r\njam;3\r\n"),
        ("a.csv", "item,price\n,EUR\ntea,2\njam,3"),
        ("a.TSV", "item\tprice\ntea\t2\njam\t3"),
        ("a.json", '{"rows": [{"item": "tea", "price": "2"}, {"item": "jam", "price": "3"}]}'),
        ("a.jsonl", '{"item": "tea", "price": "2"}\n\n{"item": "jam", "price": "3"}\n'),
    ],
)
def test_records_come_back_as_rows(kit, tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert run(kit, "read_file", paths=[name]) == ROWS


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        (["1.250,75", "3,5"], ["1250.75", "3.5"]),
        (["$1,250.75", "$3"], ["1250.75", "3"]),
        (["1,250", "3"], ["1,250", "3"]),
        (["€2.5", "$3"], ["€2.5", "$3"]),
        (["333 123 456", "7"], ["333 123 456", "7"]),
    ],
)
def test_amounts_lose_their_marks_only_where_they_read_one_way(kit, tmp_path, cells, read):
    (tmp_path / "a.csv").write_text("item;price\n" + "".join(f"tea;{cell}\n" for cell in cells), encoding="utf-8")
    assert [row["price"] for row in run(kit, "read_file", paths=["a.csv"])] == read


def test_settings_in_json_are_read_as_text(kit, tmp_path):
    (tmp_path / "a.json").write_text(text := '{"name": "x", "files": ["a"]}')
    passage = run(kit, "read_file", paths=["a.json"])
    assert (passage.text, passage.verbatim) == (text, False)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "item,price\ntea,2\njam,3\nTotal,5\n", "looks like a total"),
        ("a.csv", "tea,2\njam,3\n", "Put a header"),
        ("a.csv", "item,price\ntea,2\njam,3\noat,4,5\n", "line 4"),
        ("a.jsonl", '{"a": 1}\n{"a":\n', "line 2"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.pdf", "not a PDF", "damaged"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_would_mislead_is_refused(kit, tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(ToolError, match=cause):
        run(kit, "read_file", paths=[name])


def test_a_pdf_is_read_and_searched_unless_it_is_a_scan_or_locked(kit, tmp_path):
    writer = pypdf.PdfWriter()
    page = writer.add_blank_page(200, 200)
    writer.write(tmp_path / "scan.pdf")
    font = DictionaryObject({NameObject("/Subtype"): NameObject("/Type1")})
    fonts = DictionaryObject({NameObject("/F"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    (stream := StreamObject()).set_data(b"BT /F 12 Tf 10 10 Td (Rent is 900) Tj ET")
    page.replace_contents(stream)
    writer.write(tmp_path / "lease.pdf")
    writer.encrypt("secret")
    writer.write(tmp_path / "locked.pdf")
    assert run(kit, "read_file", paths=["lease.pdf"]).text == "Rent is 900"
    assert run(kit, "search_files", text="rent").text == "lease.pdf:1: Rent is 900"
    for name, cause in (("scan.pdf", "no text"), ("locked.pdf", "encrypted")):
        with pytest.raises(ToolError, match=cause):
            run(kit, "read_file", paths=[name])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.text('ab1,;"|', min_size=1, max_size=5)] * 2), min_size=1), st.sampled_from(",;\t|"))
def test_a_table_reads_back_whatever_its_separator(rows, separator):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows([("item", "price"), *rows])
    assert read_table("a.csv", text.getvalue()) == [{"item": item, "price": price} for item, price in rows]


def test_a_list_that_is_cut_twice_says_both(kit, monkeypatch):
    monkeypatch.setattr(reading.finding, "MAX_WALKED", 4)
    monkeypatch.setattr(reading.listing, "MAX_SHOWN", 1)
    assert run(kit, "find_files").note["en"].startswith("Only the first 1 of 3 are shown. Stopped after 4 names")


def test_the_facts_of_a_file_give_its_name_as_it_is(kit, tmp_path):
    (tmp_path / "icon-{size}.txt").write_text("abc")
    assert run(kit, "file_facts", path="icon-{size}.txt").heading["en"].startswith("icon-{size}.txt exists. Size: 3 B.")
