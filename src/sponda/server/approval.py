"""A write's approval, as a signed token in the text that asks for it. Whoever spends the token runs the write."""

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
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sponda.errors import SpondaError
from sponda.tools.tool import Call

LIFE_SECONDS = 600
_KEPT_SECONDS = 86_400  # how long a spent token's record outlives it, since replicas' clocks differ
_KEY_BYTES = 32
_MARK = "[approval:"
_TOKEN = re.compile(r"(1\.[\w-]+)\.([0-9a-f]{32})\]", re.ASCII)  # the first part is the format's version


@dataclass(frozen=True)
class Approval:
    """`preview` is a fingerprint of the one that was shown."""

    call: Call
    preview: str
    lang: str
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
        self._spent: dict[str, int] = {}
        self._key()

    def signed(self, shown: str, call: Call, lang: str) -> str:
        """`shown` with a token that is valid under that text alone, so it cannot be slipped into another answer."""
        expires = int(self._clock()) + LIFE_SECONDS
        fields = [call.name, call.arguments, fingerprint(call.preview), lang, expires, secrets.token_hex(12)]
        body = "1." + base64.urlsafe_b64encode(json.dumps(fields, separators=(",", ":")).encode()).decode().rstrip("=")
        return f"{shown}\n\n{_MARK}{body}.{self._signature(shown, body)}]"

    def read(self, text: str) -> Approval | None:
        """None unless the text is one that `signed` gave, white space aside."""
        shown, token = split_token(text)
        found = _TOKEN.fullmatch(token)
        if not found or not hmac.compare_digest(found[2], self._signature(shown, found[1])):
            return None
        name, arguments, *rest = json.loads(base64.urlsafe_b64decode(f"{found[1][2:]}=="))
        return Approval(Call(name, arguments), *rest)

    def expired(self, approval: Approval) -> bool:
        return self._clock() > approval.expires

    def spend(self, approval: Approval) -> bool:
        """True the first time only, whichever replica is asked."""
        forgotten = self._clock() - _KEPT_SECONDS
        if not self._folder:
            with self._lock:
                first = approval.nonce not in self._spent
                kept = {nonce: expires for nonce, expires in self._spent.items() if expires > forgotten}
                self._spent = kept | {approval.nonce: approval.expires}
                return first
        try:
            (self._folder / f"spent-{approval.expires}-{approval.nonce}").touch(exist_ok=False)
        except FileExistsError:
            return False
        except OSError as error:
            raise self._unusable(error) from error
        for path in self._folder.glob("spent-*"):
            with suppress(OSError, ValueError):
                if int(path.name.split("-")[1]) < forgotten:
                    path.unlink()
        return True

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
                with tempfile.NamedTemporaryFile(dir=self._folder) as draft, suppress(FileExistsError):
                    draft.write(secrets.token_bytes(_KEY_BYTES))
                    draft.flush()
                    os.link(draft.name, path)
            key = path.read_bytes()
        except OSError as error:
            raise self._unusable(error) from error
        if len(key) < _KEY_BYTES:
            raise SpondaError(f"{path} is damaged. Delete it, and a new key is made.")
        return key

    def _unusable(self, error: OSError) -> SpondaError:
        return SpondaError(f"cannot keep approvals in {self._folder}: {error.strerror}. Give a writable folder.")
