"""Settings of the interpreter that suit a command, and that a library must leave to its program."""

import gc
import os
import sys

_FIRST_COLLECTION = 500_000  # objects


def tune() -> None:
    """Call it before any heavy import."""
    # Starting makes objects that stay, and the collector would walk them again and again. So its first run is put off.
    usual = gc.get_threshold()
    gc.set_threshold(_FIRST_COLLECTION)
    gc.callbacks.append(lambda phase, info: gc.set_threshold(*usual))
    # NumPy's idle threads would spin for 2**28 cycles, on the cores that the encoder needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # httpx imports its own command line, with Click, Rich and Pygments, unless that import fails.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
