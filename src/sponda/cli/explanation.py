"""What `--explain` prints."""

import sys

from sponda.answers.answer import Trace
from sponda.cli.drawing import console_on
from sponda.cli.printable import one_line


def show_trace(trace: Trace) -> None:
    lines = [
        *((event.stage, event.text) for event in trace.events),
        ("intent", trace.intent),
        ("path", trace.path),
        *(("call", str(call)) for call in trace.calls),
        ("tokens", f"{trace.usage.prompt_tokens} read, {trace.usage.completion_tokens} written"),
        ("model", trace.model or "not used"),
        ("time", f"{trace.seconds:.2f} s"),
    ]
    console, margin = console_on(sys.stderr), max(len(stage) for stage, _ in lines)
    for stage, text in lines:
        console.print(f"  {one_line(stage):{margin}}  {one_line(text)}", style="dim", soft_wrap=True)
