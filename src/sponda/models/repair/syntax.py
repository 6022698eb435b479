"""Where a bracketed value ends, and what it holds. Mending may change punctuation, never a value."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import isfinite
from typing import Any

import json_repair

from sponda.models.repair.attempt import CUT_OFF, UNREADABLE, Unmendable

MAX_DEPTH = 32
MAX_MENDED_TOKENS = 4000

_TOKEN = re.compile(
    r"""
      (?P<raw>(?P<mark><\|"\|>|<escape>)(?P<inside>.*?)(?P=mark))
    | (?P<long>(?P<triple>"{3}|'{3})(?:\\.|[^\\])*?(?P=triple))
    | (?P<string>"(?:[^"\\]|\\.|(?<=\ )"\w[\w\ '-]*+"(?!\s*:))*+"
        | '(?:[^'\\]|\\.|(?<=\w)'(?=\w))*+' | “[^”]*+” | ‘(?:[^’]|’(?=\w))*+’)
    | (?P<unclosed><\|"\|>|<escape>|["'“‘])
    | (?P<comment>(?<![^\s,{])(?://|\#\ )[^\n]*+|/\*.*?(?:\*/|\Z))
    | (?P<stop></?[|｜]?[a-z_]{3}|```|\[(?:/|END_)?TOOL_)
    | (?P<open>[{\[(]) | (?P<close>[}\])]) | (?P<separator>[,:=;])
    | (?P<bare>[^\s{}\[\](),:=;"](?:[^\s{}\[\](),:=;"<`]|(?<=\d):(?=\d)|\ ++(?=\w))*+)
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"""(?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt']""")
_WORD = re.compile(r"\w[\w .:@/'+-]*")
_FENCED = re.compile(r"\A```\w*|(?:```|</\w+>|<\|\w+\|>)\Z")
CONSTANTS = {"true": True, "false": False, "null": None, "none": None, "undefined": None}


def extent(text: str, start: int) -> tuple[int, str]:
    """Where the brackets that open at `start` end, and the text they span: empty if they were cut off."""
    depth, last = 0, ""
    for token in _TOKEN.finditer(text, start):
        if token.lastgroup == "unclosed":
            break
        if token.lastgroup == "stop":
            # The model went on to its closing tag, and forgot only the brace around finished arguments.
            forgot = depth == 1 and last == "}" and text[start] == "{"
            return token.start(), text[start : token.start()] + "}" if forgot else ""
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if depth == 0:
            return token.end(), text[start : token.end()]
        last = token[0]
    return len(text), ""


def read(text: str) -> tuple[Any, bool]:
    """The one value in `text`, and whether its syntax had to be mended."""
    with suppress(ValueError, RecursionError):
        return checked(json.loads(text, object_pairs_hook=_without_conflicts)), False
    text = _FENCED.sub("", text.strip()).strip()
    if re.match(r'\{\s*\\"', text):
        text = _unescaped(text)
    if not text.startswith(("{", "[")):
        raise Unmendable(UNREADABLE)
    end, whole = extent(text, 0)
    if not whole:
        raise Unmendable(CUT_OFF)
    if text[end:].replace(whole, "").strip("}],; \r\n"):
        raise Unmendable(UNREADABLE)
    return checked(_mended(whole)), True


def checked(value: Any, depth: int = 0) -> Any:
    """`value`, if it is JSON within the limit of nesting. Tuples become lists."""
    if depth > MAX_DEPTH:
        raise Unmendable(f"The arguments are nested more than {MAX_DEPTH} deep.")
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: checked(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [checked(each, depth + 1) for each in value]
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and isfinite(value)):
        return value
    raise Unmendable(UNREADABLE)


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if len(merged) < len(pairs) and any(merged[key] != value for key, value in pairs):
        raise Unmendable("An argument is given twice, with different values.")
    return merged


def _mended(text: str) -> Any:
    # The library trims, drops and invents values. It gets numbered stand-ins, and all must come back, in order.
    tokens = [each for each in islice(_TOKEN.finditer(text), MAX_MENDED_TOKENS + 1) if each.lastgroup != "comment"]
    if not tokens or tokens[-1].end() < len(text):
        raise Unmendable(UNREADABLE)
    values: list[Any] = []
    skeleton = []
    for token in tokens:
        if token.lastgroup in ("open", "close", "separator"):
            skeleton.append(token[0].translate(str.maketrans("()=;", "[]:,")))
        else:
            skeleton.append(f'"v{len(values)}"')
            values.append(_scalar(token))
    numbered = iter(enumerate(values))
    try:
        value = _restored(json_repair.loads(" ".join(skeleton)), numbered)
    except (ValueError, RecursionError):
        raise Unmendable(UNREADABLE) from None
    if next(numbered, None):
        raise Unmendable(UNREADABLE)
    return value


def _restored(shape: Any, values: Iterator[tuple[int, Any]]) -> Any:
    if isinstance(shape, dict):
        return _without_conflicts([(_restored(key, values), _restored(each, values)) for key, each in shape.items()])
    if isinstance(shape, list):
        return [_restored(each, values) for each in shape]
    number, value = next(values, (None, None))
    if shape != f"v{number}":
        raise Unmendable(UNREADABLE)
    return value


def _scalar(token: re.Match[str]) -> Any:
    match token.lastgroup:
        case "raw":
            return token["inside"]
        case "long":
            return _unescaped(token[0][3:-3])
        case "string":
            return _unescaped(token[0][1:-1])
    if token[0].lower() in CONSTANTS:
        return CONSTANTS[token[0].lower()]
    with suppress(ValueError):
        return json.loads(token[0])
    if not _WORD.fullmatch(token[0]) or token[0].endswith(".."):
        raise Unmendable(UNREADABLE)
    return token[0]


def _unescaped(text: str) -> str:
    if "\\" in _ESCAPE.sub("", text) and re.match(r"[A-Za-z]:\\(?!\\)", text):
        # In C:\data\new, \n is no line break.
        return text
    return _ESCAPE.sub(lambda escape: "'" if escape[0] == "\\'" else json.loads(f'"{escape[0]}"'), text)
