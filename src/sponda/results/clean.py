"""Step 1: missing values become None, numbers and dates get their types, and aliases get one name."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from types import MappingProxyType
from typing import Any

from sponda.results.artifact import Digest, Row
from sponda.results.rows import fields_of
from sponda.results.states import switched, tells_states
from sponda.tools.moments import is_placeholder, on_clock, read_iso, read_moment
from sponda.tools.settings import FieldSettings

MISSING = frozenset({"", "-", "nd", "n.d.", "n/d", "n/a", "null", "nan"})

# A leading zero or a long run of digits marks an identifier, which arithmetic would damage.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+(?:[eE][-+]?\d{1,2})?)?")
_WRITTEN = r"-?(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:[%s]\d{3}){1,4})(?:[%s]\d+)?"
_COMMA_NUMBER, _POINT_NUMBER = re.compile(_WRITTEN % (".", ",")), re.compile(_WRITTEN % (",", "."))
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:.*)?")
_DAY_FIRST = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})(?:[ T](\d\d?):(\d\d)(?::(\d\d))?)?")


def _number(text: str) -> float:
    return float(text) if "." in text else int(text)


def _numeric_date(text: str, month_first: bool = False) -> datetime:
    if not (match := _DAY_FIRST.fullmatch(text)):
        raise ValueError(text)
    first, second, year, hour, minute, seconds = (int(part or 0) for part in match.groups())
    return datetime(year, *((first, second) if month_first else (second, first)), hour, minute, seconds)


def _readers(texts: Sequence[str], about: FieldSettings, now: datetime) -> list[Callable[[str], Any]]:
    """The ways in which a whole column might be read, best first."""
    if about.text:
        return []
    if form := about.date_format:
        return [lambda text: on_clock(read_moment(text, form), now)]
    if all(map(_NUMBER.fullmatch, texts)):
        return [_number]
    # A column that reads both ways, such as `1,250` alone, stays text.
    comma, point = (all(map(form.fullmatch, texts)) for form in (_COMMA_NUMBER, _POINT_NUMBER))
    if comma != point:
        marks = str.maketrans(",", ".", ".") if comma else str.maketrans("", "", ",")
        return [lambda text: _number(text.translate(marks))]
    if all(map(_ISO.fullmatch, texts)):
        return [lambda text: on_clock(read_iso(text), now)]
    return [lambda text: on_clock(_numeric_date(text), now), lambda text: on_clock(_numeric_date(text, True), now)]


def _column(values: Sequence[Any], about: FieldSettings, now: datetime) -> list[Any]:
    """A column gets a type only if all its values have it."""
    missing = MISSING.union(each.lower() for each in about.missing)
    present = [
        None if isinstance(value, str | float | int) and str(value).strip().lower() in missing else value
        for value in values
    ]
    if not about.text:
        present = [None if is_placeholder(value, about.date_format) else value for value in present]
    if about.date_format:
        present = [str(value) if isinstance(value, int | float) else value for value in present]
    for read in _readers([value.strip() for value in present if isinstance(value, str)], about, now):
        try:
            return [read(value.strip()) if isinstance(value, str) else value for value in present]
        except (ValueError, OverflowError):
            continue
    return present


def cleaned(rows: Sequence[Row], digest: Digest) -> tuple[Row, ...]:
    toolkit, names = digest.toolkit, fields_of(rows)
    aliases = {alias: name for name, about in toolkit.fields.items() for alias in about.aliases}
    sources: dict[str, list[str]] = {}
    for name in names:
        target = aliases.get(name, name)
        # Two names that meet in one row are two fields.
        rivals = {target, *sources.get(target, ())} - {name}
        apart = not any(name in row and rival in row for rival in rivals for row in rows)
        sources.setdefault(target if apart else name, []).append(name)
    columns = {}
    for target, group in sources.items():
        values = [next((row[name] for name in group if name in row), None) for row in rows]
        columns[target] = _column(values, toolkit.about(target), digest.question.now)
        if (divisor := toolkit.about(target).divisor) > 1:
            columns[target] = [each / divisor if isinstance(each, int | float) else each for each in columns[target]]
        if tells_states(digest.tool, len(names)):
            columns[target] = switched(columns[target])
    return tuple(MappingProxyType({name: cells[at] for name, cells in columns.items()}) for at in range(len(rows)))


def clean(digest: Digest) -> Digest:
    rows = cleaned(digest.artifact.rows, digest)
    (header,) = cleaned([digest.artifact.header], digest)
    return replace(digest, artifact=replace(digest.artifact, header=header, rows=rows), rows=rows)
