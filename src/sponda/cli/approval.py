"""Who approves a write: the `--yes` flag, the person at the terminal, or nobody."""

import asyncio
import re
import signal
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from sponda.cli.drawing import console_on
from sponda.cli.problems import report
from sponda.cli.status import StatusLine
from sponda.lang.approval import MOST_SHOWN, how_many, how_many_more, preview_lines, say, visible
from sponda.tools.tool import Call

if TYPE_CHECKING:
    from prompt_toolkit.input import Input

AGREEMENT = ("y", "yes", "s", "si", "sì")
EDITING = ("e", "edit", "m", "modifica")
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def approver(
    status: StatusLine, lang: Callable[[], str], *, yes: bool, may_ask: bool
) -> Callable[[Call], Awaitable[bool | Call]]:
    if yes:
        return _agree
    if may_ask and sys.stderr.isatty():
        return _Person(status, lang).approves
    return _refuse


async def _agree(call: Call) -> bool:
    return True


async def _refuse(call: Call) -> bool:
    report(f"{call.name} writes, and nobody can be asked here. --yes approves every write.")
    return False


class _Person:
    """Is asked once for all the writes of an order."""

    def __init__(self, status: StatusLine, lang: Callable[[], str]) -> None:
        self._status, self._lang, self._one_at_a_time = status, lang, asyncio.Lock()
        self._approved: Sequence[Call] = ()

    async def approves(self, call: Call) -> bool | Call:
        writes = call.among or (call,)
        async with self._one_at_a_time:
            # The same order given again has equal calls, but is another tuple, and is asked about again.
            if writes is not self._approved:
                self._status.hide()
                try:
                    verdict = await _ask(writes, self._lang())
                finally:
                    self._status.show()
                self._approved = writes if verdict is True else ()
                return verdict
            return True


async def _ask(writes: Sequence[Call], lang: str) -> bool | Call:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.input import create_input
    from prompt_toolkit.output import create_output

    # Piped text is data, and must not answer the question.
    keys = create_input(None if sys.stdin else sys.stderr, always_prefer_tty=True)
    _drop_typed_ahead(keys)
    print(how_many(lang, writes) or say(lang, "ask"), file=sys.stderr)
    for call in writes[:MOST_SHOWN]:
        _show(call)
    if more := how_many_more(lang, writes):
        print(more, file=sys.stderr)
    call = writes[0]
    question = say(lang, "prompt_many" if writes[1:] else "prompt_edit" if call.editable else "prompt", n=len(writes))
    prompt: PromptSession[str] = PromptSession(question, input=keys, output=create_output(sys.stderr))
    try:
        reply = (await prompt.prompt_async(handle_sigint=False)).strip().lower()
        if not (call.editable and reply in EDITING):
            return reply in AGREEMENT
        proposed = str(call.arguments[call.editable])
        text = await prompt.prompt_async(say(lang, "editing"), default=proposed, handle_sigint=False)
        return text == proposed or (bool(text.strip()) and Call(call.name, call.arguments | {call.editable: text}))
    except EOFError:
        return False
    except KeyboardInterrupt:
        # The prompt reads Ctrl-C as a key. As a signal it stops the turn, as it does at any other time.
        signal.raise_signal(signal.SIGINT)
        return False


def _show(call: Call) -> None:
    console, is_diff = console_on(sys.stderr), re.search(r"^@@ -\d", call.preview, re.MULTILINE)
    for line in preview_lines(call):
        console.print(line, style=_DIFF_STYLES.get(line[:1]) if is_diff else "bold", soft_wrap=True)
    print(f"  {visible(str(call))}", file=sys.stderr)


def _drop_typed_ahead(keys: "Input") -> None:
    """A "y" typed before the call was shown is no approval of it."""
    from prompt_toolkit.input.typeahead import clear_typeahead

    clear_typeahead(keys)
    with suppress(ImportError):
        import termios

        termios.tcflush(keys.fileno(), termios.TCIFLUSH)
