"""The libraries for images and recordings are optional."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from sponda import ToolError
from sponda.workspace.messages import say


@contextmanager
def media_extra() -> Iterator[None]:
    """Turn a failed import into the command that installs the libraries."""
    # ONNX Runtime has telemetry, which it leaves on unless told before it loads.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        yield
    except ImportError as error:
        raise ToolError(say("media_missing", library=error.name or error)) from error
