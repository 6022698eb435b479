"""The entries of nested formats, placed by their own parsers. A container follows its members."""

import ast
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import tomlkit
import yaml
from tomlkit import items

from sponda.workspace.editing.structure.entry import Entry, Key, Kind
from sponda.workspace.editing.structure.formats import python_tree

_TOML_HEADER = re.compile(r"(?m)^[ \t]*(\[[^\n#]*\])")


def yaml_entries(text: str) -> list[Entry]:
    """For JSON too, which is YAML."""
    found: list[Entry] = []

    def walk(node: yaml.Node, key: Key, start: int, name_end: int, reached: int) -> int:
        first, end = node.start_mark.index, node.end_mark.index
        if first < reached:
            return reached  # An alias has the marks of its anchor.
        kind: Kind = "value" if isinstance(node, yaml.ScalarNode) else "map" if node.id == "mapping" else "list"  # type: ignore[attr-defined]
        flow, last = bool(getattr(node, "flow_style", False)), first
        for at, each in enumerate(() if kind == "value" else node.value):
            if kind == "map":
                name, value = each
                marks = name.start_mark.index, name.end_mark.index
                last = walk(value, (*key, str(name.value)), *marks, marks[1])
            else:
                last = walk(each, (*key, str(at)), each.start_mark.index, each.start_mark.index, last)
        end = end if flow else first + len(text[first:end].rstrip()) if kind == "value" else last
        found.append(Entry(key, kind, start, name_end, first, end, flow))
        return end

    documents = list(yaml.compose_all(text, yaml.SafeLoader))
    for at, document in enumerate(documents):
        walk(document, (str(at),) * (len(documents) > 1), document.start_mark.index, document.start_mark.index, 0)
    return found


def toml_entries(text: str) -> list[Entry]:
    """tomlkit keeps each piece's exact text but not its place, so the pieces are found in order."""
    found: list[Entry] = []

    def after(piece: str, at: int) -> int:
        return text.index(piece, at) + len(piece)

    def members(body: Any, key: Key, at: int) -> int:
        for name, item in body:
            if name is None:
                at = after(item.trivia.comment, at) if isinstance(item, items.Comment) else at
            elif isinstance(item, items.AoT):
                for index, each in enumerate(item.body):
                    at = table(each, (*key, name.key, str(index)), at)
            elif isinstance(item, items.Table):
                at = table(item, (*key, name.key), at)
            else:
                name_end = after(spelled := name.as_string().strip(), at)
                at = value(item, (*key, name.key), name_end - len(spelled), name_end)
                at = after(item.trivia.comment, at)
        return at

    def table(item: items.Table, key: Key, at: int) -> int:
        if item.is_super_table() or not (header := _TOML_HEADER.search(text, at)):
            return members(item.value.body, key, at)
        count, at = len(found), members(item.value.body, key, after(item.trivia.comment, header.end()))
        end = max((each.end for each in found[count:]), default=header.end())
        found.append(Entry(key, "map", *header.span(1), header.end(), end))
        return at

    def value(item: Any, key: Key, start: int, name_end: int) -> int:
        end = after(raw := item.as_string(), name_end)
        first = at = end - len(raw)
        kind: Kind = "list" if raw[0] == "[" else "map" if raw[0] == "{" else "value"
        if kind == "map":
            members(item.value.body, key, first)
        for index in range(len(item) if kind == "list" else 0):
            at = text.index(item.item(index).as_string(), at + 1)
            at = value(item.item(index), (*key, str(index)), at, at)
        found.append(Entry(key, kind, start, name_end, first, end, kind != "value"))
        return end

    members(tomlkit.parse(text).body, (), 0)
    return [*found, Entry((), "map", 0, 0, 0, len(text))]


def python_entries(text: str) -> list[Entry]:
    """Literals that a module or a class assigns, or that a call at the top takes by keyword."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def span(node: Any) -> tuple[int, int]:
        edges = (node.lineno - 1, node.col_offset), (node.end_lineno - 1, node.end_col_offset)
        first, last = (starts[row] + len(lines[row].encode()[:column].decode()) for row, column in edges)
        return first, last

    def value(node: ast.expr, key: Key, name: tuple[int, int]) -> Iterator[Entry]:
        if isinstance(node, ast.Dict):
            for inner, each in zip(node.keys, node.values, strict=True):
                if isinstance(inner, ast.Constant):
                    yield from value(each, (*key, str(inner.value)), span(inner))
            yield Entry(key, "map", *name, *span(node), flow=True)
        elif isinstance(node, ast.List | ast.Tuple | ast.Set):
            for at, each in enumerate(node.elts):
                yield from value(each, (*key, str(at)), (span(each)[0],) * 2)
            yield Entry(key, "list", *name, *span(node), flow=True)
        elif isinstance(node, ast.Constant | ast.UnaryOp | ast.BinOp):
            yield Entry(key, "value", *name, *span(node))

    def block(body: list[ast.stmt], key: Key) -> Iterator[Entry]:
        for node in body:
            if isinstance(node, ast.ClassDef):
                yield from block(node.body, (*key, node.name))
            elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                target, *others = node.targets if isinstance(node, ast.Assign) else [node.target]
                if isinstance(target, ast.Name) and not others:
                    yield from value(node.value, (*key, target.id), span(target))
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                for each in node.value.keywords:
                    name, start = each.arg or "", span(each)[0]
                    yield from value(each.value, (*key, name), (start, start + len(name)))

    return list(block(python_tree(text).body, ()))
