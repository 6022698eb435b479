"""The format that a file's name stands for, and whether a text is well formed in it."""

import ast
import configparser
import csv
import json
import re
import tomllib
import warnings
from collections.abc import Callable
from pathlib import PurePosixPath
from xml.parsers import expat

import yaml

from sponda.tools.delimited import declared, separator_of

_SUFFIXES = {
    "json": "json jsonc webmanifest babelrc eslintrc prettierrc",
    "jsonl": "jsonl ndjson",
    "yaml": "yaml yml",
    "toml": "toml",
    "ini": "ini cfg conf cnf local service desktop editorconfig gitconfig flake8 pylintrc coveragerc",
    "env": "env properties npmrc",
    "python": "py pyi",
    "javascript": "js mjs cjs jsx",
    "braces": "ts tsx java kt go rs c h cc cpp hpp cs php swift scala dart",
    "script": "sh bash zsh rb pl r ps1 mk tf lua sql",
    "xml": "xml svg xsd plist csproj",
    "table": "csv tsv",
}
_FORMATS = {suffix: form for form, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_NAMES = {
    r"(.*/)?(requirements[^/]*|constraints|[^/]*-requirements|requirements/[^/]*)\.(txt|in)": "requirements",
    r"(.*/)?\.env(\.[^/]*)?": "env",
    r"(.*/)?([^/.]*_)?config": "ini",
    r"(.*/)?(Makefile|Dockerfile)": "script",
}
CONFIG = ("json", "yaml", "toml", "ini", "env", "requirements")
CODE = ("python", "javascript", "braces", "script")
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|//[^\n]*|/\*.*?\*/""", re.DOTALL)


def format_of(name: str) -> str:
    """Empty for prose, and for any other text with no known structure."""
    named = (form for pattern, form in _NAMES.items() if re.fullmatch(pattern, name))
    last = PurePosixPath(re.sub(r"\.(example|sample|dist)$", "", name)).name
    return next(named, "") or _FORMATS.get(last.rpartition(".")[2].lower(), "") * ("." in last)


def comment_mark(name: str, text: str) -> str:
    """Empty where a line cannot be commented out."""
    form = format_of(name)
    if form == "ini" and len(re.findall(r"(?m)^;", text)) > len(re.findall(r"(?m)^#", text)):
        return ";"
    if name.endswith((".sql", ".lua")):
        return "--"
    if form in ("javascript", "braces") or name.endswith(".jsonc"):
        return "//"
    return "" if form in ("json", "jsonl", "xml", "table") or name.endswith((".md", ".rst", ".html", ".css")) else "#"


def uncommented(text: str) -> str:
    """JSON with blanks for its comments and tabs, so that positions carry over."""
    blanked = _STRING_OR_COMMENT.sub(lambda m: re.sub(r"[^\n]", " ", m[0]) if m[0][0] == "/" else m[0], text)
    return blanked.replace("\t", " ")


def python_tree(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text)


def _javascript(text: str) -> None:
    import tree_sitter_javascript
    from tree_sitter import Language, Parser

    if Parser(Language(tree_sitter_javascript.language())).parse(text.encode(errors="replace")).root_node.has_error:
        raise ValueError("syntax error")


def _braces(text: str) -> None:
    code = _STRING_OR_COMMENT.sub("", text)
    if any(code.count(opening) != code.count(closing) for opening, closing in ("()", "[]", "{}")):
        raise ValueError("unbalanced brackets")


def _table(text: str) -> None:
    rows = csv.reader(text.split("\n")[bool(declared(text)) :], delimiter=separator_of(text, titled=False))
    if len({len(row) for row in rows if row}) > 1:
        raise ValueError("rows of unequal length")


def _env(text: str) -> None:
    if not all(re.fullmatch(r"\s*([#!;].*|(export )?[^\s=:]+\s*[=:].*)?", line) for line in text.split("\n")):
        raise ValueError("a line is not KEY=value")


def _requirements(text: str) -> None:
    if re.search(r"(?m)^[\w.-]+ +\w", text):
        raise ValueError("a line is not a requirement")


_PARSERS: dict[str, Callable[[str], object]] = {
    "json": lambda text: json.loads(uncommented(text)),
    "jsonl": lambda text: [json.loads(line) for line in text.split("\n") if line.strip()],
    "yaml": lambda text: list(yaml.compose_all(text, yaml.SafeLoader)),
    "toml": tomllib.loads,
    "ini": lambda text: configparser.RawConfigParser().read_string(text),
    "env": _env,
    "requirements": _requirements,
    "python": python_tree,
    "javascript": _javascript,
    "braces": _braces,
    "xml": lambda text: expat.ParserCreate().Parse(text, True),
    "table": _table,
}


def fault(name: str, text: str) -> str:
    """Why `text` is not well formed; empty if it is."""
    try:
        _PARSERS.get(format_of(name), str)(text)
    except (
        ValueError,
        SyntaxError,
        RecursionError,
        MemoryError,
        yaml.YAMLError,
        configparser.Error,
        csv.Error,
        expat.ExpatError,
    ) as error:
        # Only the first line, since the others quote the file, which might hold a password.
        return str(error).partition("\n")[0] or type(error).__name__
    return ""
