"""The `sponda` command. It reads flags and shows answers; every decision is the agent's."""

import io
import sys
from collections.abc import Sequence
from typing import NoReturn

import typer

from sponda.cli.commands import app
from sponda.cli.problems import describe, report
from sponda.cli.process import tune


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if arguments is None:
        tune()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Flushing each line meets a closed pipe here, where it is handled, and not as the interpreter exits.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        status = typer.main.get_command(app).main(arguments, prog_name="sponda", standalone_mode=False)
    except typer.TyperException as error:
        report(error.format_message())
        status = 2
    except Exception as error:
        report(describe(error))
        status = 1
    sys.exit(status or 0)
