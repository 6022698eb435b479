from sponda import Agent
from sponda.cli.display import Display
from sponda.models import ScriptedModel
from sponda.workspace import Workspace


def test_a_question_shows_its_choices_and_a_name_in_reply_keeps_the_language(tmp_path, capsys):
    (tmp_path / "app.yaml").write_text("server:\n  port: 8080\ndb:\n  port: 5432\n")
    chat = Agent(Workspace(tmp_path), ScriptedModel([]), approve=lambda call: True).conversation()
    Display().finish(chat.ask("set the port to 9090 in app.yaml"))
    assert capsys.readouterr().out.endswith("?\n- server.port\n- db.port\n")
    assert chat.ask("db").text == "Set db.port to 9090 in app.yaml."
