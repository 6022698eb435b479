import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda import Call, ToolError, Unsure
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import mentions
from sponda.workspace.paths import named_files

NAMES = ["README.md", "shopping_list.txt", "Tax Return 2023.pdf", "a.txt", "b.txt", "chapter2.md", "cat.png"]
NESTED = ["src/main.py", "src/util.py", "lib/util.py"]
EARLIER = [Call("show_file", {"path": "a.txt"})]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("paths")
    for name in NAMES + NESTED:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).touch()
    return Folder(root)


@pytest.mark.parametrize(
    ("request_", "paths"),
    [
        ("summarise the readme", ["README.md"]),
        ("open readme.MD.", ["README.md"]),
        ("open REDME.md", ["README.md"]),
        ("open my shopping list", ["shopping_list.txt"]),
        ("what is due in tax return 2023.pdf?", ["Tax Return 2023.pdf"]),
        ("riassumi il pdf", ["Tax Return 2023.pdf"]),
        ("explain main.py", ["src/main.py"]),
        ("explain util.py in lib", ["lib/util.py"]),
        ("compare b.txt and 'a.txt'", ["b.txt", "a.txt"]),
        ("does README.md mention Node.js?", ["README.md"]),
        ("how long is it", ["a.txt"]),
        ("who wrote the second part?", ["a.txt"]),
    ],
)
def test_a_request_resolves_against_the_folder(folder, request_, paths):
    assert named_files(folder, request_, EARLIER) == paths


@pytest.mark.parametrize("request_", ["open chapter3.md", "open c.txt", "compare a.txt and gone.csv"])
def test_a_missing_name_is_never_swapped_for_another(folder, request_):
    with pytest.raises(ToolError, match="There is no"):
        named_files(folder, request_, EARLIER)


@pytest.mark.parametrize("request_", ["open my diary", "delete the invoice", "summarise chapter 3 of my book"])
def test_an_unknown_description_is_not_taken_for_the_earlier_file(folder, request_):
    with pytest.raises(Unsure):
        named_files(folder, request_, EARLIER)


def test_namesakes_are_asked_about(folder):
    with pytest.raises(Unsure) as raised:
        named_files(folder, "open util.py", [])
    assert (raised.value.about, raised.value.choices) == ("util.py", ("lib/util.py", "src/util.py"))


def test_the_only_file_of_a_type_needs_no_name(folder):
    assert named_files(folder, "what does it say", EARLIER, suffixes=(".png", ".jpg")) == ["cat.png"]


def test_mentions_include_names_that_do_not_exist_yet(folder):
    found = mentions(folder, 'copy main.py to "new copy.py", as https://example.org/a.py says')
    assert [(each.text, each.path) for each in found] == [("main.py", "src/main.py"), ("new copy.py", None)]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["a.txt", "src", " ", '"', "'", ".", "/", "é", "\0", "~"]) | st.text(max_size=3)))
def test_mentions_are_ordered_spans_of_the_request(folder, parts):
    found = mentions(folder, request := "".join(parts))
    assert all(each.text == request[each.start : each.end] for each in found)
    assert all(found[at - 1].end <= found[at].start for at in range(1, len(found)))
