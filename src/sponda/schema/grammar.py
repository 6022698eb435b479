"""A schema in the form that llama.cpp's grammars take. They silently drop a pattern that has `\\d` or `\\w`."""

import re
from typing import Any

_RANGES = {r"\d": "0-9", r"\w": "A-Za-z0-9_"}
_PIECE = re.compile(r"\[(?:\\.|[^\]\\])*\]|\\.")
_ESCAPE = re.compile(r"\\.")


def for_grammar(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(for_grammar, schema))
    if not isinstance(schema, dict):
        return schema
    return {
        key: _PIECE.sub(_spelt_out, value) if key == "pattern" and isinstance(value, str) else for_grammar(value)
        for key, value in schema.items()
    }


def _spelt_out(piece: re.Match[str]) -> str:
    if piece[0] in _RANGES:
        return f"[{_RANGES[piece[0]]}]"
    return _ESCAPE.sub(lambda escape: _RANGES.get(escape[0], escape[0]), piece[0])
