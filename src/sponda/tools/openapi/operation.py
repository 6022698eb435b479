"""The operations of a document, each with a name of its own."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.effects import Effect, effect_of, only_searches
from sponda.tools.openapi import responses
from sponda.tools.openapi.document import check_version
from sponda.tools.openapi.parameters import JSON, Parameter, paging_inputs, read_parameters
from sponda.tools.openapi.references import References, mapping
from sponda.tools.openapi.schemes import Scheme, is_key, schemes_of
from sponda.tools.paging.guess import guess_paging
from sponda.tools.paging.settings import Paging

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")
SAFE_METHODS = ("GET", "HEAD")
_LONGEST_NAME = 64  # what model servers take

Notify = Callable[[str], None]


def to_stderr(notice: str) -> None:
    print(notice, file=sys.stderr)


@dataclass(frozen=True)
class Operation:
    """`method` is in capitals. `security` holds the sets of credentials of which any one will do."""

    name: str
    method: str
    path: str
    description: str
    paging: Paging | None
    returns: tuple[str, ...]
    inputs: dict[str, Parameter] = field(repr=False)
    media_type: str | None = field(repr=False)
    accept: str = field(repr=False)
    servers: Any = field(repr=False)
    security: list[list[Scheme]] = field(repr=False)
    _response: Json | None = field(repr=False)
    _refs: References = field(repr=False, compare=False)
    searches: bool = False  # a POST that only reads

    @cached_property
    def parameters(self) -> Json:
        return self.parameters_without(())

    @cached_property
    def writes(self) -> bool:
        """A GET does where its name, its description or the end of its path says so."""
        if self.searches:
            return False
        if self.method not in SAFE_METHODS or effect_of(self.name, self.description) is Effect.CHANGES:
            return True
        segments = self.path.partition("?")[0].strip("/").split("/")
        last = next((each for each in reversed(segments) if "{" not in each), "")
        # Before a placeholder the word may name a kind of thing: `/trigger/{id}`.
        names_thing = last != segments[-1] and effect_of("", self.description) is Effect.READS
        return effect_of(last, "") is Effect.CHANGES and not names_thing

    @cached_property
    def response(self) -> Json | None:
        # Inlined only when asked for: in a large document it would be most of the time spent.
        try:
            return None if self._response is None else self._refs.schema(self._response)
        except SpondaError:
            return None

    def parameters_without(self, hidden: tuple[str | None, ...]) -> Json:
        shown = {name: each for name, each in self.inputs.items() if name not in hidden}
        required = [name for name, each in shown.items() if each.required and not each.is_preset]
        schema = {"type": "object", "properties": {name: each.schema for name, each in shown.items()}}
        return schema | ({"required": required} if required else {})


def operations(document: Json, notify: Notify = to_stderr) -> list[Operation]:
    """Every operation that can be used. `notify` is told of each one that cannot."""
    return read_operations(document, notify, lambda names: names)


def read_operations(document: Json, notify: Notify, choose: Callable[[list[str]], list[str]]) -> list[Operation]:
    """Those of the operations whose names `choose` keeps. The others are not read, so they cause no notice."""
    check_version(document, "The document")
    refs = References(document)
    entries = list(_entries(refs, notify))
    named = dict(zip(_names(entries), entries, strict=True))
    found = []
    for name in choose(list(named)):
        method, path, item = named[name]
        try:
            found.append(_operation(name, method, path, item, refs, notify))
        except SpondaError as error:
            notify(f"Skipped {name} ({method.upper()} {path}): {error}")
    return found


def _entries(refs: References, notify: Notify) -> Iterator[tuple[str, str, Json]]:
    for path, declared in mapping(refs.document.get("paths")).items():
        if path.startswith("x-"):
            continue
        try:
            if not isinstance(declared or {}, dict):
                raise SpondaError("it must map each method to an operation.")
            item = {key.lower(): value for key, value in refs.resolve(declared).items()}
        except SpondaError as error:
            notify(f"Skipped {path}: {error}")
        else:
            yield from ((method, path, item) for method in item if method in METHODS)


def _identifier(text: str) -> str:
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9_-]+", "_", unaccented).strip("_")[:_LONGEST_NAME]


def _names(entries: list[tuple[str, str, Json]]) -> list[str]:
    """An operation's id, or else its method and path. A name that is taken gets a number."""
    ids = [_identifier(str(mapping(item[method]).get("operationId") or "")) for method, _, item in entries]
    reserved, counts = set(ids), dict[str, int]()
    names: dict[str, None] = {}
    for own, (method, path, _) in zip(ids, entries, strict=True):
        name = stem = own or _identifier(f"{method} {path.replace('{', ' by ').replace('-', ' ')}")
        while name in names or (name != own and name in reserved):
            counts[stem] = counts.get(stem, 1) + 1
            suffix = f"_{counts[stem]}"
            name = stem[: _LONGEST_NAME - len(suffix)] + suffix
        names[name] = None
    return list(names)


def _operation(name: str, method: str, path: str, item: Json, refs: References, notify: Notify) -> Operation:
    if not isinstance(item[method], dict):
        raise SpondaError("an operation must be a mapping, with its parameters and responses.")
    declared = refs.resolve(item[method])
    security = schemes_of(declared, refs)
    inputs, media_type = read_parameters(path, item, declared, refs)
    inputs = {key: each for key, each in inputs.items() if not is_key(each, security)}
    try:
        accept, response = responses.success(declared, refs)
        fields = responses.fields(response, refs)
    except SpondaError as error:
        notify(f"{name} ({method.upper()} {path}) is loaded without its response's schema: {error}")
        accept, response, fields = JSON, None, {}
    texts = (str(declared.get(key) or "").strip() for key in ("summary", "description"))
    description = "\n\n".join(dict.fromkeys(filter(None, texts))) or str(item.get("summary") or "")
    of_record = any(each.location == "path" for each in inputs.values())
    paging = guess_paging(paging_inputs(inputs), fields, of_record=of_record)
    lists = paging is not None or any("[]" in each for each in fields)
    searches = method == "post" and _searches(name, path, description, declared, list(inputs), lists=lists)
    paging = paging if method == "get" or searches else None
    returns = tuple(dict.fromkeys(each.rpartition(".")[2] for each in fields))
    servers = declared.get("servers") or item.get("servers")
    wire = (inputs, media_type, accept, servers, security)
    return Operation(name, method.upper(), path, description, paging, returns, *wire, response, refs, searches)


def _searches(name: str, path: str, description: str, declared: Json, inputs: list[str], *, lists: bool) -> bool:
    last = path.partition("?")[0].rstrip("/").rpartition("/")[2]
    if "201" in mapping(declared.get("responses")) or effect_of(last, "") is Effect.CHANGES:
        return False
    return only_searches(re.sub(r"^[Pp]ost(?![a-z])|[_-]post$", "", name), description, [last, *inputs], lists=lists)
