import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from sponda import SpondaError
from sponda.tools.file.editing import save_entry

TEXT = "# Ours\nversion = 1\n\n[terms]\nbig   = \"a\"  # agreed\n\n# The API\n[sources.api]\nopenapi = 'x'\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kit.toml"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_comments_layout_and_line_ends_are_kept(path, end):
    path.write_text(TEXT, newline=end)
    save_entry(path, "terms", "big", "b")
    save_entry(path, "readings", "Why?", "c")
    wanted = TEXT.replace('"a"', '"b"') + '\n[readings]\n"Why?" = "c"\n'
    assert path.read_bytes() == wanted.replace("\n", end).encode()


@pytest.mark.parametrize("terms", ["terms = { big = 'a' }", "terms.big = 'a'", "[terms]\nbig = 'a' # no line end"])
def test_a_table_may_be_written_in_any_way(path, terms):
    path.write_text(f"version = 1\n{terms}")
    save_entry(path, "terms", "very big", "b")
    assert tomllib.loads(path.read_text()) == {"version": 1, "terms": {"big": "a", "very big": "b"}}


def test_quotes_dots_and_line_breaks_stay_text(path):
    path.write_text(TEXT)
    words = 'a.b "è" \\ #\n[tools]'
    save_entry(path, "terms", words, words)
    assert tomllib.loads(path.read_text(encoding="utf-8"))["terms"] == {"big": "a", words: words}


@seed(1)
@settings(max_examples=100, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text() | st.just("\x1b"))
def test_any_text_is_saved_exactly_or_not_at_all(path, words):
    path.write_text(TEXT)
    wanted = tomllib.loads(TEXT)
    with suppress(SpondaError):
        save_entry(path, "readings", words, words)
        wanted["readings"] = {words: words}
    assert tomllib.loads(path.read_text(encoding="utf-8")) == wanted


@pytest.mark.parametrize(("text", "cause"), [("[terms", "not valid TOML"), ("terms = 3", "terms: write a table")])
def test_a_broken_file_is_left_alone(path, text, cause):
    path.write_text(text)
    with pytest.raises(SpondaError, match=cause):
        save_entry(path, "terms", "big", "b")
    assert path.read_text() == text


def test_a_full_disk_leaves_the_file_whole(path, monkeypatch):
    def write_half(self, text, **_):
        self.write_bytes(text[:9].encode())
        raise OSError(28, "No space left on device")

    path.write_text(TEXT)
    monkeypatch.setattr(Path, "write_text", write_half)
    with pytest.raises(SpondaError, match="No space left"):
        save_entry(path, "terms", "big", "b")
    assert (path.read_text(), list(path.parent.iterdir())) == (TEXT, [path])
