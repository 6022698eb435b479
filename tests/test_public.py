"""What users may rely on is pinned in public.txt. After a change that is meant, run this file to rewrite it."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest
import typer
from pydantic import BaseModel

from sponda.cli.commands import app
from sponda.models import ScriptedModel
from sponda.server.app import create_app
from sponda.tools.declarations import Declarations

PINNED = Path(__file__).with_name("public.txt")
# None stands for the whole of `__all__`.
MODULES = {
    "sponda": None,
    "sponda.agent": ["Conversation"],
    "sponda.answers.answer": ["Answer", "Event", "Section", "Trace"],
    "sponda.demo": ["toolkit"],
    "sponda.guards": None,
    "sponda.langchain": None,
    "sponda.models": None,
    "sponda.models.repair": ["Repaired"],
    "sponda.period": ["Period"],
    "sponda.results": None,
    "sponda.tools.openapi": ["OpenApiSource", "Paging", "openapi_tools"],
    "sponda.tools.partial": ["Partial"],
    "sponda.tools.settings": ["CatalogueSettings", "FieldSettings", "ToolSettings"],
    "sponda.turn.budget": ["Budget"],
    "sponda.understand.periods": None,
    "sponda.understand.router": ["Route"],
    "sponda.workspace": None,
}
# Other layers of Sponda call these. They are no promise to users.
INTERNAL = re.compile(r"Toolkit\.(about|catalogue_of|group_of|is_bare|suppliers)$")


def arguments(function):
    """Names, order and defaults. Annotations are left out, since each Python prints them in its own way."""
    plain = [
        each.replace(annotation=each.empty, default=each.default if is_plain(each.default) else ...)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(plain)).replace("Ellipsis", "...")


def is_plain(default):
    return default is inspect.Parameter.empty or default is None or type(default) in (bool, int, float, str)


def described(name, value):
    if inspect.isfunction(value):
        yield f"{'async ' * inspect.iscoroutinefunction(value)}{name}{arguments(value)}"
    elif not inspect.isclass(value):
        yield name
    elif issubclass(value, BaseModel) and "__init__" not in vars(value):
        own = [field for field in value.model_fields if field in value.__annotations__]
        yield f"{name}({', '.join(value.model_fields[field].alias or field for field in own)})"
    else:
        own = inspect.isfunction(value.__init__) and not getattr(value, "_is_protocol", False)
        yield name + (arguments(value.__init__) if own else "")
        inherited = vars(Declarations) if Declarations in value.__bases__ else {}
        for key, member in sorted({**inherited, **vars(value)}.items()):
            is_method = inspect.isfunction(member) or isinstance(member, property | staticmethod)
            if is_method and not key.startswith("_") and not INTERNAL.search(f"{name}.{key}"):
                yield from described(f"{name}.{key}", getattr(value, key))


def surface(section):
    if section == "commands":
        root = typer.main.get_command(app)
        for name, command in {"": root, **root.commands}.items():
            for each in sorted(command.params, key=lambda each: each.opts):
                names = "/".join(each.opts + each.secondary_opts) if each.opts[0].startswith("-") else ""
                yield " ".join(filter(None, ["sponda", name, names, each.metavar, each.envvar and f"${each.envvar}"]))
    elif section == "routes":
        routes = [each for each in create_app(ScriptedModel([])).routes if not each.path.startswith("/static/")]
        yield from (f"{'/'.join(sorted(each.methods))} {each.path}" for each in routes)
    else:
        module = import_module(section)
        for name in MODULES[section] or module.__all__:
            yield from described(name, getattr(module, name))


SECTIONS = [*MODULES, "commands", "routes"]


@pytest.mark.parametrize("section", SECTIONS)
def test_the_public_surface_is_as_pinned(section):
    if section == "sponda.langchain":
        pytest.importorskip("langchain", reason="needs the langchain extra")
    pinned = {title: lines for title, *lines in map(str.splitlines, PINNED.read_text(encoding="utf-8").split("\n\n"))}
    assert list(surface(section)) == pinned[f"# {section}"], "If the change is meant, run: python tests/test_public.py"


def test_the_manual_imports_only_public_names():
    manual = "".join(page.read_text(encoding="utf-8") for page in (PINNED.parents[1] / "docs").glob("*.md"))
    for module, names in re.findall(r"^from (sponda\S*) import (.*)", manual, re.MULTILINE):
        assert module in MODULES
        if module != "sponda.langchain":
            assert set(names.split(", ")) <= set(MODULES[module] or import_module(module).__all__)


if __name__ == "__main__":
    PINNED.write_text("\n".join("\n".join([f"# {each}", *surface(each), ""]) for each in SECTIONS), encoding="utf-8")
