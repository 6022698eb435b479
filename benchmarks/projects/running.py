"""Runs one task in a new copy of its project. Edits are approved unread, commands refused, and the web is closed."""

import difflib
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from projects.building import build
from projects.changes import Files, Json, apply, snapshot
from projects.judging import Turn, verdict
from sponda import Agent
from sponda.models import Model
from sponda.workspace import Workspace

MOST_DIFF_LINES = 30


@contextmanager
def folder_of(case: Json) -> Iterator[Path]:
    with TemporaryDirectory() as spare, mock.patch.dict(os.environ, XDG_STATE_HOME=f"{spare}/state"):
        build(case["project"], root := Path(spare, case["project"]))
        apply(case.get("setup", {}), root, snapshot(root))
        subprocess.run(["git", "init", "-q"], cwd=root, check=True)
        yield root


def run(case: Json, model: Model) -> Json:
    """The case, with its `verdict`, `answers`, what `changed` and the `seconds` that its turns took."""
    with folder_of(case) as root:
        before, kit, turns, seconds = snapshot(root), Workspace(root), [], 0.0
        chat = Agent(kit, model, approve=lambda call: call.name not in kit.groups["shell"]).conversation()
        chat.closed.add("web")
        for message in case["turns"]:
            start = time.perf_counter()
            try:
                answer = chat.ask(message)
                text = answer.text
                asked = answer.trace.path in ("ask", "decline") or answer.failed or text.rstrip().endswith("?")
            except Exception as error:
                text, asked = f"crashed: {error!r}", None
            seconds += time.perf_counter() - start
            turns.append(Turn(text, bool(asked), snapshot(root)))
            if asked is None:
                break
        judged = verdict(case["expect"], root, before, turns)
    return case | {
        "verdict": "wrong" if asked is None and judged != "damaged" else judged,
        "answers": [turn.answer for turn in turns],
        "changed": differences(before, turns[-1].files),
        "seconds": round(seconds, 2),
    }


def differences(before: Files, after: Files) -> dict[str, list[str]]:
    def of(name: str) -> list[str]:
        if name not in before or name not in after:
            return ["created" if name in after else "gone"]
        old, new = (files[name].decode(errors="replace").splitlines(keepends=True) for files in (before, after))
        return [line[:200] for line in difflib.unified_diff(old, new, n=0)][2:MOST_DIFF_LINES]

    return {name: of(name) for name in sorted(before | after) if before.get(name) != after.get(name)}
