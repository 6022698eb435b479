"""Finds the toolkit that `--toolkit` names."""

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from types import ModuleType
from typing import Any

from sponda.errors import SpondaError
from sponda.tools.settings import no_such
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit

BUILT_IN = {"demo": "sponda.demo:toolkit"}
_FORMS = f"Give --toolkit workspace, {', '.join(BUILT_IN)}, MODULE:NAME or FILE.py:NAME."


def load_toolkit(spec: str, *, base_url: str | None, now: datetime | None) -> Toolkit:
    place = f"--toolkit {spec}"
    source, _, name = BUILT_IN.get(spec, spec).rpartition(":")
    if not source or not name.isidentifier():
        raise SpondaError(f"{place}: not a toolkit's name. {_FORMS}")
    with _blamed_on(place):
        module = _import_file(Path(source).expanduser()) if source.endswith(".py") else _import_module(source)
    if not hasattr(module, name):
        raise no_such(place, "name", name, [each for each in vars(module) if not each.startswith("_")])
    with _blamed_on(place):
        found = getattr(module, name)
        # Ignoring the flag would send the calls to another API than the one that the user named.
        if base_url is not None and not (callable(found) and _takes(found, "base_url")):
            raise SpondaError(f"--base-url cannot apply, since {name} is not a function that takes base_url.")
        return _as_toolkit(_called(found, {"base_url": base_url, "now": now}) if callable(found) else found)


@contextmanager
def _blamed_on(place: str) -> Iterator[None]:
    try:
        yield
    except SpondaError as error:
        raise SpondaError(f"{place}: {error}") from error
    except (Exception, SystemExit) as error:
        raise SpondaError(f"{place}: {type(error).__name__}: {error}") from error


def _import_module(name: str) -> ModuleType:
    # A built-in toolkit must not pick up files from whichever folder the user happens to be in.
    if not name.startswith("sponda."):
        sys.path.insert(0, str(Path.cwd()))
    return importlib.import_module(name)


def _import_file(path: Path) -> ModuleType:
    # A name of its own, so that a file called `calendar.py` does not replace the standard module.
    spec = importlib.util.spec_from_file_location(f"_toolkit_{path.stem}", path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise SpondaError("no such file.")
    sys.path.append(str(path.resolve().parent))
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _takes(function: Callable[..., Any], name: str) -> bool:
    parameters = inspect.signature(function).parameters
    return name in parameters or any(each.kind is each.VAR_KEYWORD for each in parameters.values())


def _called(factory: Callable[..., Any], offered: dict[str, Any]) -> Any:
    """A flag that was not given leaves the function's own default in place."""
    required = [
        each.name
        for each in inspect.signature(factory).parameters.values()
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    if unknown := [name for name in required if name not in offered]:
        raise SpondaError(f"the function needs {unknown[0]}. If it is a tool, name a list that holds it.")
    given = {name: value for name, value in offered.items() if value is not None and _takes(factory, name)}
    return factory(**(dict.fromkeys(required) | given))


def _as_toolkit(found: object) -> Toolkit:
    if isinstance(found, Toolkit):
        return found
    if isinstance(found, Tool):
        return Toolkit([found])
    if isinstance(found, list | tuple):
        return Toolkit(found)
    raise SpondaError(
        f"got {type(found).__name__}. Name a Toolkit, a list of functions, or a function that returns one."
    )
