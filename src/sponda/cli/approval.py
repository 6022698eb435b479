"""Who approves a write: the `--yes` flag, the person at the terminal, or nobody."""

import asyncio
import signal
import sys
from contextlib import suppress
from functools import partial

from sponda.cli.printable import exact
from sponda.cli.problems import report
from sponda.cli.setup import Approve
from sponda.cli.status import StatusLine
from sponda.tools.tool import Call

AGREEMENT = ("y", "yes")


def approver(status: StatusLine, *, yes: bool, may_ask: bool) -> Approve:
    if yes:
        return _agree
    if may_ask and sys.stdin.isatty() and sys.stderr.isatty():
        return partial(_ask, status, asyncio.Lock())
    return _refuse


async def _agree(call: Call) -> bool:
    return True


async def _refuse(call: Call) -> bool:
    report(f"{call.name} writes, and nobody can be asked here. --yes approves every write.")
    return False


async def _ask(status: StatusLine, one_at_a_time: asyncio.Lock, call: Call) -> bool:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    async with one_at_a_time:
        status.hide()
        _drop_typed_ahead()
        print(f"Write: {exact(str(call))}", file=sys.stderr)
        prompt: PromptSession[str] = PromptSession("Run it? [y/N] ", output=create_output(sys.stderr))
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


def _drop_typed_ahead() -> None:
    """A "y" typed before the call was shown is no approval of it."""
    from prompt_toolkit.application import get_app_session
    from prompt_toolkit.input.typeahead import clear_typeahead

    clear_typeahead(get_app_session().input)
    with suppress(ImportError):
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
