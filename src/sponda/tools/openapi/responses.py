"""What a document says that an operation returns."""

from collections import deque
from itertools import islice

from sponda.schema import Json
from sponda.tools.openapi.parameters import JSON, is_json
from sponda.tools.openapi.references import References, listed, mapping

_MOST_FIELDS = 100
_MOST_SCHEMAS = 300
_DEEPEST = 3


def success(operation: Json, refs: References) -> tuple[str, Json | None]:
    """The media type to ask for, and the schema of a successful response with its references still in it."""
    responses = mapping(operation.get("responses"))
    codes = sorted(code for code in responses if code.startswith("2")) or ["default"]
    for response in (refs.resolve(responses.get(code)) for code in codes):
        produces = listed(operation.get("produces", refs.document.get("produces"))) or [JSON]
        content = {str(each): response for each in produces} if "schema" in response else response.get("content")
        if content := mapping(content):
            chosen = min(content, key=lambda each: (each != JSON, not is_json(each), "csv" not in each))
            schema = mapping(mapping(content[chosen]).get("schema"))
            refs.check(schema)
            return JSON if "*" in chosen or not chosen.isascii() else chosen, schema or None
    return JSON, None


def fields(schema: Json | None, refs: References) -> dict[str, Json]:
    """The response's fields by dotted path, outermost first. `[]` in a path stands for each item of a list."""
    found: dict[str, Json] = {}
    waiting = deque([("", 0, schema)])
    for _ in range(_MOST_SCHEMAS):
        if not waiting:
            break
        path, depth, node = waiting.popleft()
        node = refs.resolve(node)
        if path and not path.endswith("[]"):
            found.setdefault(path, node)
        for key in ("allOf", "oneOf", "anyOf"):
            waiting += ((path, depth, each) for each in listed(node.get(key))[:_MOST_FIELDS])
        if "items" in node:
            waiting.append((f"{path}[]", depth, node["items"]))
        if depth < _DEEPEST:
            named = islice(mapping(node.get("properties")).items(), _MOST_FIELDS)
            waiting += ((f"{path}.{name}" if path else name, depth + 1, each) for name, each in named)
    return dict(islice(found.items(), _MOST_FIELDS))
