"""What `--json` prints."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from sponda.answers.answer import Answer

Record = dict[str, Any]
Write = Callable[[object], None]


@contextmanager
def json_lines() -> Iterator[Write]:
    """Keep stdout for flushed JSON lines. What a tool or its subprocess prints meanwhile goes to stderr."""
    descriptor = sys.stdout.fileno()
    with os.fdopen(os.dup(descriptor), "w", encoding="ascii") as reserved, redirect_stdout(sys.stderr):
        os.dup2(sys.stderr.fileno(), descriptor)
        try:
            yield lambda value: print(json.dumps(value, default=str), file=reserved, flush=True)
        finally:
            os.dup2(reserved.fileno(), descriptor)


def answer_record(answer: Answer) -> Record:
    trace = answer.trace
    return {
        "answer": answer.text,
        "intent": trace.intent,
        "path": trace.path,
        "calls": [{"name": call.name, "arguments": dict(call.arguments)} for call in trace.calls],
        "usage": {"prompt_tokens": trace.usage.prompt_tokens, "completion_tokens": trace.usage.completion_tokens},
    }


def error_record(cause: str) -> Record:
    usage = {"prompt_tokens": 0, "completion_tokens": 0}
    return {"answer": f"Error: {cause}", "intent": "", "path": "error", "calls": [], "usage": usage}
