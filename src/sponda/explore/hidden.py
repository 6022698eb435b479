"""What a listing leaves out or mixes in unless it is told otherwise, and which of its filters really filter."""

from datetime import datetime
from typing import Any

from sponda.explore.branch import Branch, identity
from sponda.explore.caller import Reply
from sponda.explore.dates import date_parameters
from sponda.explore.survey import Survey
from sponda.explore.values import formats_of
from sponda.explore.words import akin, has, only, parts, subjects
from sponda.period import Period
from sponda.schema import Json

_MOST_VALUES = 8
_LONG_AGO, _YEARS_AHEAD = datetime(1990, 1, 1), 10


def find_hidden(survey: Survey, branch: Branch, under: Json) -> None:
    probe = branch.probe
    free = [name for name in probe.tool.properties if name not in (*probe.tool.required, *date_parameters(probe))]
    free = [name for name in free if not has(name, "orderings", "discarded")]
    for name in free:
        _try_everything(survey, branch, under, name)
    for name in (name for name in free if name not in branch.fixed):
        if probe.schema(name).get("type") == "boolean":
            _try_flag(survey, branch, under, name)
        elif 1 < len(probe.schema(name).get("enum", ())) <= _MOST_VALUES:
            _try_each(survey, branch, under, name)


def _with(survey: Survey, branch: Branch, under: Json, name: str, value: Any) -> Reply:
    return branch.look(survey, under | {name: branch.probe.typed(name, value)})


def _seen(reply: Reply) -> set[str]:
    return set(map(identity, reply.data)) if reply.ok else set()


def _try_everything(survey: Survey, branch: Branch, under: Json, name: str) -> None:
    """It is fixed even if nothing is hidden today, since the default may hide a row tomorrow."""
    probe, schema = branch.probe, branch.probe.schema(name)
    described = parts(probe.about(name)) if has(name, "categories") and schema.get("type") == "string" else ()
    value = next((each for each in schema.get("enum") or described if only(str(each), "everything") and each), None)
    if value is None:
        return
    base, every = branch.look(survey, under), _with(survey, branch, under, name, value)
    if every.ok and (every.total or 0) >= (base.total or 0):
        gain = f"{every.total} rows, where the default gives {base.total}"
        branch.fixed[name] = probe.typed(name, value), gain if every.total != base.total else "hides no row"


def _try_flag(survey: Survey, branch: Branch, under: Json, name: str) -> None:
    base, usual = branch.look(survey, under), branch.probe.schema(name).get("default") is True
    if not (base.total or only(name, "everything")):
        return
    other = _with(survey, branch, under, name, not usual)
    more = (other.total or 0) > (base.total or 0)
    if other.ok and ((more and (other.partial or _seen(base) <= _seen(other))) or only(name, "everything")):
        branch.fixed[name] = not usual or only(name, "everything"), f"{other.total} rows, and {base.total} without it"
    elif other.total and not base.partial and _seen(other).isdisjoint(_seen(base)) and _has_ids(base):
        branch.fixed[name] = [usual, not usual], "each value gives rows that the other lacks"


def _has_ids(reply: Reply) -> bool:
    return all(identity(row) != repr(row) for row in reply.data)


def _try_each(survey: Survey, branch: Branch, under: Json, name: str) -> None:
    schema, base = branch.probe.schema(name), branch.look(survey, under)
    own = [each for each in schema["enum"] if akin(subjects(str(each)), branch.words[-1:])]
    if not (base.total or own or "default" in schema):
        return
    given = {each: reply for each in schema["enum"] if (reply := _with(survey, branch, under, name, each)).ok}
    sizes = [each.total or 0 for each in given.values()]
    apart = len(set[str]().union(*map(_seen, given.values()))) == sum(len(each.data) for each in given.values())
    is_field = any(parts(each) == parts(name) for row in base.data or () for each in row)
    if len(own) == 1 and own[0] in given and apart and sum(sizes) == base.total and has(name, "categories"):
        branch.fixed[name] = branch.probe.typed(name, own[0]), f"without it, other kinds are mixed with the {own[0]}"
    elif apart and (sum(sizes) > (base.total or 0) or ("default" in schema and is_field)) and len(given) > 1:
        branch.fixed[name] = list(given), f"{sum(sizes)} rows between them, where the default gives {base.total}"
    elif is_field and len(sizes) > 1 and all(each == base.total for each in sizes) and base.total:
        branch.hidden[name] = "the API ignores it"


def needs_its_period(survey: Survey, branch: Branch, under: Json) -> bool:
    """Whether a listing that is given no period leaves rows out, or is too long to read without one."""
    probe, base = branch.probe, branch.look(survey, under)
    if not probe.period:
        return False
    if len(probe.period) != 2 or probe.period != probe.tool.period:
        return len(probe.period) == 2
    ever = Period(_LONG_AGO, datetime(survey.now.year + _YEARS_AHEAD, 1, 1))
    wide = branch.look(survey, under | probe.tool.write_period(ever))
    return not wide.ok or (wide.total or 0) > (base.total or 0)


def is_dated_twice(branch: Branch) -> bool:
    """With several times in a row, a period that is sent may be put to another than the question means."""
    filled = (
        (name, [each for each in branch.values(name) if isinstance(each, str | int) and each]) for name in branch.fields
    )
    return sum(bool(values and formats_of(name, values)) for name, values in filled) > 1


def filters(survey: Survey, branch: Branch, under: Json, name: str) -> bool:
    """Whether a parameter gives the rows that have its value in the field of its name, and no others."""
    field = next((each for each in branch.fields if parts(each) == parts(name)), "")
    values = [each for each in branch.values(field) if isinstance(each, str | int)] if field else []
    if len(set(values)) < 2:
        return False
    reply = _with(survey, branch, under, name, values[0])
    return bool(reply.ok and reply.data) and all(row.get(field) == values[0] for row in reply.data)
