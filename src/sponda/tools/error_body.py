"""A result that holds nothing but a report of an error, as some services send with status 200."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.words import spaced, split

_DEEPEST = 4


class ErrorBody(Exception):
    """Not a `SpondaError`, which would tell the user that a write did nothing: here that is not known."""

    def __init__(self, body: Mapping[str, Any]) -> None:
        super().__init__(" ".join(_texts(body))[:1000])
        self.body = body


def refuse_error(data: Any, name: str, *, writes: bool = False) -> Any:
    """`data`, the result of the tool `name`, unless it only reports an error."""
    if isinstance(data, Mapping) and _reports_error(data, name, writes=writes):
        raise ErrorBody(data)
    return data


@cache
def _listed(kind: str) -> frozenset[str]:
    return frozenset(fold(word) for lang in LANGUAGES for word in load(lang, "api_words")["failure"][kind].split())


def _words(text: Any) -> list[str]:
    return [word.text for word in split(spaced(str(text)[:300]))]


def _has(text: Any, *kinds: str) -> bool:
    return any(word in _listed(kind) for word in _words(text) for kind in kinds)


def _only(text: Any, *kinds: str) -> bool:
    return all(_has(word, *kinds) for word in _words(text))


def _is_empty(value: Any, depth: int = 0) -> bool:
    if isinstance(value, Mapping) and depth < _DEEPEST:
        return all(_is_empty(each, depth + 1) for each in value.values())
    return not value


def _texts(value: Any, depth: int = 0) -> list[str]:
    """What a report says, without its codes."""
    if isinstance(value, Mapping) and depth < _DEEPEST:
        value = [each for name, each in value.items() if _has(name, "errors", "messages") or isinstance(each, Mapping)]
    if isinstance(value, list | tuple) and depth < _DEEPEST:
        return [text for each in value[:3] for text in _texts(each, depth + 1)]
    return [value] if isinstance(value, str) and value else []


def _reports_error(data: Mapping[str, Any], name: str, *, writes: bool, depth: int = 0) -> bool:
    fields = {key: value for key, value in data.items() if not _is_empty(value)}
    if len(fields) == 1 and not depth and not _has(key := next(iter(fields)), "errors"):
        inner = fields[key]
        if isinstance(inner, Mapping) and _only(key, "wrappers", "outcomes"):
            return _reports_error(inner, name, writes=writes, depth=1)
    about = {key: value for key, value in fields.items() if _is_about_failure(key, value)}
    denied = any(value is False and _only(key, "successes") for key, value in data.items())
    if len(about) < len(fields):
        # A record of something that failed, such as a job, names it. Rows are data whatever stands beside them.
        is_data = (isinstance(fields[key], list | Mapping) or _has(key, "identifiers") for key in fields.keys() - about)
        return denied and bool(_texts(about)) and not any(is_data)
    outcomes = [value for key, value in about.items() if _only(key, "outcomes", "successes")]
    if not denied and any(each is True or (isinstance(each, str) and _only(each, "successes")) for each in outcomes):
        return False
    # Alone, `status: failed` may be the state that was asked for.
    has_more = bool(_texts(about)) or len(fields) < len(data)
    failed = any(_is_failed(each) for each in outcomes) or any(
        value is False and _only(key, "outcomes") for key, value in data.items()
    )
    if (failed and has_more) or (denied and (has_more or writes)):
        return True
    if _has(name, "errors", "checks"):
        return False
    errors = (value for key, value in about.items() if _has(key, "errors"))
    if any(each is True or isinstance(each, Mapping) or _texts(each) for each in errors):
        return True
    return not writes and any(_has(text, "complaints", "failures") for text in _texts(about))


def _is_about_failure(key: str, value: Any) -> bool:
    if isinstance(value, list) and not _has(key, "errors"):
        return _only(key, "messages") and all(isinstance(each, str) for each in value) and len(value) == 1
    if isinstance(value, Mapping) and not _has(key, "errors"):
        return _only(key, "messages", "notes")
    kinds = ("errors", "messages", "outcomes", "successes", "notes")
    return _only(key, *kinds) or (_has(key, "errors", "notes") and _only(key, *kinds, "identifiers"))


def _is_failed(outcome: Any) -> bool:
    text = str(outcome)
    return (len(text) == 3 and text.isdecimal() and text[0] in "45") or (len(text) < 40 and _has(text, "failures"))
