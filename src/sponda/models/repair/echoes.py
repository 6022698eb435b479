"""The calls that are written in tool results."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sponda.models.repair.attempt import Attempt, Unmendable
from sponda.models.repair.envelopes import unpack
from sponda.models.repair.offered import Offered
from sponda.models.repair.scanning import scan
from sponda.models.repair.syntax import read


def written_in(result: Any, offered: Offered) -> Iterator[Attempt]:
    """Every call in `result`, quoted or not, also inside the strings of its JSON."""
    if isinstance(result, str):
        for piece in scan(result, offered, everything=True):
            yield from piece.attempts
            if not piece.markup and piece.text.startswith(("{", "[")):
                with suppress(Unmendable):
                    yield from written_in(read(piece.text)[0], offered)
    elif isinstance(result, dict | list):
        if isinstance(result, dict):
            yield from unpack(result, offered, True, "text")
        for each in result.values() if isinstance(result, dict) else result:
            yield from written_in(each, offered)
