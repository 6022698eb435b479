"""Runs a command, keeps the two ends of its output, and ends all that it started if it is interrupted."""

import asyncio
import atexit
import os
import shutil
import signal
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

KEPT_AT_EACH_END = 8_000
_GRACE_SECONDS = 1


@dataclass(frozen=True)
class Exit:
    """`status` is None after a time-out, and minus the signal's number after a signal. `skipped` counts bytes."""

    status: int | None
    text: str
    skipped: int


class _Output(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.head, self.tail, self.size = b"", b"", 0
        self.finished = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        room = KEPT_AT_EACH_END - len(self.head)
        self.head += data[:room]
        self.tail = (self.tail + data[room:])[-KEPT_AT_EACH_END:]
        self.size += len(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self.finished.set()

    async def finishes_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.finished.wait(), seconds)
        return self.finished.is_set()

    def outcome(self, status: int | None) -> Exit:
        skipped = self.size - len(self.head) - len(self.tail)
        kept = self.head + ("\n[…]\n".encode() if skipped else b"") + self.tail
        return Exit(status, kept.decode(errors="replace").rstrip("\n"), skipped)


async def run(command: str, folder: Path, seconds: float) -> Exit:
    # A session of its own keeps the command off the terminal, and marks its children.
    transport, output = await asyncio.get_running_loop().subprocess_shell(
        _Output,
        command,
        executable=shutil.which("bash"),
        cwd=folder,
        stdin=DEVNULL,
        stdout=PIPE,
        stderr=STDOUT,
        start_new_session=True,
    )
    # After Ctrl-C the program may exit before its event loop sees the cancellation.
    end = atexit.register(partial(_signal_all, transport.get_pid(), signal.SIGKILL))
    finished = False
    try:
        finished = await output.finishes_within(seconds)
    finally:
        if not finished:
            try:
                # Asked first, so that programs can remove their lock files.
                _signal_all(transport.get_pid(), signal.SIGTERM)
                await output.finishes_within(_GRACE_SECONDS)
            finally:
                end()
            await output.finishes_within(_GRACE_SECONDS)
        atexit.unregister(end)
        transport.close()
    return output.outcome(transport.get_returncode() if finished else None)


def _signal_all(leader: int, number: int) -> None:
    """The process group is not enough: `timeout` and `setsid`, among others, leave it."""
    import psutil

    members = set()
    with suppress(psutil.Error):
        members = {child.pid for child in psutil.Process(leader).children(recursive=True)}
    for pid in psutil.pids():
        with suppress(OSError):
            if pid and os.getsid(pid) == leader:
                members.add(pid)
    with suppress(OSError):
        os.killpg(leader, number)
    for pid in members:
        with suppress(OSError):
            os.kill(pid, number)
