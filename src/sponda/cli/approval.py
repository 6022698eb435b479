"""Who approves a write: the `--yes` flag, the person at the terminal, or nobody."""

import asyncio
import re
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from sponda.cli.drawing import console_on
from sponda.cli.printable import exact
from sponda.cli.problems import report
from sponda.cli.status import StatusLine
from sponda.tools.tool import Call

if TYPE_CHECKING:
    from prompt_toolkit.input import Input

AGREEMENT = ("y", "yes")
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def approver(status: StatusLine, *, yes: bool, may_ask: bool) -> Callable[[Call], Awaitable[bool]]:
    if yes:
        return _agree
    if may_ask and sys.stderr.isatty():
        return partial(_ask, status, asyncio.Lock())
    return _refuse


async def _agree(call: Call) -> bool:
    return True


async def _refuse(call: Call) -> bool:
    report(f"{call.name} writes, and nobody can be asked here. --yes approves every write.")
    return False


async def _ask(status: StatusLine, one_at_a_time: asyncio.Lock, call: Call) -> bool:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.input import create_input
    from prompt_toolkit.output import create_output

    async with one_at_a_time:
        status.hide()
        # Piped text is data, and must not answer the question.
        keys = create_input(None if sys.stdin else sys.stderr, always_prefer_tty=True)
        _drop_typed_ahead(keys)
        _show(call)
        prompt: PromptSession[str] = PromptSession("Run it? [y/N] ", input=keys, output=create_output(sys.stderr))
        try:
            return (await prompt.prompt_async(handle_sigint=False)).strip().lower() in AGREEMENT
        except EOFError:
            return False
        except KeyboardInterrupt:
            # The prompt reads Ctrl-C as a key. As a signal it stops the turn, as it does at any other time.
            signal.raise_signal(signal.SIGINT)
            return False
        finally:
            status.show()


def _show(call: Call) -> None:
    print(f"Write: {exact(call.name if call.preview else str(call))}", file=sys.stderr)
    console, is_diff = console_on(sys.stderr), re.search(r"^@@ -\d", call.preview, re.MULTILINE)
    for line in call.preview.removesuffix("\n").split("\n") if call.preview else ():
        style = _DIFF_STYLES.get(line[:1]) if is_diff else "bold"
        console.print("\t".join(map(exact, line.split("\t"))), style=style, soft_wrap=True)


def _drop_typed_ahead(keys: "Input") -> None:
    """A "y" typed before the call was shown is no approval of it."""
    from prompt_toolkit.input.typeahead import clear_typeahead

    clear_typeahead(keys)
    with suppress(ImportError):
        import termios

        termios.tcflush(keys.fileno(), termios.TCIFLUSH)
