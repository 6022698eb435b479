"""Telling apart the `id` of `/trucks/{id}` from that of `/drivers/{id}`.

A catalogue claims a parameter by its name, in every tool. A placeholder's name never reaches the API, so the
toolkit's copy of the document can give each a name of its own.
"""

import re
from collections import defaultdict
from typing import Any

from sponda.errors import SpondaError
from sponda.explore.words import only, parts, singulars
from sponda.schema import Json
from sponda.tools.openapi.operation import METHODS
from sponda.tools.openapi.references import References, listed, mapping

_PLACEHOLDER = re.compile(r"([^/{}]+)/\{([^/{}]+)\}")


def told_apart(document: Json) -> tuple[Json, list[str]]:
    """The document with a name of its own for each bare identifier that means several things, and the new names."""
    paths, refs = mapping(document.get("paths")), References(document)
    owners = defaultdict(set)
    for path in paths:
        for owner, name in _PLACEHOLDER.findall(path):
            owners[name].add(owner)
    shared = {name for name, each in owners.items() if len(each) > 1 and only(name, "identifiers", "names")}
    changed, given = {}, dict[str, None]()
    for path, item in paths.items():
        names = {name: _named(owner, name) for owner, name in _PLACEHOLDER.findall(path) if name in shared}
        try:
            renamed = _renamed(item, names, refs) if names else item
        except SpondaError:
            renamed, names = item, {}  # a broken reference, which is reported when the operation is loaded
        for old, new in names.items():
            path = path.replace(f"{{{old}}}", f"{{{new}}}")
        changed[path] = renamed
        given |= dict.fromkeys(names.values())
    return (document | {"paths": changed}, list(given)) if given else (document, [])


def _named(owner: str, name: str) -> str:
    *first, last = parts(owner) or ("path",)
    return "_".join([*first, next((each for each in singulars(last) if last.startswith(each)), last), name])


def _renamed(node: Any, names: dict[str, str], refs: References) -> Json:
    """A path, or one of its operations."""
    found = refs.resolve(node)
    parameters = [
        each | {"name": names.get(str(each.get("name")), each.get("name"))} if each.get("in") == "path" else each
        for each in map(refs.resolve, listed(found.get("parameters")))
    ]
    inner = {key: _renamed(each, names, refs) for key, each in found.items() if key.lower() in METHODS}
    return found | inner | ({"parameters": parameters} if parameters else {})
