"""One turn in four steps, for whoever owns the loop: `prepare`, `check_call`, `digest_result`, `finish`."""

from sponda.turn.calls import Checked, check_call, digest_result
from sponda.turn.finish import finish
from sponda.turn.prepare import prepare, recall
from sponda.turn.setup import Setup
from sponda.turn.state import Memory, Turn

__all__ = ["Checked", "Memory", "Setup", "Turn", "check_call", "digest_result", "finish", "prepare", "recall"]
