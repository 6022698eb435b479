"""The tools on offer, found by the names that models give them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sponda.errors import SpondaError
from sponda.schema import Json

MAX_NAME = 200

_DECORATION = re.compile(r"(?<=\w)(?:<|\[|\(|:\d|[\s\"']+json$).*", re.DOTALL)
_NAMESPACE = re.compile(r"__|[.:/=]|^(?:functions?|tools?)[_-]")


def squeezed(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


class Offered:
    def __init__(self, tools: Sequence[Mapping[str, Any]]) -> None:
        self.schemas: dict[str, Json] = {}
        self._whole: dict[str, set[str]] = {}
        self._short: dict[str, set[str]] = {}
        for index, tool in enumerate(tools):
            function = tool.get("function", tool) if isinstance(tool, Mapping) else None
            if not isinstance(function, Mapping) or not isinstance(name := function.get("name"), str):
                raise SpondaError(
                    f'tools[{index}] has no name. Write {{"function": {{"name": ..., "parameters": ...}}}}.'
                )
            schema = function.get("parameters")
            self.schemas[name] = schema if isinstance(schema, dict) else {"properties": {}}
            self._whole.setdefault(squeezed(name), set()).add(name)
            for tail in _tails(name):
                self._short.setdefault(tail, set()).add(name)

    def find(self, written: str) -> str | None:
        """The one tool that `written` names, but for case, separators and namespaces. Never one that is only alike."""
        if written in self.schemas:
            return written
        if len(written) > MAX_NAME:
            return None
        tails = _tails(_DECORATION.sub("", written))
        generic = 2 if re.match(r"(?:functions?|tools?|default_api)\.", written) else 1
        found = [*map(self._whole.get, tails), *map(self._short.get, tails[:generic])]
        names = next(filter(None, found), set())
        return next(iter(names)) if len(names) == 1 else None

    def parameters(self, written: str) -> Json:
        declared = self.schemas.get(self.find(written) or "", {}).get("properties")
        return declared if isinstance(declared, dict) else {}


def _tails(name: str) -> list[str]:
    starts = [0, *(match.end() for match in _NAMESPACE.finditer(name))]
    return [squeezed(name[start:]) for start in starts]
