import pytest

from sponda import SpondaError
from sponda.routing.intent_training import examples, fingerprint, load
from sponda.workspace import Workspace
from sponda.workspace.routing import MOST_BYTES, WEIGHTS, mask

OWN = {"chat": {'"Zorp", what is it?'}, "read_file": {"zorp the caffè; now"}}


@pytest.fixture
def taught(tmp_path):
    """The examples that a file of the user's adds, by label."""

    def teach(content):
        (path := tmp_path / "mine.tsv").write_bytes(content if isinstance(content, bytes) else content.encode())
        found = examples(Workspace(tmp_path, examples=[path]))
        return {label: own for label, texts in found.items() if (own := {t for t in texts if "zorp" in t.lower()})}

    return teach


def test_the_shipped_weights_were_trained_on_the_shipped_examples(tmp_path):
    assert load(WEIGHTS, fingerprint(Workspace(tmp_path))), "retrain with `python -m sponda.workspace`"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("compare ../a/Cat.JPG and dog-2.webp.", "compare image.png and image.png."),
        ("read https://example.org/a.pdf then notes.md", "read https://site.com then file.txt"),
        ("open docs.rs/serde and src/main.rs", "open https://site.com and script.py"),
        ("play talk.mp3, run build.sh", "play audio.wav, run script.py"),
        ("is 3.14 in thing.xyz? e.g. not", "is 3.14 in thing.xyz? e.g. not"),
    ],
)
def test_a_name_is_masked_down_to_its_type(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "content",
    [
        'chat\t"Zorp", what is it?\nread_file\tzorp the caffè; now',
        '# mine\n\nchat "Zorp", what is it?\n  read_file   zorp the caffè; now  \n',
        '\ufeffChat\t"""Zorp"", what is it?"\r\n\t\r\nREAD_FILE\tzorp the caffè; now\t\t\r\n',
        'Label,Request,\rchat,"""Zorp"", what is it?",\r,,\rread_file,zorp the caffè; now,\r',
        'sep=;\n"chat";"""Zorp"", what is it?"\n"";""\n"read_file";"zorp the caffè; now"\n',
    ],
    ids=["plain", "typed", "windows", "commas", "semicolons"],
)
def test_a_users_examples_are_read_however_they_were_saved(taught, content):
    assert taught(content) == OWN


def test_a_users_example_counts_several_times_and_retires_the_shipped_weights(tmp_path):
    (path := tmp_path / "mine.tsv").write_text("chat\tzorp\n")
    kit = Workspace(tmp_path, examples=[path])
    assert examples(kit)["chat"].count("zorp") > 1
    assert fingerprint(kit) != fingerprint(Workspace(tmp_path))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("chat\tzorp\nread_fiel\tzorp", r"mine.tsv: line 2.*read_file"),
        ("\nchat\t\n", "mine.tsv: line 2 needs a label, a tab and a request"),
        ("chat\tzorp\ta note\n", "line 1 needs .* nothing else"),
        ("chat\tcaffè".encode("cp1252"), "not UTF-8"),
        ("chat\tzorp".encode("utf-16"), "not UTF-8"),
        (b"#" * (MOST_BYTES + 1), "5 MB"),
    ],
    ids=["label", "no request", "third column", "cp1252", "utf-16", "huge"],
)
def test_a_bad_file_is_refused_with_its_cause(taught, content, cause):
    with pytest.raises(SpondaError, match=cause):
        taught(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SpondaError, match=r"cannot read the examples in .*gone.tsv"):
        Workspace(tmp_path, examples=[tmp_path / "gone.tsv"])
