"""The folder's own keys and columns overrule the classifier only where they explain a whole message."""

import pytest

from sponda.workspace import Workspace

COMMAND = ("run_command", "replace_text", "read_file")


@pytest.fixture
def claims(tmp_path):
    (tmp_path / "compose.yaml").write_text("services:\n  nginx:\n    restart: always\n    replicas: 2\n")
    (tmp_path / "requirements.txt").write_text("flask==3.0\npandas==1.5\n")
    (tmp_path / "orders.csv").write_text("supplier,amount\nAcme,3\nBolt,4\n")
    return Workspace(tmp_path).routing.claims


def test_an_order_about_a_key_is_an_edit(claims):
    assert claims("set replicas to 3", COMMAND, True) == "replace_text"


def test_a_question_about_a_column_is_a_read(claims):
    assert claims("what is the total amount for Acme?", ("search_web", *COMMAND), False) == "read_file"


@pytest.mark.parametrize(
    "text", ["restart nginx", "stop nginx", "start nginx", "install flask", "uninstall flask", "upgrade pandas"]
)
def test_a_command_that_names_a_key_stays_a_command(claims, text):
    assert not claims(text, COMMAND, True)


def test_a_question_is_never_claimed_for_an_edit(claims):
    assert not claims("set replicas to 3", COMMAND, False)


def test_an_edit_that_the_classifier_finds_unlikely_is_not_tried(claims):
    assert not claims("set replicas to 3", ("run_command", "search_web", "read_file", "replace_text"), True)


def test_an_order_that_code_reads_whole_is_not_left_to_the_model(claims):
    assert claims("set replicas to 3", ("read_file", "replace_text", "chat"), True) == "replace_text"


def test_a_figure_from_a_table_is_no_edit(claims):
    assert claims("mean amount for Acme in orders.csv", ("replace_text", "read_file"), True) == "read_file"
