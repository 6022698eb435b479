"""The rows behind an answer, as a client may have them."""

from collections.abc import Sequence

from sponda.query.query import Query
from sponda.query.run import run
from sponda.results.artifact import Digest, Row
from sponda.results.kept import kept_fields
from sponda.results.rows import fields_of
from sponda.results.tables import schema_of, tables_of


def source_of(digest: Digest) -> tuple[list[str], Sequence[Row]]:
    """The kept columns of all the rows that the answer lists or, for a figure, that it was computed from."""
    rows = digest.untrimmed or digest.rows or _selected(digest)
    return kept_fields(digest, fields_of(rows)), rows


def _selected(digest: Digest) -> Sequence[Row]:
    if not (query := digest.query):
        return digest.artifact.rows
    if not digest.facts or query.having or query.top:
        return ()
    planned = digest.question.planned
    schema = planned.schema if planned else schema_of(tables_of(digest), digest.toolkit)
    rows = schema.tables[query.table].rows
    return [rows[at] for (at,) in run(Query(query.table, where=query.where), schema).rows] if query.where else rows
