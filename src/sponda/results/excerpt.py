"""The parts of a long text that bear on a question."""

import math
import re
from collections.abc import Sequence

from sponda.lang import fold
from sponda.lang.words import stems, word_class

GAP = "[…]"
_PIECE = re.compile(r"[^\n]{1,400}(?:\s{1,40}|$)|[^\n]{1,400}")
_NEIGHBOUR = 0.4  # the share of a piece's score that the pieces beside it get


def excerpt(text: str, words: Sequence[str], room: int) -> str:
    """At most about `room` characters, in their order: what shares rare words with the question, then both ends."""
    pieces = _PIECE.findall(text)
    folded = [fold(piece) for piece in pieces]
    scores = [0.0] * len(pieces)
    for stem in {min(stems(word), key=len) for word in words if word not in word_class("function") and len(word) > 2}:
        holders = [at for at, piece in enumerate(folded) if stem in piece]
        for at in holders:
            scores[at] += math.log(len(pieces) / len(holders))

    def worth(at: int) -> tuple[float, int]:
        # A document opens with its subject, and a log ends with its fault.
        return -scores[at] - _NEIGHBOUR * max(scores[max(0, at - 1) : at + 2]), min(at, 2 * (len(pieces) - at))

    kept: set[int] = set()
    seen = set()
    for at in sorted(range(len(pieces)), key=worth):
        if pieces[at] in seen:
            continue
        # A piece on its own opens one more gap, and a piece between two kept ones closes one.
        room -= len(pieces[at]) + (len(GAP) + 1) * (1 - len(kept & {at - 1, at + 1}))
        if room < 0 and kept:
            break
        kept.add(at)
        seen.add(pieces[at])
    return "".join(
        piece if at in kept else f"{GAP}\n" for at, piece in enumerate(pieces) if at in kept or at - 1 in kept or not at
    )
