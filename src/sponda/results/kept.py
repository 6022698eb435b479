"""A tool's `keep`: its other fields may select rows, but are shown to nobody."""

from collections.abc import Iterable
from dataclasses import replace

from sponda.lang.approval import say
from sponda.lang.words import spaced
from sponda.query.query import Difference, Measure, Operand, field_of
from sponda.query.table import PARENT
from sponda.results.analyse import DURATION
from sponda.results.artifact import Digest, Fact
from sponda.results.rows import fields_of
from sponda.tools.toolkit import Toolkit

_COUNTING = ("count", "distinct", "share")


def is_kept(toolkit: Toolkit, table: str, name: str) -> bool:
    """`table` is a tool's name, or `tool.field` for a field's lists. A kept field brings its parts and its unit."""
    owner = table
    while owner and owner not in toolkit.tools:
        owner = owner.rpartition(".")[0]
    if owner and toolkit.tools[owner].is_internal(name):
        return False
    if not (owner and (settings := toolkit.tools[owner].settings).keep):
        return True
    path, timed = f"{table}.{name}.".removeprefix(f"{owner}."), name == DURATION and bool(settings.duration)
    return timed or any(path.startswith(f"{each}.") or name == toolkit.about(each).unit_field for each in settings.keep)


def kept_fields(digest: Digest, names: Iterable[str]) -> list[str]:
    """Of the fields of a digest's rows, in the order of `keep`. A column that a query worked out is no field."""
    planned = digest.question.planned
    query = digest.query or (planned.query if planned else None)
    table = query.table if query else digest.tool.name
    own = planned.schema.tables[table].columns if planned else fields_of(digest.artifact.rows[:1])
    worked_out = {name for name in digest.columns if name not in own}
    kept = [name for name in names if name != PARENT and (name in worked_out or is_kept(digest.toolkit, table, name))]
    order = digest.columns or digest.tool.settings.keep
    return sorted(kept, key=lambda name: order.index(name) if name in order else len(order))


def withheld(digest: Digest) -> Digest:
    """Without the figures of fields that are not kept. A question that asks for such a field is told so instead."""
    query, toolkit, voice = digest.query, digest.toolkit, digest.question.voice
    names = [name for operand in ((*query.show, *query.groups) if query else ()) for name in _hidden(digest, operand)]
    fields = fields_of(digest.rows[:1])
    if names := names or ([] if digest.passage or kept_fields(digest, fields) else fields):
        labels = voice.quoted([voice.pick(toolkit.about(name).label or spaced(name)) for name in names])
        told = Fact("figure", say(voice.lang, "withheld", fields=labels), detail="")
        return replace(digest, facts=(told,), rows=(), columns=())
    own = digest.tool.name
    facts = (each for each in digest.facts if each.enriched or not each.field or is_kept(toolkit, own, each.field))
    return replace(digest, facts=tuple(facts))


def _hidden(digest: Digest, operand: Operand) -> list[str]:
    if isinstance(operand, Difference):
        return [*_hidden(digest, operand.left), *_hidden(digest, operand.right)]
    if isinstance(operand, Measure) and operand.function in _COUNTING:
        return []
    field, planned = field_of(operand), digest.question.planned
    names: Iterable[str] = [field.column] if field.column else []
    if planned and field.path and not field.column:
        # A linked row is shown by its name.
        table = planned.schema.tables[field.table]
        names = table.title or ([table.key] if table.key else table.columns)
    return [name for name in names if name != PARENT and not is_kept(digest.toolkit, field.table, name)]
