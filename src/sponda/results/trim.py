"""Step 5: whole rows are dropped to fit the budget, the most important kept. Facts stay those of all the rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

from sponda.results.artifact import Digest, Row
from sponda.results.content import row_line

CHARACTERS_A_TOKEN = 2.5  # dates and figures take more tokens than prose


def _ordered(rows: Sequence[Row], order: Sequence[str]) -> list[Row]:
    """Sorted by each field in turn (`-name` for descending), missing values last."""
    result = list(rows)
    for key in reversed(order):
        name = key.removeprefix("-")
        present = [row for row in result if row.get(name) is not None]
        alike = len({type(row[name]) for row in present} - {int}) <= 1
        present.sort(key=lambda row: row[name] if alike else str(row[name]), reverse=key != name)
        result = present + [row for row in result if row.get(name) is None]
    return result


def trim(digest: Digest) -> Digest:
    settings, voice = digest.tool.settings, digest.question.voice
    rows, room = _ordered(digest.rows, settings.order), int(settings.budget * CHARACTERS_A_TOKEN)
    if digest.artifact.shape == "text":
        cut = [
            {name: text if len(text) <= room else f"{text[:room]} […]" for name, text in row.items()} for row in rows
        ]
        return replace(digest, rows=tuple(cut))
    used = accumulate(len(row_line(digest, row)) + 3 for row in rows)
    fitting = sum(1 for _ in takewhile(lambda total: total <= room, used))
    notes = (voice.say("shown", shown=fitting, total=len(rows)),) if fitting < len(rows) else ()
    return replace(digest, rows=tuple(rows[:fitting]), notes=(*digest.notes, *notes))
