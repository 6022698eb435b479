"""Finds the tools that `--toolkit`, `--openapi`, `--mcp` and `--tools` name."""

import re
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import urlsplit

from sponda.cli.options import WORKSPACE, ToolkitFlags
from sponda.cli.problems import report
from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.file.places import blamed_on, check_known
from sponda.tools.file.text import beside
from sponda.tools.loading.code import Code, as_toolkit, names_code, takes
from sponda.tools.loading.file import load_file
from sponda.tools.loading.sources import Source, Sources
from sponda.tools.toolkit import Toolkit

BUILT_IN = {"demo": "sponda.demo:toolkit"}
_FORMS = f"Give --toolkit workspace, {', '.join(BUILT_IN)}, FILE.toml, MODULE:NAME or FILE.py:NAME."
_OTHER_FLAGS = {".json": "--openapi, --mcp or --tools", ".jsonl": "--tools", ".yaml": "--openapi", ".yml": "--openapi"}


def toolkit_file(spec: str) -> Path | None:
    """The toolkit file that `--toolkit` names, unless it names code."""
    path = beside(Path(), spec)
    is_file = ".toml" in spec.lower() or (path.is_file() and path.suffix != ".py")
    return path if is_file and spec != WORKSPACE and not names_code(BUILT_IN.get(spec, spec)) else None


def load_toolkit(spec: str, *, base_url: str | None, now: datetime | None) -> Toolkit:
    path, place = beside(Path(), spec), f"--toolkit {spec}"
    if flag := _OTHER_FLAGS.get(path.suffix.lower()):
        raise SpondaError(f"{place}: a toolkit file is TOML. Did you mean {flag}?")
    if toolkit_file(spec):
        return load_file(path, Toolkit(), base_url=base_url, now=now, notify=report)
    if not names_code(BUILT_IN.get(spec, spec)):
        raise SpondaError(f"{place}: not a toolkit's name. {_FORMS}")
    with blamed_on(place):
        found = Code(Path()).find(BUILT_IN.get(spec, spec))
        # Ignoring the flag would send the calls to another API than the one that the user named.
        if base_url is not None and not takes(found, "base_url"):
            raise SpondaError("--base-url cannot apply, since this is not a function that takes base_url.")
        return as_toolkit(found, Toolkit, base_url=base_url, now=now)


def load_sources(flags: ToolkitFlags) -> Toolkit:
    """The tools of the source flags, after those of `--toolkit`. `--base-url` goes to `--openapi` if it is there."""
    own_url = flags.base_url if flags.openapi or flags.toolkit is None else None
    start = None
    if flags.toolkit is not None:
        start = load_toolkit(flags.toolkit, base_url=None if own_url else flags.base_url, now=flags.now)
        if start.groups:
            raise SpondaError(f"--toolkit {flags.toolkit} has groups. Add sources and their groups in a toolkit file.")
    trust: Json = {"trust_hints": flags.trust_hints}
    sources: dict[str, Source] = {}
    for kind, value in flags.sources:
        name = _short_name(value)
        name = f"{name}{len(sources) + 1}" if name in sources else name
        sources[name] = Source(name, f"--{kind}", {kind: value} | (trust if kind == "mcp" else {}))
    own = set(start.tools if start else ())
    kit = Sources(Path(), report, own_url, flags.now).fill(Toolkit(), list(sources.values()), start)
    added = [name for name in kit.tools if name not in own]
    for pattern in flags.reads or ():
        for name in [name for name in added if fnmatchcase(name, pattern)] or [pattern]:
            check_known(f"--reads {pattern}", "tool", name, added)
            kit.configure(name, writes=False)
    return kit


def _short_name(value: str) -> str:
    """A URL's host, or the stem of a file or a program."""
    words = value.split() or [""]
    try:
        name = urlsplit(words[0]).hostname or Path(words[0]).stem
    except ValueError:
        name = ""
    return re.sub(r"\W+", "_", name).strip("_") or "source"
