"""The rows behind an answer, as a client may have them: each value as it is, and as the answer would say it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, time, timedelta
from typing import Any

from sponda.answers.showing import Worded
from sponda.query.query import Query
from sponda.query.run import run
from sponda.results.artifact import Digest, Row
from sponda.results.content import cell, columns, label
from sponda.results.kept import kept_fields
from sponda.results.rows import fields_of
from sponda.schema import Json

MOST_ROWS = 10_000
_EXACT_IN_JAVASCRIPT = 2**53


def table_of(digest: Digest) -> Json:
    """The kept columns of all the rows that the answer lists or, for a figure, that it was computed from."""
    artifact, rows = digest.artifact, digest.untrimmed or digest.rows or _selected(digest)
    names, given = kept_fields(digest, fields_of(rows)), rows[:MOST_ROWS]
    listed = [name for name in columns(digest, given) if name in names] or names
    # A count may be the one that the API gave beside its first page.
    unread = artifact.total if not digest.rows and len(rows) == len(artifact.rows) else None
    voice, cut = digest.question.voice, len(digest.rows) < len(digest.untrimmed)
    return {
        "columns": names,
        "labels": [label(digest, name) for name in names],
        "units": [_unit(digest, rows, name) for name in names],
        "listed": [names.index(name) for name in listed],
        "rows": [[plain(row.get(name)) for name in names] for row in given],
        "texts": [list(each) for each in zip(*(_texts(digest, given, name) for name in listed), strict=True)],
        "total": max(len(rows), unread or 0),
        "partial": artifact.partial,
        "replaces": voice.say("shown", shown=len(digest.rows), total=len(digest.untrimmed)) if cut else "",
    }


def _unit(digest: Digest, rows: Sequence[Row], name: str) -> str:
    """Empty for a column whose rows are in several."""
    about = digest.toolkit.about(name)
    if not about.unit_field:
        return about.unit
    usual = digest.artifact.header.get(about.unit_field) or about.unit
    units = {str(row.get(about.unit_field) or usual) for row in rows if row.get(name) is not None}
    return units.pop() if len(units) == 1 else ""


def _texts(digest: Digest, rows: Sequence[Row], name: str) -> Iterator[str | None]:
    """None where the value says the same, which is most of a large table."""
    unit, said = digest.toolkit.about(name).unit_field, dict[object, str]()
    for row in rows:
        if (value := row.get(name)) is None:
            yield None
            continue
        if (key := (repr(value), repr(row.get(unit or "")))) not in said:
            said[key] = str(cell(digest, row, name))
        yield None if said[key] == plain(value) or (type(value) is int and said[key] == str(value)) else said[key]


def _selected(digest: Digest) -> Sequence[Row]:
    if not ((query := digest.query) and (planned := digest.question.planned)):
        return digest.artifact.rows
    if not digest.facts or query.having or query.top:
        return ()
    rows = planned.schema.tables[query.table].rows
    if not query.where:
        return rows
    return [rows[at] for (at,) in run(Query(query.table, where=query.where), planned.schema).rows]


def plain(value: Any) -> Any:
    """As JSON that JavaScript reads without loss."""
    if isinstance(value, Worded):
        return plain(value.value)
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int):
        return value if abs(value) <= _EXACT_IN_JAVASCRIPT else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return value.total_seconds() if isinstance(value, timedelta) else str(value)
