import asyncio
import os
import zipfile

import pypdf
import pytest
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from sponda import Call, ToolError, Toolkit, Unsure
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
        ("search_files", "where is load_all called", {"text": "load_all", "role": "use"}),
        ("search_files", "search my notes for spanning tree please", {"text": "spanning tree"}),
        ("search_files", "which files mention app.py", {"text": "app.py", "show": "files"}),
        ("search_files", "grep TODO in the python files", {"text": "TODO", "suffixes": [".py"]}),
        ("search_files", "cerca timeout nei log", {"text": "timeout", "path": "logs"}),
        ("search_files", "we are dropping redis, so tell me who needs it", {"role": "use"}),
        ("search_files", "dov'è definita load_all?", {"text": "load_all", "role": "definition"}),
        ("search_files", "search for import", {"text": "import"}),
        ("search_files", "how many TODOs are there outside src?", {"text": "TODO", "skip": ["src"], "show": "count"}),
        ("search_files", "grep caffè, including ignored files", {"text": "caffè", "ignored": True}),
        ("search_files", "which files don't mention os", {"text": "os", "show": "lacking"}),
        ("search_files", "is there any console.log in the code", {"text": "console.log"}),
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


def test_find_offers_near_names(kit):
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


def test_settings_in_json_are_read_as_text(kit, tmp_path):
    (tmp_path / "a.json").write_text(text := '{"name": "x", "files": ["a"]}')
    passage = run(kit, "read_file", paths=["a.json"])
    assert (passage.text, passage.verbatim) == (text, False)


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


def test_the_facts_of_a_file_give_its_name_as_it_is(kit, tmp_path):
    (tmp_path / "icon-{size}.txt").write_text("abc")
    assert run(kit, "file_facts", path="icon-{size}.txt").heading["en"].startswith("icon-{size}.txt exists. Size: 3 B.")


def ask(kit, tool, request, earlier=()):
    (call,) = kit.fillers[tool](request, earlier)
    return run(kit, call.name, **call.arguments)


def test_a_search_that_words_would_narrow_is_asked_about(kit):
    with pytest.raises(Unsure, match="since"):
        kit.fillers["search_files"]("find the TODO lines added since the release", [])


def test_a_search_names_the_words_that_it_left_out(kit):
    assert "left out: urgent" in ask(kit, "search_files", 'any urgent "TODO" around?').note["en"]


def test_a_follow_up_keeps_the_rest_of_the_search(kit):
    earlier = [Call("search_files", {"text": "a_b", "role": "use", "path": "src"})]
    assert kit.fillers["search_files"]("and c_d?", earlier)[0].arguments == earlier[0].arguments | {"text": "c_d"}


def test_ignored_files_are_named_and_count_when_asked_for_or_alone(kit, tmp_path):
    assert "git ignores: build/out.py" in run(kit, "search_files", text="TODO").note["en"]
    assert "build/out.py:1" in run(kit, "search_files", text="TODO", ignored=True).text
    (tmp_path / "build/out.py").write_text("only here\n")
    assert run(kit, "search_files", text="only here").text == "build/out.py:1: only here"


def test_installed_packages_are_said_to_be_skipped(kit, tmp_path):
    (tmp_path / "build/node_modules").mkdir()
    (tmp_path / "build/node_modules/a.js").write_text("needle")
    found = run(kit, "search_files", text="needle")
    assert (found.text, "not searched: build/node_modules/" in found.note["en"]) == ("", True)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        (".env", "DB_PASSWORD=hunter"),
        (".env.local", "export DB_URL=postgres://db:hunter@host/x"),
        (".env", "# OLD_DB=sk_hunter2"),
        ("build/local.yaml", "db: {user: a, token: hunter}"),
        ("build/run.sh", "psql postgres://db:hunter@host"),
        ("server.key", "MIIdbhunter"),
    ],
)
def test_a_search_shows_no_secret(kit, tmp_path, name, line):
    (tmp_path / name).write_text(line)
    found = run(kit, "search_files", text="db").text
    assert found.startswith(f"{name}:1:")
    assert "hunter" not in found


def test_a_secret_is_given_only_where_it_is_asked_for(kit, tmp_path):
    (tmp_path / ".env").write_text("DB_USER=app\nDB_PASSWORD=hunter\n")
    assert "hunter" not in ask(kit, "read_file", "explain .env").text
    assert "hunter" not in ask(kit, "read_file", "what are the db settings in .env?").text
    assert ask(kit, "read_file", "what is the db password in .env?").text == "DB_PASSWORD = hunter"


@pytest.mark.parametrize(
    "line",
    [
        "async def total(rows):",
        "export default class total extends Base {",
        "const total = async (rows) => {",
        "func (s *Shop) total() int {",
        "pub fn total(rows: &[Row]) -> u32 {",
        "  public static int total(List<Row> rows) {",
        "total() {",
        "total = 5",
    ],
)
def test_a_definition_is_told_from_a_use(kit, tmp_path, line):
    (tmp_path / "a.src").write_text(f"if (total(x)) {{\n{line}\nreturn total(y)\ndef total_vat():\n")
    assert ask(kit, "read_file", "where is total() defined?").text == f"a.src:2: {line.strip()}"
    assert [each[:7] for each in ask(kit, "search_files", "who calls total()").text.splitlines()] == [
        "a.src:1",
        "a.src:3",
    ]


def test_a_count_of_a_word_in_capitals_keeps_its_case_and_says_so(kit, tmp_path):
    (tmp_path / "out.md").write_text("ERROR ERROR\n0 errors\n")
    found = ask(kit, "file_facts", "how many lines of out.md contain ERROR?")
    assert found.heading["en"].endswith("out.md: 1 (times: 2, files: 1)")
    assert found.note["en"].endswith("not counted: 1.")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "server:\n  port: 80\n  port_range: 9\nmail:\n  port: 25\n"),
        ("a.toml", "[server]\nport = 80\n[mail]\nport = 25\n"),
        ("a.json", '{"server": {"port": 80}, "mail": {"port": 25}}'),
        ("a.ini", "[server]\nport = 80\n[mail]\nport: 25\n"),
    ],
)
def test_a_key_is_found_by_its_section(kit, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert ask(kit, "read_file", f"what's the mail port in {name}?").text == "mail.port = 25"
    assert ask(kit, "search_files", "qual è la porta del server?").text == "server.port = 80"
    assert ask(kit, "read_file", f"which port is set in {name}?").text == "server.port = 80\nmail.port = 25"
    assert not ask(kit, "read_file", f"what's the proxy port in {name}?").verbatim


@pytest.mark.parametrize(
    ("requests", "line"),
    [
        (["which version of flask do we use?"], "flask = 3.0.2"),
        (["what's the smtp port"], "SMTP_PORT = 587"),
        (["what's the VAT rate"], "VAT_RATE = 0.22"),
        (["what port does the database use?", "and the server?"], "server.port = 80"),
    ],
)
def test_a_key_is_found_with_no_file_named(kit, tmp_path, requests, line):
    files = {
        "requirements.txt": "flask==3.0.2\n",
        ".gitignore": ".env\n",
        ".env": "SMTP_PORT=587\n",
        "tax.py": "VAT_RATE = 0.22\n",
        "a.yaml": "server:\n  port: 80\ndatabase:\n  port: 5433\n",
        "shop.db": "",
        "server.log": "2024-05-02 08:10:00 INFO up\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    calls = []
    for request in requests:
        calls = kit.fillers["read_file"](request, calls)
    assert run(kit, calls[0].name, **calls[0].arguments).text == line


def test_a_text_that_only_a_name_has_is_not_called_absent(kit, tmp_path):
    (tmp_path / "invoice_1.txt").write_text("paid")
    assert "name of: invoice_1.txt" in run(kit, "search_files", text="invoices").note["en"]


def test_lines_are_counted_over_a_selection(kit, tmp_path):
    (tmp_path / "lib").mkdir()
    for name, content in {"a.py": b"a\n\nb\n", "b.js": b"c", "c.csv": b"1\n", "d.py": bytes(range(256))}.items():
        (tmp_path / "lib" / name).write_bytes(content)
    counted = ask(kit, "find_files", "how many lines of code are in lib?")
    assert counted.heading["en"].endswith(": 2. Lines: 4, of which blank: 1.")
    assert "unreadable: 1" in counted.note["en"]


def test_a_word_file_is_read_with_its_tables_and_no_entity_is_expanded(kit, tmp_path):
    cells = "<tc><p><r><t>Rent</t></r></p></tc><tc><p><r><t>900</t></r></p></tc>"
    body = f"<p><r><t>The </t></r><r><t>lease</t></r></p><tbl><tr>{cells}</tr></tbl>"
    xml = f'<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{body}</document>'
    for name, text in (("a.docx", xml), ("b.docx", f'<!DOCTYPE d [<!ENTITY e "x">]>{xml}')):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("word/document.xml", text)
    assert run(kit, "read_file", paths=["a.docx"]).text == "The lease\nRent | 900"
    with pytest.raises(ToolError, match="damaged"):
        run(kit, "read_file", paths=["b.docx"])


def test_a_short_source_file_is_explained_whole_and_a_long_one_from_its_outline(kit, tmp_path):
    def source(lines):
        return "\n".join(f'def step_{n}():\n    """Does {n}."""' + "\n    x = 1" * lines for n in range(9))

    (tmp_path / "job.py").write_text(source(1))
    assert ask(kit, "read_file", "explain what job.py does").text == source(1)
    (tmp_path / "job.py").write_text(source(100))
    assert ask(kit, "read_file", "explain what job.py does").text == source(0)
    assert ask(kit, "read_file", "what does step_0 do in job.py?").text == source(100).partition("\ndef step_1")[0]
