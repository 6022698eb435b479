"""The last conversation of a folder and a toolkit, kept for `--continue`."""

import hashlib
import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_state_path

from sponda.errors import SpondaError
from sponda.models.protocol import Message

VERSION = 1
MOST_MESSAGES, MOST_BYTES = 1000, 50_000_000


class SavedConversation:
    def __init__(self, folder: Path, toolkit: str) -> None:
        self._owner = {"folder": str(folder), "toolkit": toolkit}
        name = hashlib.sha256(json.dumps(self._owner).encode()).hexdigest()[:32]
        self.path = user_state_path("sponda") / "conversations" / f"{name}.json"

    def load(self) -> tuple[Message, ...]:
        """Empty if nothing was saved."""
        try:
            if self.path.stat().st_size > MOST_BYTES:
                raise self._unusable(f"is over {MOST_BYTES // 10**6} MB")
            stored = json.loads(self.path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return ()
        except OSError as error:
            raise self._unusable(f"cannot be read ({error.strerror})") from error
        except (ValueError, RecursionError) as error:
            raise self._unusable("is damaged") from error
        match stored:
            case {"version": int(version)} if version > VERSION:
                raise self._unusable(f"is in format {version}, which needs a newer Sponda")
            case {"version": 1, "messages": list(messages)}:
                return tuple(map(self._message, messages))
        raise self._unusable("is damaged")

    def save(self, history: Sequence[Message]) -> None:
        # A file that this release cannot open may still be of use to its owner.
        self.load()
        messages = [{"role": each.role, "content": each.content} for each in history[-MOST_MESSAGES:]]
        content = json.dumps({"version": VERSION, **self._owner, "messages": messages}, indent=1)
        if len(content) > MOST_BYTES:
            raise SpondaError(f"it is over {MOST_BYTES // 10**6} MB.")
        try:
            self._replace(content)
        except OSError as error:
            raise SpondaError(f"{self.path}: {error.strerror}.") from error

    def _replace(self, content: str) -> None:
        for folder in (self.path.parent.parent, self.path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Only its owner can read a file that mkstemp makes.
        descriptor, name = tempfile.mkstemp(dir=self.path.parent, suffix=".part")
        try:
            with os.fdopen(descriptor, "w", encoding="ascii") as file:
                print(content, file=file, flush=True)
                os.fsync(descriptor)
            Path(name).replace(self.path)
        finally:
            Path(name).unlink(missing_ok=True)

    def _message(self, stored: object) -> Message:
        match stored:
            case {"role": "user", "content": str(content)}:
                return Message("user", content)
            case {"role": "assistant", "content": str(content)}:
                return Message("assistant", content)
        raise self._unusable("is damaged")

    def _unusable(self, cause: str) -> SpondaError:
        return SpondaError(f"{self.path}: the saved conversation {cause}. Move or delete the file to start afresh.")
