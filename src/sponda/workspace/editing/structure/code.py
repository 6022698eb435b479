"""The definitions in a source file, and the places where it uses a name."""

import ast
import re
from dataclasses import dataclass

from sponda.workspace.editing.document import lines_of
from sponda.workspace.editing.structure.formats import CODE, fault, format_of, python_tree

_OPENINGS = re.compile(
    r"\b(?:function\*?|def|fn|fun|sub|class|func(?: \([^)]*\))?) +([\w$]+)"
    r"|([\w$]+) *[=:] *(?:async *)?(?:function\b|\([^()]*\) *=>|[\w$]+ *=>)"
    r"|^[\w\s<>\[\]*&:,]*?\b(?!(?:if|for|while|switch|catch|function|with)\b)([\w$]+) *\([^;()]*\)[^;=(){}]*\{\s*$"
)
_LONGEST_LINE = 300


@dataclass(frozen=True)
class Definition:
    """A function or a class, on the lines `first` to `last`. `owner` is the class that holds it, where known."""

    name: str
    first: int
    last: int
    signature: str
    owner: str = ""


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def definitions(name: str, text: str) -> list[Definition]:
    if format_of(name) == "python" and not fault(name, text):
        found = []
        for owner in ast.walk(python_tree(text)):
            for node in ast.iter_child_nodes(owner):
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                    parts = [*node.decorator_list, *(node.bases if isinstance(node, ast.ClassDef) else [node.args])]
                    parts += filter(None, [getattr(node, "returns", None)])
                    first = min(each.lineno for each in (node, *node.decorator_list))
                    signature, holder = " ".join(map(ast.unparse, parts)), getattr(owner, "name", "")
                    if not any(ast.unparse(each).endswith("overload") for each in node.decorator_list):
                        found.append(Definition(node.name, first, node.end_lineno or first, signature, holder))
        return found
    lines = lines_of(text) if format_of(name) in CODE else []
    openings = ((at, _OPENINGS.search(line)) for at, line in enumerate(lines) if len(line) < _LONGEST_LINE)
    return [
        Definition(match[match.lastindex or 0], at + 1, _last(lines, at), "".join(lines[at].split()))
        for at, match in openings
        if match and not lines[at].lstrip().startswith(("#", "//", "*", "/*"))
    ]


def _last(lines: list[str], first: int) -> int:
    """A block ends where the indentation comes back, with the line that closes it."""
    depth, last = len(indent_of(lines[first])), first
    for at in range(first + 1, len(lines)):
        line = lines[at].strip()
        if line and len(indent_of(lines[at])) <= depth and not re.fullmatch(r"\{|\).*[{:]", line):
            return at + 1 if re.match(r"\}|end\b", line) else last + 1
        last = at if line else last
    return last + 1


def whole_word(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")


def uses(name: str, text: str, symbol: str) -> list[int]:
    """Where `symbol` starts in code, and not in a comment or a string. Python's `__all__` counts as code."""
    from pygments.lexers import find_lexer_class_for_filename
    from pygments.token import Name

    starts = [match.start() for match in whole_word(symbol).finditer(text)]
    if not starts or format_of(name) not in CODE or not (lexer := find_lexer_class_for_filename(name)):
        return []
    spans = [
        (at, at + len(piece))
        for at, kind, piece in lexer().get_tokens_unprocessed(text)
        if kind in Name and symbol in piece
    ]
    spans += [match.span() for match in re.finditer(r"__all__ *\+?= *[\[(][^\])]*", text)]
    inside = {at for first, last in spans for at in range(first, last)}
    return [start for start in starts if start in inside]
