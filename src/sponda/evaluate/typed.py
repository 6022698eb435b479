"""From a row as a person types it, in JSON or in a spreadsheet's cells, to a case."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from sponda.errors import SpondaError
from sponda.evaluate.case import CHAT, Case, Expect
from sponda.evaluate.figures import readings
from sponda.evaluate.vocabulary import listed, other_names
from sponda.lang import fold
from sponda.lang.words import spaced
from sponda.tools.settings import no_such

_ABOUT = ("id", "lang", "kind")
_KEYS = (*_ABOUT, "version", "note", "now", "question", "expect", "tool", "arguments", "answer", *Expect.model_fields)
_NUMBER = re.compile(r"-?\d+(?:(?:[.,]\d+)*|(?:[.,]\d+)?[eE][-+]?\d{1,2})")
_DEBIT = re.compile(r"\((\d[\d.,]*)\)|(\d[\d.,]*)-")  # a negative number, as accounts write it
_CELL_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/[AD]")
_ROUNDED_FROM = 10**11  # a spreadsheet saves a longer number with an exponent, and without its last digits
_GROUPING_SPACE = re.compile(r"(?<=\d)[ '’\u00a0\u202f](?=\d{3}\b)")


@lru_cache(maxsize=1024)
def key_for(name: str) -> str | None:
    """The key that a column's name stands for: "Expected tool" is `tool`."""
    words = re.findall(r"[^\W_]+", fold(spaced(name)))
    for each in ("_".join(words), *(("_".join(words[1:]),) if words[:1] == ["expected"] else ())):
        if each in _KEYS or each in other_names():
            return each if each in _KEYS else other_names()[each]
    return None


def to_case(row: Mapping[str, Any], place: str, default_id: str) -> Case:
    given = _by_key(row, place)
    if given.get("version", 1) not in (1, "1"):
        raise SpondaError(f"{place}: the case is in format {given['version']}, and this Sponda reads format 1.")
    if "question" not in given:
        raise SpondaError(f"{place}: there is no question. Add one, or remove the row.")
    nested = given.get("expect", {})
    if not isinstance(nested, dict):
        nested = {"answer": nested}
    for name in (name for name in nested if not key_for(name)):
        raise no_such(f"{place}: expect", "key", name, Expect.model_fields)
    turns = given["question"]
    try:
        case = Case.model_validate(
            {"id": default_id, **{key: given[key] for key in _ABOUT if key in given}}
            | {"turns": turns.split(" >> ") if isinstance(turns, str) else turns}
            | {"now": _moment(given.get("now"), place), "expect": _expect(given | _by_key(nested, place), place)}
        )
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(str(part) for part in first["loc"] if str(part).isidentifier())
        if where.startswith("expect.numbers"):
            raise SpondaError(f"{place}: {str(first['input'])[:60]} is not a number. Write one in digits.") from None
        raise SpondaError(f"{place}: {where}: {first['msg'].replace('tuple', 'list')}.") from None
    if case.expect == Expect():
        raise SpondaError(
            f"{place}: nothing is expected. Add one of: tool, answer, numbers, words, asks, declines, no_calls."
        )
    if case.expect.asks and case.expect.declines:
        raise SpondaError(f"{place}: an answer either asks or declines. Keep one of them.")
    return case


def _by_key(row: Mapping[str, Any], place: str) -> dict[str, Any]:
    """Other columns are the user's own, but a misspelt one would drop a check and let a wrong answer pass."""
    given: dict[str, Any] = {}
    for name, value in row.items():
        if value is None or value == "":
            continue
        if (key := key_for(name)) in given:
            raise SpondaError(f"{place}: {name} repeats {key}. Keep one of them.")
        if key:
            given[key] = value
        elif close := _misspelt(name):
            raise SpondaError(f"{place}: no such key: {name}. Did you mean {close}? If not, give it another name.")
    return given


@lru_cache(maxsize=1024)
def _misspelt(name: str) -> str | None:
    return next(iter(get_close_matches(fold(name), _KEYS, n=1, cutoff=0.8)), None)


def _expect(given: dict[str, Any], place: str) -> dict[str, Any]:
    expect = {key: _flag(given.get(key, False), f"{place}: {key}") for key in ("asks", "declines", "no_calls")}
    numbers = _numbers(given.get("numbers", []), f"{place}: numbers")
    words = _words(given.get("words", []))
    for answer in _as_list(given.get("answer", [])):
        if isinstance(answer, str) and not (_NUMBER.fullmatch(_plain(answer)) or _CELL_ERROR.fullmatch(answer)):
            words += _words(answer)
        else:
            numbers += _numbers(answer, f"{place}: answer")
    intent, calls, tool = given.get("intent"), _as_list(_json(given.get("calls", []), place)), given.get("tool")
    if tool == CHAT or (tool and (expect["asks"] or expect["declines"])):
        intent = tool
    elif tool:
        calls = [*calls, {"operation": tool, "args": _arguments(given.get("arguments", {}), f"{place}: arguments")}]
    elif "arguments" in given:
        raise SpondaError(f"{place}: there are arguments but no tool. Name the tool that takes them.")
    return {**expect, "intent": intent, "calls": calls, "numbers": numbers, "words": words}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _json(value: Any, place: str) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        raise SpondaError(f"{place}: {value[:60]!r} is not valid JSON. Use straight double quotes.") from None


def _arguments(value: Any, place: str) -> Any:
    if not isinstance(value, str) or value.lstrip().startswith("{"):
        return _json(value, place)
    pairs = [pair.partition("=") for pair in re.split(r";|,(?= ?[\w.-]+ ?=)", value) if pair.strip()]
    if not all(name.strip() and sign for name, sign, _ in pairs):
        raise SpondaError(f"{place}: {value[:60]!r} cannot be read. Write name=value; name=value, or a JSON object.")
    return {name.strip(): text.strip() for name, _, text in pairs}


def _numbers(value: Any, place: str) -> list[Any]:
    if isinstance(value, bool):
        raise SpondaError(f"{place}: {json.dumps(value)} is not a number. Give a number, or words in quotes.")
    if isinstance(value, list):
        return [number for each in value for number in (_numbers(each, place) if isinstance(each, str) else [each])]
    if not isinstance(value, str):
        return [value]
    return [_number(each, place) for each in re.split(r";|, ", value) if each.strip()]


def _plain(text: str) -> str:
    """A number with no spaces or plus, any minus in front, and a digit before its decimal mark."""
    text = _GROUPING_SPACE.sub("", text.strip()).removeprefix("+").replace("−", "-")
    text = f"-{debit[1] or debit[2]}" if (debit := _DEBIT.fullmatch(text)) else text
    return re.sub(r"^(-?)(?=[.,]\d)", r"\g<1>0", text)


def _number(text: str, place: str) -> float:
    text = _plain(text)
    if "e" in text.lower() and _NUMBER.fullmatch(text):
        return _with_exponent(text, place)
    found = readings(text) if len(text) < 50 and _NUMBER.fullmatch(text) else set()
    if len(found) > 1:
        whole, part = re.split(r"[.,]", text)
        raise SpondaError(f"{place}: {text} reads two ways. Write {whole}{part} or {whole}.{part}0.")
    if not found:
        raise SpondaError(f"{place}: {text[:60]!r} is not a number. Write it with no unit, and separate numbers with ;")
    return found.pop()


def _with_exponent(text: str, place: str) -> float:
    value = Decimal(text.replace(",", "."))
    if abs(value) >= _ROUNDED_FROM and int(value.as_tuple().exponent) > 0:
        raise SpondaError(f"{place}: {text} may have lost digits. Write them all, in a cell formatted as text.")
    return int(value) if value == int(value) else float(value)


def _words(value: Any) -> list[Any]:
    groups = [each for each in value.split(";") if each.strip()] if isinstance(value, str) else _as_list(value)
    return [each.split("|") if isinstance(each, str) else _as_list(each) for each in groups]


def _flag(value: Any, place: str) -> bool:
    if (word := fold(str(value)).strip()) not in (*listed("yes"), *listed("no")):
        raise SpondaError(f"{place}: {word[:60]!r} is neither yes nor no. Write one of them, or leave it out.")
    return word in listed("yes")


def _moment(value: Any, place: str) -> datetime | None:
    try:
        return None if value is None else datetime.fromisoformat(value)
    except (ValueError, TypeError):
        raise SpondaError(
            f"{place}: now: {str(value)[:60]!r} is not an ISO time. Write it as 2026-02-25T14:00, "
            "which spreadsheets leave as it is."
        ) from None
