"""Messages from a terminal, with line editing and history."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.shortcuts import CompleteStyle

from sponda.cli.problems import report


class _SavedHistory(FileHistory):
    def store_string(self, string: str) -> None:
        # A full disk or an undecodable key must not cost the user the message.
        with suppress(OSError, UnicodeError):
            super().store_string(string)


class _Commands(Completer):
    def __init__(self, commands: Mapping[str, Iterable[str]]) -> None:
        self._commands = commands

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        command, space, begun = document.text_before_cursor.rpartition(" ")
        for word in self._commands.get(command, ()) if space else self._commands:
            if word.startswith(begun):
                yield Completion(word, -len(begun))


def typed_lines(commands: Mapping[str, Iterable[str]]) -> Iterator[str]:
    """Each message until Ctrl-D. Ctrl-C drops the line being typed. Tab completes `commands` and their arguments."""
    prompt: PromptSession[str] = PromptSession(
        "> ",
        history=_history(),
        completer=_Commands(commands),
        complete_while_typing=False,
        complete_style=CompleteStyle.READLINE_LIKE,
    )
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
