"""A line on stderr that shows what a running turn is doing."""

import os
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from itertools import cycle
from typing import Any

# Most answers come sooner than this, and get no status line.
QUIET_SECONDS, TICK_SECONDS = 0.3, 0.12
_ERASE = "\r\x1b[K"
_WORKING = "working"


class StatusLine:
    """It stands in for stderr while it runs, so that it can make way for notices and download bars."""

    def __init__(self, *, wanted: bool) -> None:
        self._stream = sys.stderr
        self._wanted = wanted and self._stream.isatty() and os.environ.get("TERM") != "dumb"
        self._lock = threading.RLock()
        self._drawn = self._hidden = self._line_taken = False
        self._text = _WORKING

    @contextmanager
    def running(self) -> Iterator[None]:
        if not self._wanted:
            yield
            return
        done = threading.Event()
        self._hidden, self._line_taken, self._text = False, False, _WORKING
        threading.Thread(target=self._tick, args=(done,), daemon=True).start()
        try:
            with redirect_stderr(self):
                yield
        finally:
            done.set()
            self.hide()

    def say(self, text: str) -> None:
        self._text = "".join(each if each.isprintable() else " " for each in text)

    def hide(self) -> None:
        with self._lock:
            self._hidden = True
            self._erase()

    def show(self) -> None:
        self._hidden = False

    def write(self, text: str) -> int:
        with self._lock:
            self._erase()
            self._line_taken = not text.endswith("\n") if text else self._line_taken
            return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _tick(self, done: threading.Event) -> None:
        started, frames = time.monotonic(), cycle("|/-\\")
        done.wait(QUIET_SECONDS)
        while not done.wait(TICK_SECONDS):
            # The terminal may have been closed.
            with self._lock, suppress(OSError):
                if not (self._hidden or self._line_taken or done.is_set()):
                    line = f"{next(frames)} {self._text}, {time.monotonic() - started:.0f} s"
                    # A line that wraps cannot be erased.
                    self._put(_ERASE + line[: shutil.get_terminal_size().columns - 1])
                    self._drawn = True

    def _erase(self) -> None:
        if self._drawn:
            self._put(_ERASE)
            self._drawn = False

    def _put(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()
