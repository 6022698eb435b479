"""Time-outs and errors become a short message. Only reads are retried."""

import asyncio
import json
import socket
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

from sponda.errors import SpondaError, ToolError
from sponda.lang.voice import Voice
from sponda.tools.error_body import ErrorBody, refuse_error
from sponda.tools.network import LONGEST_WAIT, retry_after, tls_fault
from sponda.tools.plain import Unreadable
from sponda.tools.redaction import redacted
from sponda.tools.tool import Call, Tool

MOST_CHARACTERS = 50_000_000  # of one result, as JSON
_PAUSE_SECONDS = 0.2
_DEEPEST_CAUSE = 8
_LONGEST_ERROR = 20_000
_PASSING_STATUSES = (502, 503, 504)


class TooLarge(Exception):
    pass


async def run(tool: Tool, call: Call) -> Any:
    """The tool's result, after one more try if it is a read and the fault may pass."""
    try:
        return await _attempt(tool, call)
    except Exception as error:
        if tool.settings.writes or (pause := _pause(error)) is None:
            raise
    await asyncio.sleep(pause)
    return await _attempt(tool, call)


def _pause(error: Exception) -> float | None:
    """How long to wait before another try, if one may help."""
    headers = getattr(getattr(error, "response", error), "headers", None) or {}
    asked = retry_after(str(headers.get("Retry-After", "")))
    if asked is not None and _status(error) in (429, *_PASSING_STATUSES):
        return asked if asked <= LONGEST_WAIT else None
    passing = (_is(error, "unreachable") and not tls_fault(error)) or _status(error) in _PASSING_STATUSES
    return _PAUSE_SECONDS if passing else None


async def _attempt(tool: Tool, call: Call) -> Any:
    async with asyncio.timeout(tool.settings.timeout):
        data = await tool.run(call.arguments)
    if len(data if isinstance(data, str) else json.dumps(data, default=str)) > MOST_CHARACTERS:
        raise TooLarge
    return refuse_error(data, tool.name, writes=tool.settings.writes)


def _status(error: Exception) -> int | None:
    """The HTTP status in an error of httpx, requests or urllib."""
    status = getattr(getattr(error, "response", None), "status_code", None) or getattr(error, "status", None)
    return status if isinstance(status, int) else None


def _is(error: Exception, fault: str) -> bool:
    # A tool can raise one of httpx's errors only if it has imported httpx.
    httpx = sys.modules.get("httpx")
    kinds: dict[str, tuple[type[Exception], ...]] = {
        "timeout": (TimeoutError, *([httpx.TimeoutException] if httpx else [])),
        "unreachable": (
            ConnectionError,
            socket.gaierror,
            *([httpx.NetworkError, httpx.RemoteProtocolError] if httpx else []),
        ),
        "unreadable": (Unreadable, json.JSONDecodeError, UnicodeDecodeError, *([httpx.DecodingError] if httpx else [])),
        "too_large": (TooLarge,),
    }
    return any(isinstance(each, kinds[fault]) for each in islice(_causes(error), _DEEPEST_CAUSE))


def _causes(error: object) -> Iterator[object]:
    """The error and, where requests or urllib has wrapped one in an `OSError` of its own, those behind it."""
    wraps = isinstance(error, OSError)
    yield error
    while wraps and isinstance(error, BaseException):
        error = getattr(error, "reason", None) or error.__cause__ or error.__context__
        yield error


def explain(error: Exception, name: str, voice: Voice, *, writes: bool = False) -> str:
    """What to tell the user. It never repeats a figure from a response, which might read as an answer."""
    if isinstance(error, ToolError):
        return redacted(voice.pick(error.text))
    cause = _cause(error, voice)
    return voice.say("write_failed" if writes and not is_undone(error) else "failed", tool=name, cause=cause)


def is_absent(error: Exception) -> bool:
    """Whether the API says that there is no such thing, or that it is not for this user."""
    return _status(error) in (400, 403, 404, 409, 410, 501)


def _cause(error: Exception, voice: Voice) -> str:
    if status := _status(error):
        return voice.say("status", status=status)
    if reason := tls_fault(error):
        return voice.say("tls", detail=reason)
    detail = " ".join(redacted(str(error)[:_LONGEST_ERROR] or type(error).__name__).split())[:300].rstrip(".")
    if isinstance(error, ErrorBody) and (not str(error) or any(map(str.isdigit, detail))):
        return voice.say("error_body")
    fault = next((each for each in ("timeout", "unreachable", "unreadable", "too_large") if _is(error, each)), None)
    return voice.say(fault or "error", detail=detail)


def is_undone(error: Exception) -> bool:
    """Whether a write that raised this surely had no effect."""
    return isinstance(error, SpondaError) or (_status(error) or 500) < 500
