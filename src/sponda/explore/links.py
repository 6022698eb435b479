"""Which parameters take which listing's values, confirmed by calls where they can be."""

from sponda.explore.dates import date_parameters
from sponda.explore.matching import LIKELY, accepted, candidates, spread, unknown_like
from sponda.explore.survey import Column, Link, Probe, Survey
from sponda.explore.words import has, parts

_MOST_CHOICES = 12
_MORE_SAMPLES = 3


def confirm_required(survey: Survey, probe: Probe) -> None:
    """Ask for a code that does not exist, to see that the real one mattered and how a mistake is answered."""
    for name, link in list(probe.takes.items()):
        known = next(accepted(probe, name, link.column))
        reply = survey.ask(probe, {name: probe.typed(name, unknown_like(known, link.column))})
        if link.blind and (reply.rows or (link.column.numeric and not _ends_alike(survey, probe, name, link.column))):
            del probe.takes[name]
            continue
        if reply.ok and not reply.rows:
            probe.note((), None, f"trap: an unknown {name} is answered with 200 and no rows")
        elif reply.ok:
            probe.note((), None, f"trap: an unknown {name} is answered with 200 and data", doubt=True)
        if (reply.refused or (reply.ok and not reply.rows and probe.rows)) and not link.column.numeric:
            probe.takes[name] = Link(link.column, "a listed code is answered, an unknown one is not", True)
        else:
            probe.takes[name] = Link(link.column, "by name and type", link.sure)


def _ends_alike(survey: Survey, probe: Probe, name: str, column: Column) -> bool:
    """Whether the highest of a listing's numbers is the highest that the parameter takes."""
    last = max(map(int, column.latest.distinct))
    listed, beyond = (survey.ask(probe, {name: probe.typed(name, each)}) for each in (last, last + 1))
    return bool(listed.rows) and not beyond.rows


def sample_more(survey: Survey, probe: Probe) -> None:
    """Other identifiers show other values and shapes."""
    for name, link in list(probe.takes.items())[:1]:
        for value in spread(probe, name, link.column, _MORE_SAMPLES):
            changes = {name: probe.typed(name, value)}
            if (reply := survey.ask(probe, changes)).rows:
                probe.keep((probe.arguments or {}) | changes, reply)


def link_others(survey: Survey, probe: Probe) -> None:
    """The optional parameters, and all those of an operation that was not called."""
    columns = survey.columns
    for name in probe.tool.properties:
        schema = probe.schema(name)
        if name in (*probe.takes, *date_parameters(probe)) or schema.get("type") in ("boolean", "object"):
            continue
        found = candidates(probe, name, (each for each in columns if each.is_key or each.name == name))
        keys = [(points, each) for points, each in found if each.is_key and each.probe.root is not probe]
        likely = next((each for points, each in keys if points >= LIKELY), None)
        if "enum" in schema or not probe.rows:
            if likely:
                probe.takes[name] = Link(likely, "by name, pattern or listed values; not tried", True)
        elif likely or not (has(name, "searches") or probe.is_numeric(name)):
            _try_filter(survey, probe, name, [each for _, each in keys], likely)


def _filters(survey: Survey, probe: Probe, name: str, column: Column) -> bool:
    """Whether the column's values select rows, and a made-up one does not."""
    # A value that the operation's own rows hold is sure to select some.
    held = (text for each in probe.columns.values() if not each.numeric for text in each.distinct)
    values = [text for text in held if text in column.distinct][:1] or spread(probe, name, column, 2)[:4]
    if not any(survey.ask(probe, {name: probe.typed(name, value)}).rows for value in values):
        return False
    reply = survey.ask(probe, {name: probe.typed(name, unknown_like(values[0], column))})
    return reply.refused or (reply.ok and not reply.rows)


def _try_filter(survey: Survey, probe: Probe, name: str, keys: list[Column], likely: Column | None) -> None:
    own = next((each for each in probe.columns.values() if parts(each.name) == parts(name) and each.values), None)
    if own and not own.numeric:
        keys = [each for each in keys if own.distinct.keys() & each.distinct.keys()]
    for column in keys[:3]:
        if (column is likely or not column.numeric) and _filters(survey, probe, name, column):
            probe.takes[name] = Link(column, "a listed code selects rows, an unknown one does not", True)
            return
    if likely in keys and likely:
        probe.takes[name] = Link(likely, "by name; calls did not confirm it", False)
    elif own and is_vocabulary(own) and _filters(survey, probe, name, own):
        probe.enums[name] = sorted(own.distinct)


def is_vocabulary(column: Column) -> bool:
    """Whether a few words keep coming back, so that they are the API's terms and not somebody's data."""
    few = 1 < len(column.distinct) <= min(_MOST_CHOICES, len(column.values) / 2)
    return few and not column.numeric and not column.formats and not has(column.name, "names", "surnames")
