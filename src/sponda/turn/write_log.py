"""The operators' log of writes: JSON Lines that are only ever appended to, with no secrets."""

import asyncio
import json
import logging
import os
import re
import secrets
import stat
import sys
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from sponda.guards.failure import explain
from sponda.lang import LANGUAGES
from sponda.lang.voice import Voice
from sponda.lang.words import spaced
from sponda.tools.tool import Call

VERSION = 1
MOST_CHARACTERS = 500  # of one value
Stage = Literal["sent", "done", "failed", "unknown", "refused"]

_MASK = "***"
_SECRET_NAME = re.compile(
    r"passw(or)?d|passphrase|secret|token|credential|authorization|cookie|(api|access|private)key"
    r"|\b(keys?|pass|pwd|pin|auth|chiave|segreto)\d*\b"
)
_USERINFO = re.compile(r"(?<=://)[^/\s]*(?=@)")
_SCHEME = re.compile(r"\b(Bearer|Basic) [\w.~+/=-]{8,}")
_NAME_BEFORE_VALUE = re.compile(r"""(?<![\w-])(?:([\w-]+)["']?\s*[=:]\s*|(--[\w-]+)\s+)""")
_VALUE = re.compile(r""""[^"]*"?|'[^']*'?|[^\s&]+""")

_logger = logging.getLogger(__name__)


class Unlogged(Exception):
    """The log cannot be written, so the write must not be sent. The message is the system's reason."""


class WriteLog:
    """Any number of processes may share `path`. With none, nothing is logged."""

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self._path = None if path is None else Path(path).expanduser().absolute()

    @asynccontextmanager
    async def sending(self, call: Call) -> AsyncIterator[None]:
        """Logs `sent` before its body runs, or raises `Unlogged`. Then logs how the body ended."""
        entry = _entry(call)
        await self._add([entry], "sent")
        outcome: Stage = "unknown"
        try:
            yield
            outcome = "done"
        except Exception as error:
            outcome = "failed" if _surely_undone(error) else "unknown"
            raise
        finally:
            # The write has gone, and its user must still be told how it ended.
            with suppress(Unlogged):
                await self._add([entry], outcome)

    async def refused(self, calls: Iterable[Call]) -> None:
        with suppress(Unlogged):
            await self._add(map(_entry, calls), "refused")

    async def _add(self, entries: Iterable[dict[str, Any]], outcome: Stage) -> None:
        if not self._path:
            return
        head = {"version": VERSION, "time": datetime.now(UTC).isoformat(timespec="milliseconds"), "outcome": outcome}
        lines = "".join(f"{json.dumps(head | entry)}\n" for entry in entries)
        try:
            await asyncio.to_thread(_append, self._path, lines.encode())
        except OSError as error:
            # The path is for the operator: an answer may go to any client.
            _logger.error("cannot write the log of writes %s: %s", self._path, error.strerror)
            raise Unlogged(error.strerror) from error


def _append(path: Path, lines: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(path, "a+b", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if is_regular := stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            if sys.platform != "win32":
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX)
            # A line that a full disk cut short must not swallow the next one.
            file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
            lines = lines if file.read(1) in (b"", b"\n") else b"\n" + lines
        while lines:
            lines = lines[file.write(lines) :]
        if is_regular:
            os.fsync(file.fileno())


def _entry(call: Call) -> dict[str, Any]:
    """`id` pairs a write's two lines."""
    return {"id": secrets.token_hex(8), "tool": call.name, "arguments": _masked(call.arguments)}


def _surely_undone(error: Exception) -> bool:
    """The log says what the user is told: a write's failure reads like a read's unless its outcome is in doubt."""
    voice = Voice(LANGUAGES[0])
    return explain(error, "", voice, writes=True) == explain(error, "", voice)


def _is_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(spaced(name).lower()))


def _masked(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(name): _MASK if _is_secret(str(name)) else _masked(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_masked, value))
    if value is None or isinstance(value, int | float):
        return value
    # Masked before the last cut, which could hide what marks a secret as one.
    text = _masked_text((whole := str(value))[: 10 * MOST_CHARACTERS])
    return text if len(whole) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS]}… ({len(whole)} characters)"


def _masked_text(text: str) -> str:
    """Without a URL's user and password, or what follows `token=`, `password:` or `--key`."""
    text = _SCHEME.sub(rf"\1 {_MASK}", _USERINFO.sub(_MASK, text))
    for name in reversed(list(_NAME_BEFORE_VALUE.finditer(text))):
        if _is_secret(name[1] or name[2]) and (value := _VALUE.match(text, name.end())):
            text = f"{text[: value.start()]}{_MASK}{text[value.end() :]}"
    return text
