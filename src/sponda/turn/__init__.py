"""One turn, for whoever owns the loop: `prepare`, then `next_move` and `digest_result` until the move is `Final`."""

from sponda.turn.calls import Checked, check_call, digest_result
from sponda.turn.finish import finish
from sponda.turn.moves import Final, Options, next_move
from sponda.turn.prepare import prepare
from sponda.turn.recalling import recall
from sponda.turn.setup import Setup
from sponda.turn.state import Memory, Turn
from sponda.turn.state.heard import Wishes

__all__ = [
    "Checked",
    "Final",
    "Memory",
    "Options",
    "Setup",
    "Turn",
    "Wishes",
    "check_call",
    "digest_result",
    "finish",
    "next_move",
    "prepare",
    "recall",
]
