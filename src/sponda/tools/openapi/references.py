"""Following a document's references, and finding those that lead nowhere."""

from collections.abc import Iterator
from typing import Any

from sponda.errors import SpondaError
from sponda.schema import Json, inline
from sponda.schema.references import look_up

FILES = "x-sponda-files"  # where a loaded document keeps the files that it refers to
REFUSED = "x-sponda-refused"  # beside a reference that was not followed: the reason

_DATA = {"example", "examples", "default", "enum", "const"}


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


class References:
    def __init__(self, document: Json) -> None:
        self.document = document
        self._sound: set[str] = set()

    def resolve(self, node: Any) -> Json:
        """What `node` refers to, or `node` itself. Keys beside a reference take precedence."""
        found, seen = mapping(node), set()
        while isinstance(reference := found.get("$ref"), str):
            if reference in seen:
                raise SpondaError(f"the reference {reference} leads only to itself. Point it at a definition.")
            seen.add(reference)
            found = mapping(self._target(found)) | {key: value for key, value in found.items() if key != "$ref"}
        return found

    def schema(self, schema: Any, *, keep_null: bool = False) -> Json:
        self.check(schema)
        try:
            return inline(mapping(schema), self.document, keep_null=keep_null)
        except (TypeError, RecursionError):
            raise SpondaError("a schema is malformed, or nested too deeply. Check it with a validator.") from None

    def check(self, schema: Any) -> None:
        """Raise if any reference that can be reached from `schema` is broken."""
        waiting, seen = [schema], set()
        while waiting:
            for node in _referring(waiting.pop()):
                if (reference := node["$ref"]) not in seen and reference not in self._sound:
                    seen.add(reference)
                    waiting.append(self._target(node))
        self._sound |= seen

    def _target(self, node: Json) -> Any:
        reference = node["$ref"]
        if not reference.startswith("#"):
            reason = node.get(REFUSED, "it is in another file.")
            raise SpondaError(f"the reference {reference} was not followed: {reason}")
        if (found := look_up(reference, self.document)) is None:
            raise SpondaError(f"the reference {reference} leads nowhere. Define it, or correct its name.")
        return found


def _referring(schema: Any) -> Iterator[Json]:
    waiting = [schema]
    while waiting:
        node = waiting.pop()
        waiting += listed(node)
        for key, value in mapping(node).items():
            if key == "$ref" and isinstance(value, str):
                yield node
            elif key == "properties":
                waiting += mapping(value).values()
            elif key not in _DATA and not key.startswith("x-"):
                waiting.append(value)
