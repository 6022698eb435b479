import sys
from pathlib import Path

import pytest

from sponda.cli.config import Config, load_config

FULL = """\
model = "models/chat.gguf"
offline = true
close = ["edit"]
searxng = "http://search.test"
allow_private = true
whisper = "tiny"
examples = ["mine.tsv"]
"""


@pytest.mark.parametrize("text", [FULL, "\ufeff" + FULL.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_every_key_takes_effect_and_paths_start_at_the_file(workspace, canned_module, config, text):
    config.write_bytes(text.encode())
    assert workspace("ask", "which groups").out == "forced None, closed ['edit']\n"
    assert canned_module.Agent.given["model"] == str(config.parent / "models/chat.gguf")
    assert canned_module.Workspace.given == {
        "root": ".",
        "examples": (config.parent / "mine.tsv",),
        "searxng": "http://search.test",
        "allow_private": True,
        "whisper": "tiny",
        "offline": True,
    }


def test_flags_beat_the_environment_which_beats_the_file(workspace, canned_module, config, monkeypatch):
    def chosen(*flags):
        workspace("ask", "hello", *flags)
        agent = canned_module.Agent.given
        return agent["model"], agent["offline"], canned_module.Workspace.given["allow_private"]

    config.write_text('model = "hf:a/file"\noffline = true\nallow_private = true')
    assert chosen() == ("hf:a/file", True, True)
    monkeypatch.setenv("SPONDA_MODEL", "hf:a/variable")
    monkeypatch.setenv("SPONDA_OFFLINE", "0")
    assert chosen() == ("hf:a/variable", False, True)
    assert chosen("--model", "hf:a/flag", "--offline", "--no-allow-private") == ("hf:a/flag", True, False)


def test_close_adds_to_the_file_s_groups_and_use_overrides_them(workspace, config):
    config.write_text('close = ["edit"]')
    assert workspace("ask", "which groups", "--close", "read").out == "forced None, closed ['edit', 'read']\n"
    assert workspace("ask", "which groups", "--use", "edit").out == "forced edit, closed []\n"


def test_the_workspace_s_keys_do_not_trouble_another_toolkit(canned, config):
    config.write_text(FULL)
    assert canned("ask", "hello").status == 0


@pytest.mark.skipif(sys.platform != "linux", reason="the config folder is moved by an XDG variable")
def test_the_file_is_read_from_the_user_s_folder_alone():
    Path("config.toml").write_text("allow_private = true")
    assert load_config() == Config()
    Path("config/sponda").mkdir(parents=True)
    Path("config.toml").rename("config/sponda/config.toml")
    assert load_config() == Config(allow_private=True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"offline = true\nmodel = x", "line 2"),
        (b"allow-private = true", "Did you mean allow_private?"),
        (b'allow_private = "false"', "allow_private: write true or false"),
        (b'close = "edit"', "close: write a list"),
        (b"examples = [1]", "examples: write a list"),
        (b'close = ["edti"]', "close: no such group: edti"),
        (b'searxng = "search.test"', "searxng: 'search.test' is not an HTTP address"),
        ("# città".encode("cp1252"), "UTF-8"),
        pytest.param(b"#" * 200_000, "too large", id="huge"),
        pytest.param(b"close = " + b"[" * 50_000, "levels deep", id="nested"),
    ],
)
def test_an_error_names_the_file_and_the_place(workspace, config, content, cause):
    if content is not None:
        config.write_bytes(content)
    ran = workspace("ask", "hello")
    assert ran.status == 1 and ran.err.count("\n") == 1
    assert str(config) in ran.err and cause in ran.err


def test_the_vision_model_comes_from_the_flag_or_else_from_beside_the_file(workspace, canned_module, config):
    config.write_text('vision_model = "absent.gguf"')
    assert str(config.parent / "absent.gguf") in workspace("ask", "hello").err
    assert workspace("ask", "hello", "--vision-model", "hf:acme/eye").status == 0
    assert hasattr(canned_module.Agent.given["vision_model"], "complete")


def test_the_engines_settings_come_from_the_file_and_the_flags(workspace, config, monkeypatch):
    given = {}
    monkeypatch.setattr("sponda.models.load_model", lambda spec, **settings: given.update(settings))
    config.write_text("threads = 3\ncontext = 8192")
    workspace("ask", "hello", "--context", "2048", "--gpu-layers", "0")
    assert (given["threads"], given["context"], given["gpu_layers"]) == (3, 2048, 0)
    config.write_text('threads = "all"')
    assert "threads: write a whole number from 1 to 512" in workspace("ask", "hello").err
