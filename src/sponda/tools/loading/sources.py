"""One toolkit from the tools of several sources: OpenAPI documents, MCP servers, Python code and lists."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.declarations import Declarations, Routing
from sponda.tools.file.places import blamed_on, check_known, validated
from sponda.tools.file.text import beside
from sponda.tools.listed import read_listed
from sponda.tools.loading.code import Code, Kit, as_toolkit, takes
from sponda.tools.tool import Tool

KINDS = ("openapi", "mcp", "python", "tools")


@dataclass(frozen=True)
class Source:
    """`keys` are those of a `[sources.NAME]` table. `place` starts its errors."""

    name: str
    place: str
    keys: Json


@dataclass
class Sources:
    """Opens sources whose relative paths start at `folder`."""

    folder: Path
    notify: Callable[[str], None]
    base_url: str | None = None
    now: datetime | None = None
    before_request: Callable[[], Awaitable[None]] | None = None
    code: Code = field(init=False)

    def __post_init__(self) -> None:
        self.code = Code(self.folder)

    def fill(self, kit: Kit, sources: Sequence[Source], start: Declarations | None = None) -> Kit:
        """A name that several sources share gets its source's name in front, except in Python, which may rely on it."""
        kinds = [_kind(source) for source in sources]
        self._check_base_url(sources)
        offered = list[tuple[str, Tool]]()
        if start:
            _merge(kit, start)
        for source, kind in zip(sources, kinds, strict=True):
            if kind == "python":
                with blamed_on(source.place):
                    found = self.code.find(source.keys[kind])
                    _merge(kit, as_toolkit(found, Declarations, base_url=self.base_url, now=self.now))
            else:
                offered += getattr(self, f"_{kind}")(source)
        uses = Counter([*kit.tools, *(tool.name for _, tool in offered)])
        for owner, tool in offered:
            name, read = (f"{owner}_{each}" if uses[each] > 1 else each for each in (tool.name, tool.settings.replaces))
            kit.add(replace(tool, name=name), **({"replaces": read} if read else {}))
        return kit

    def _check_base_url(self, sources: Sequence[Source]) -> None:
        # Ignoring it would send the calls to another API than the one that the user named.
        if self.base_url is not None and (count := sum(map(self._has_address, sources))) != 1:
            several = f"{count} sources have an address. Give each its own base_url"
            none = "no source is an OpenAPI document or a function that takes base_url"
            raise SpondaError(f"--base-url cannot apply, since {several if count else none}.")

    def _has_address(self, source: Source) -> bool:
        with blamed_on(source.place):
            return "openapi" in source.keys or (
                "python" in source.keys and takes(self.code.find(source.keys["python"]), "base_url")
            )

    def _openapi(self, source: Source) -> list[tuple[str, Tool]]:
        from sponda.tools.openapi import OpenApiSource, openapi_tools

        keys = source.keys | ({"base_url": self.base_url} if self.base_url else {})
        settings = validated(OpenApiSource, source.place, keys)
        with blamed_on(source.place):
            tools = openapi_tools(
                settings, name=source.name, folder=self.folder, notify=self.notify, before_request=self.before_request
            )
        return [(source.name, tool) for tool in tools]

    def _mcp(self, source: Source) -> list[tuple[str, Tool]]:
        from sponda.tools.mcp import McpSource, mcp_tools

        settings = validated(McpSource, source.place, source.keys)
        with blamed_on(source.place):
            return mcp_tools(settings, source.name, folder=self.folder, notify=self.notify)

    def _tools(self, source: Source) -> list[tuple[str, Tool]]:
        with blamed_on(source.place):
            return [(source.name, tool) for tool in read_listed(beside(self.folder, source.keys["tools"]))]


def _kind(source: Source) -> str:
    given = [kind for kind in KINDS if kind in source.keys]
    if len(given) != 1:
        raise SpondaError(f"{source.place}: give exactly one of the keys {', '.join(KINDS)}.")
    if (kind := given[0]) in ("python", "tools"):
        for key in source.keys:
            check_known(f"{source.place}.{key}", "key", key, given)
        if not isinstance(source.keys[kind], str):
            raise SpondaError(f"{source.place}.{kind}: write a text in quotes.")
    return kind


def _merge(kit: Declarations, other: Declarations) -> None:
    """`other` may belong to a module that is loaded again later, so nothing of it is shared or changed."""
    for tool in other.tools.values():
        kit.add(tool)
    kit.fields |= other.fields
    kit.catalogues |= other.catalogues
    kit.fillers |= other.fillers
    kit.previews |= other.previews
    kit.terms |= other.terms
    kit.readings |= other.readings
    kit.vision_model = kit.vision_model or other.vision_model
    for ours, theirs in ((kit.validators, other.validators), (kit.enrichers, other.enrichers)):
        for name, functions in theirs.items():
            ours.setdefault(name, []).extend(functions)
    for name, tools in other.groups.items():
        kit.group(name, tools)
    if other.routing != Routing():
        examples = {label: [*kit.routing.examples.get(label, ()), *it] for label, it in other.routing.examples.items()}
        kit.routing = replace(other.routing, examples=kit.routing.examples | examples)
