"""Step 5: whole rows are dropped to fit the budget, the most important kept. Facts stay those of all the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from itertools import accumulate, takewhile
from typing import Any

from sponda.results.artifact import Digest, Row
from sponda.results.content import row_line
from sponda.results.excerpt import excerpt
from sponda.results.kept import withheld

CHARACTERS_A_TOKEN = 2.5  # dates and figures take more tokens than prose


def _rank(places: Mapping[str, int], name: str, row: Row) -> tuple[int, str, Any]:
    """Declared values come first, as declared. The rest sort within their type, since a column may mix several."""
    value = row[name]
    if isinstance(value, int | float):
        return len(places), "", value
    comparable = value if isinstance(value, datetime | timedelta) else str(value)
    return places.get(str(value), len(places)), type(value).__name__, comparable


def _ordered(digest: Digest) -> Sequence[Row]:
    """Sorted by each field in turn (`-name` for descending), missing values last."""
    rows = list(digest.rows)
    for key in () if digest.query and digest.query.order else reversed(digest.tool.settings.order):
        name = key.removeprefix("-")
        rank = partial(_rank, {value: at for at, value in enumerate(digest.tool.terms(name))}, name)
        present = sorted((row for row in rows if row.get(name) is not None), key=rank, reverse=key != name)
        rows = present + [row for row in rows if row.get(name) is None]
    return rows


def _shortened(digest: Digest, row: Row, room: int) -> Row:
    texts = {name: digest.question.voice.value(value) for name, value in row.items() if isinstance(value, str | tuple)}
    long = {name: text for name, text in texts.items() if len(text) > room // len(texts)}
    share = room // max(1, len(long))
    return {**row, **{name: f"{text[:share]} […]" for name, text in long.items() if len(text) > share}}


def trim(digest: Digest) -> Digest:
    digest = withheld(digest)
    rows, room = _ordered(digest), int(digest.tool.settings.budget * CHARACTERS_A_TOKEN)
    if (passage := digest.passage) and not passage.verbatim and len(passage.text) > room:
        text = excerpt(passage.text, [word.text for word in digest.question.words], room)
        note = digest.question.voice.say("excerpt", shown=len(text), total=len(passage.text))
        return replace(digest, passage=replace(passage, text=text), notes=(*digest.notes, note))
    used = accumulate(len(row_line(digest, row)) + 3 for row in rows)
    fitting = sum(1 for _ in takewhile(lambda total: total <= room, used))
    # With no row at all, the answer would read as if nothing had been found.
    kept = rows[:fitting] or [_shortened(digest, row, room) for row in rows[:1]]
    notes = (digest.question.voice.say("shown", shown=len(kept), total=len(rows)),) if len(kept) < len(rows) else ()
    return replace(digest, rows=tuple(kept), untrimmed=tuple(rows), notes=(*digest.notes, *notes))
