"""Messages from a terminal, with line editing and history."""

from collections.abc import Iterator
from contextlib import suppress

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from sponda.cli.problems import report


class _SavedHistory(FileHistory):
    def store_string(self, string: str) -> None:
        # A full disk or an undecodable key must not cost the user the message.
        with suppress(OSError, UnicodeError):
            super().store_string(string)


def typed_lines() -> Iterator[str]:
    """Each message until Ctrl-D. Ctrl-C drops the line being typed."""
    prompt: PromptSession[str] = PromptSession("> ", history=_history())
    while True:
        try:
            line = prompt.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        yield line


def _history() -> History:
    path = user_state_path("sponda") / "history"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.chmod(0o600)
    except OSError as error:
        report(f"history will not be saved: {path}: {error.strerror}")
        return InMemoryHistory()
    return _SavedHistory(path)
