"""Finds the code that `module:name` or `file.py:name` stands for."""

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from sponda.errors import SpondaError
from sponda.tools.declarations import Declarations
from sponda.tools.file.text import beside
from sponda.tools.settings import no_such
from sponda.tools.tool import Tool

Kit = TypeVar("Kit", bound=Declarations)


class Code:
    """Imports from `folder`. A file runs once, however many of its names are asked for."""

    ran_users = False  # whether this process has imported any code that is not Sponda's

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[Path, ModuleType] = {}

    def find(self, spec: str) -> Any:
        if not names_code(spec):
            raise SpondaError("name the code as module:name or file.py:name.")
        source, _, name = spec.rpartition(":")
        Code.ran_users |= not source.startswith("sponda.") or source.endswith(".py")
        module = self._file(beside(self._folder, source)) if source.endswith(".py") else self._module(source)
        if not hasattr(module, name):
            raise no_such(source, "name", name, [each for each in vars(module) if not each.startswith("_")])
        return getattr(module, name)

    def function(self, spec: str) -> Callable[..., Any]:
        found: object = self.find(spec)
        if not callable(found):
            raise SpondaError(f"{spec} is {type(found).__name__}. Name a function.")
        return found

    def _module(self, name: str) -> ModuleType:
        # A built-in toolkit must not pick up files from whichever folder the user happens to be in.
        if not name.startswith("sponda.") and (folder := str(self._folder.resolve())) not in sys.path[:1]:
            sys.path.insert(0, folder)
        return importlib.import_module(name)

    def _file(self, path: Path) -> ModuleType:
        if path not in self._files:
            # A name of its own, so that a file called `calendar.py` does not replace the standard module.
            spec = importlib.util.spec_from_file_location(f"_toolkit_{path.stem}", path)
            if not path.is_file() or spec is None or spec.loader is None:
                raise SpondaError(f"no such file: {path}.")
            sys.path.append(str(path.resolve().parent))
            self._files[path] = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(self._files[path])
        return self._files[path]


def names_code(spec: str) -> bool:
    source, _, name = spec.rpartition(":")
    return bool(source) and name.isidentifier()


def takes(found: Any, name: str) -> bool:
    """Whether `found` is a function that can be given `name`."""
    parameters = inspect.signature(found).parameters if callable(found) else {}
    return name in parameters or any(each.kind is each.VAR_KEYWORD for each in parameters.values())


def as_toolkit(found: Any, kind: type[Kit], *, base_url: str | None, now: datetime | None) -> Kit:
    """From a toolkit, a tool, a list of functions, or a function that returns one of those."""
    made = _called(found, {"base_url": base_url, "now": now}) if callable(found) else found
    if isinstance(made, kind):
        return made
    if isinstance(made, Tool):
        return kind([made])
    if isinstance(made, list | tuple):
        return kind(made)
    raise SpondaError(
        f"got {type(made).__name__}. Name a Toolkit, a list of functions, or a function that returns one."
    )


def _called(factory: Callable[..., Any], offered: dict[str, Any]) -> Any:
    """A value that was not given leaves the function's own default in place."""
    required = [
        each.name
        for each in inspect.signature(factory).parameters.values()
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    if unknown := [name for name in required if name not in offered]:
        raise SpondaError(f"the function needs {unknown[0]}. If it is a tool, name a list that holds it.")
    given = {name: value for name, value in offered.items() if value is not None and takes(factory, name)}
    return factory(**(dict.fromkeys(required) | given))
