"""The approval of an order's writes, as a signed token in the text that asks for it. A token can be spent once."""

import base64
import hashlib
import hmac
import json
import os
import re
import secrets
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from sponda.errors import SpondaError
from sponda.tools.tool import Call

LIFE_SECONDS = 600
_KEPT_SECONDS = 86_400  # how long a spent token's record outlives it, since replicas' clocks differ
_KEY_BYTES = 32
_MARK = "[approval:"
_TOKEN = re.compile(r"(2\.[\w-]+)\.([0-9a-f]{32})\]", re.ASCII)  # the first part is the format's version

Use = Literal["confirmed", "cancelled"]


@dataclass(frozen=True)
class Proposal:
    """The writes of an order that was read at `now`. Unless a model wrote them, the same order gives them again."""

    calls: tuple[Call, ...]
    lang: str
    now: datetime
    by_model: bool


@dataclass(frozen=True)
class Approval(Proposal):
    """`previews` are fingerprints of those that were shown."""

    previews: Sequence[str]
    expires: int
    nonce: str


def fingerprint(preview: str) -> str:
    return hashlib.sha256(preview.encode(errors="replace")).hexdigest()[:16]


def split_token(text: str) -> tuple[str, str]:
    """What the user read, and the token on the last line, if there is one."""
    shown, mark, token = text.rstrip().rpartition(_MARK)
    return (shown.rstrip(), token) if mark and shown[-1:].isspace() and "\n" not in token else (text, "")


class Approvals:
    """Replicas share `folder`. It holds both the key and the spent tokens, so none can have one without the other.

    With no folder both are in memory, and a token is good only for this process.
    """

    def __init__(self, folder: Path | None = None, clock: Callable[[], float] = time.time) -> None:
        self._folder, self._clock = folder, clock
        self._own_key, self._lock = secrets.token_bytes(_KEY_BYTES), threading.Lock()
        self._spent: dict[str, tuple[int, Use]] = {}
        self._key()

    def signed(self, shown: str, proposal: Proposal) -> str:
        """`shown` with a token that is valid under that text alone, so it cannot be slipped into another answer."""
        calls, previews = proposal.calls, [fingerprint(call.preview) for call in proposal.calls]
        fields = [
            [[call.name, call.arguments] for call in calls], proposal.lang, proposal.now.isoformat(), proposal.by_model,
            previews, int(self._clock()) + LIFE_SECONDS, secrets.token_hex(12),
        ]  # fmt: skip
        packed = zlib.compress(json.dumps(fields, separators=(",", ":")).encode())
        body = "2." + base64.urlsafe_b64encode(packed).decode().rstrip("=")
        return f"{shown}\n\n{_MARK}{body}.{self._signature(shown, body)}]"

    def read(self, text: str) -> Approval | None:
        """None unless the text is one that `signed` gave, white space aside."""
        shown, token = split_token(text)
        found = _TOKEN.fullmatch(token)
        if not found or not hmac.compare_digest(found[2], self._signature(shown, found[1])):
            return None
        calls, lang, now, *rest = json.loads(zlib.decompress(base64.urlsafe_b64decode(f"{found[1][2:]}==")))
        return Approval(tuple(Call(*each) for each in calls), lang, datetime.fromisoformat(now), *rest)

    def expired(self, approval: Approval) -> bool:
        return self._clock() > approval.expires

    def spend(self, approval: Approval, use: Use) -> Use | None:
        """None the first time only, whichever replica is asked. After that, what it was first spent on."""
        forgotten = self._clock() - _KEPT_SECONDS
        if not self._folder:
            with self._lock:
                if approval.nonce in self._spent:
                    return self._spent[approval.nonce][1]
                self._spent = {nonce: each for nonce, each in self._spent.items() if each[0] > forgotten}
                self._spent[approval.nonce] = approval.expires, use
                return None
        record = self._folder / f"spent-{approval.expires}-{approval.nonce}"
        try:
            if record.exists() or not _create(record, use.encode()):
                return "cancelled" if record.read_bytes() == b"cancelled" else "confirmed"
        except OSError as error:
            raise self._unusable(error) from error
        for path in self._folder.glob("spent-*"):
            with suppress(OSError, ValueError):
                if path != record and int(path.name.split("-")[1]) < forgotten:
                    path.unlink()
        return None

    def _signature(self, shown: str, body: str) -> str:
        message = json.dumps([shown.split(), body]).encode()
        return hmac.new(self._key(), message, hashlib.sha256).hexdigest()[:32]

    def _key(self) -> bytes:
        """Read each time: if the folder is emptied, the tokens that it had recorded must stop being valid."""
        if not self._folder:
            return self._own_key
        path = self._folder / "key"
        try:
            if not path.exists():
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                _create(path, secrets.token_bytes(_KEY_BYTES))
            key = path.read_bytes()
        except OSError as error:
            raise self._unusable(error) from error
        if len(key) < _KEY_BYTES:
            raise SpondaError(f"{path} is damaged. Delete it, and a new key is made.")
        return key

    def _unusable(self, error: OSError) -> SpondaError:
        return SpondaError(
            f"cannot keep approvals in {self._folder}: {error.strerror}. Give --approvals a writable folder."
        )


def _create(path: Path, content: bytes) -> bool:
    """False if the file exists. Nobody ever sees it without its content."""
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return False
    return True
