import io
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from sponda.cli.markdown import MarkdownStream

TEXT = "# Title\n\nSome **bold** text.\n\n1. one\n\n2. two\n\n```sh\nls\n\n  pwd\n```\nThe end."


def drawn(*pieces, **options):
    console = Console(file=io.StringIO(), width=60, height=5, **options)
    stream = MarkdownStream(console)
    for piece in pieces:
        stream.add(piece)
    stream.close()
    return console.file.getvalue()


def test_marks_become_layout_and_code_keeps_its_indent():
    shown = drawn(TEXT)
    assert "Some bold text." in shown and "\nls\n\n  pwd\n" in shown and "#" not in shown


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.sets(st.integers(0, len(TEXT))))
def test_the_result_does_not_depend_on_where_the_text_is_cut(cuts):
    edges = [0, *sorted(cuts), len(TEXT)]
    assert drawn(*(TEXT[start:end] for start, end in pairwise(edges))) == drawn(TEXT)


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4 and 2**3**4",
        "open __init__.py",
        "grep <pattern> <file>",
        r"match \. or C:\*",
        "[docs](http://docs.test) <http://a.test/%1b> ![a](b.png)",
        "a&#13;b&#x202e;",
        "one\ntwo",
        "42.",
        "1265. born\n1321. died",
        "| a | b |\n| - | - |\n| 1 | 2 |",
    ],
)
def test_what_markdown_would_hide_stays(text):
    assert drawn(text) == text + "\n"


def test_control_codes_stay_text_and_links_are_not_terminal_links():
    shown = drawn("\x1b[2J [a](http://a.test)", force_terminal=True)
    assert "\\x1b[2J" in shown and "\x1b[2J" not in shown and "\x1b]8" not in shown
