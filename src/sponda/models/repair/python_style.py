"""Arguments written as in Python. They are parsed, never evaluated."""

import ast
import re
import warnings
from keyword import kwlist
from typing import Any

from sponda.models.repair.attempt import UNREADABLE, Attempt, Unmendable
from sponda.models.repair.syntax import CONSTANTS, checked, read

_RESERVED = re.compile(rf"[(,]\s*(?:{'|'.join(kwlist)})\s*=")


class _JsonConstants(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(CONSTANTS[node.id]) if node.id in CONSTANTS else node


def python_call(name: str, parenthesised: str) -> Attempt:
    try:
        with warnings.catch_warnings(action="ignore"):
            call = ast.parse(f"f{parenthesised}", mode="eval").body
        if not isinstance(call, ast.Call) or len({each.arg for each in call.keywords}) < len(call.keywords):
            raise Unmendable(UNREADABLE)
        named = checked({each.arg: _literal(each.value) for each in call.keywords})
        return Attempt(name, named, positional=tuple(checked(_literal(each)) for each in call.args))
    except SyntaxError:
        # A parameter may be called `from`, which Python forbids.
        if _RESERVED.search(parenthesised) or re.match(r"\(\s*\w+\s*:", parenthesised):
            return Attempt(name, read(f"{{{parenthesised[1:-1]}}}")[0], "syntax")
        raise Unmendable(UNREADABLE) from None
    except (ValueError, TypeError, RecursionError, MemoryError):
        raise Unmendable(UNREADABLE) from None


def _literal(node: ast.expr) -> Any:
    return ast.literal_eval(_JsonConstants().visit(node))
