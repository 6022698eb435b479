"""The demo's declarations, written as a toolkit file over the plant's OpenAPI document."""

import json
import re
import threading
import tomllib
from pathlib import Path

import pytest

from sponda import Agent, Toolkit, demo
from sponda.demo.plant import Server
from sponda.demo.plant.routes import openapi
from sponda.models import ScriptedModel


def as_toml(value):
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{as_toml(key)} = {as_toml(each)}' for key, each in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)


@pytest.fixture(scope="module")
def kits(now, tmp_path_factory):
    server = Server(0, now)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url, folder = f"http://127.0.0.1:{server.server_port}", tmp_path_factory.mktemp("plant")
    in_python = demo.toolkit(url)
    settings, examples = (
        tomllib.loads(Path(demo.__file__).with_name(name).read_text(encoding="utf-8"))
        for name in ("settings.toml", "examples.toml")
    )
    classes = settings.pop("anomaly_classes")
    for name, keys in settings["tools"].items():
        keys |= {"examples": examples[name], "description": in_python.tools[name].description}
        keys |= classes if name in ("get_active_anomalies", "get_anomaly_history") else {}
    content = {"version": 1, "sources": {"plant": {"openapi": "plant.json"}}} | settings
    (folder / "plant.json").write_text(json.dumps(openapi()))
    lines = (f"{key} = {as_toml(value)}\n" for key, value in content.items())
    (folder / "plant.toml").write_text("".join(lines), encoding="utf-8")
    yield in_python, Toolkit.load(folder / "plant.toml", base_url=url)
    server.shutdown()
    server.server_close()


def test_the_file_declares_what_the_demo_does(kits):
    def declared(kit):
        # Only the document knows the fields of a result.
        tools = {
            name: (tool.description, tool.period, set(tool.required), tool.settings.model_dump(exclude={"returns"}))
            for name, tool in kit.tools.items()
        }
        return tools, kit.fields, kit.catalogues

    assert declared(kits[1]) == declared(kits[0])


def test_the_file_answers_as_the_demo_does(kits, now):
    agents = [Agent(kit, ScriptedModel(), now=now) for kit in kits]
    for question in (
        "Quante volte si è attivata la pompa 3 ieri?",
        "Mostrami gli errori della Stazione Nord di ieri",
        "How much energy did the north station use last week?",
        "Who is on duty today?",
        "How many anomalies are open at Stazione Sud?",
    ):
        from_python, from_file = (agent.ask(question) for agent in agents)
        assert (from_file.text, from_file.trace.path) == (from_python.text, "direct")


def test_the_file_in_the_docs_loads(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "your-api.md").read_text(encoding="utf-8")
    example = re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1].replace("localhost:8044", "127.0.0.1:1")
    (tmp_path / "plant.toml").write_text(example, encoding="utf-8")
    (tmp_path / "plant.openapi.json").write_text(json.dumps(openapi()))
    kit = Toolkit.load(tmp_path / "plant.toml")
    assert (kit.tools["get_history"].settings.window.days, kit.catalogue_of("id_impianto")) == (7, "system")
