"""A real Gitea, from its whole document to answers and a write, with no edit. Its figures come from its own API."""

import shutil
import tempfile
from pathlib import Path

import pytest
from real import gitea, scoring

pytestmark = pytest.mark.skipif(not shutil.which("micromamba"), reason="Gitea is installed with micromamba")


@pytest.fixture
def server():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # Under root, Gitea runs as another user.
        with gitea.serve(Path(folder), quick=True) as running:
            yield running


def test_an_unedited_toolkit_answers_and_writes(server, tmp_path):
    _, changed = scoring.explore(server, tmp_path / "gitea.toml")
    assert changed == []
    issues = [each for each in server.records()["issues"]["webshop"] if not each["pull_request"]]
    still_open = [each for each in issues if each["state"] == "open"]
    bugs = [each for each in still_open if any(label["name"] == "bug" for label in each["labels"])]
    first = still_open[0]["number"]
    closing = {"owner": "acme", "repo": "webshop", "index": first, "state": "closed"}
    expected = [
        ("How many issues are there in webshop?", {"numbers": [len(issues)]}),
        ("Quanti bug aperti ci sono in webshop?", {"numbers": [len(bugs)]}),
        (f"Close issue #{first} in webshop", {"tool": "issueEditIssue", "arguments": closing}),
        ("How many open issues are there in webshop?", {"numbers": [len(still_open) - 1]}),
    ]
    cases = [{"id": text, "turns": [text], "expect": expect} for text, expect in expected]
    results = list(scoring.ask(server, tmp_path / "gitea.toml", cases))
    assert [each["answer"] for each in results if each["verdict"] != "right"] == []
